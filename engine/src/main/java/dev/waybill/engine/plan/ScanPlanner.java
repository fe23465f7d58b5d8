package dev.waybill.engine.plan;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.files.format.notation.MissingMarks;
import dev.waybill.files.query.FlatScan;
import dev.waybill.files.query.TypedFilter;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Has a source plan its scan, and plans what that leaves of the user's types and SQL. */
public record ScanPlanner(
    LoadRequest request,
    SourceTable source,
    @Nullable String targetDialect,
    @Nullable Resumption resumption,
    boolean marksAbsent,
    boolean leavesRoom,
    LoadContext context) {
  /** See {@link PlannedTable}. */
  public record Planned(
      Scan scan, BatchShape scanned, BatchShape declared, @Nullable RowFilter filter) {
    /** The rows behind the user's types and SQL. */
    public BatchShape output() {
      return filter == null ? declared : filter.output();
    }
  }

  /**
   * Plans anew on each call.
   *
   * @param hinting the table whose columns' types the source is told, if any
   */
  Planned plan(
      ReadRequest.Evidence evidence, @Nullable ExistingTable hinting, List<String> notices) {
    ReadRequest read =
        new ReadRequest(
                request.select(),
                request.where(),
                request.declaredTypes(),
                TargetTypeHints.of(
                    hinting,
                    request.select(),
                    request.where(),
                    () -> DuckDb.of(context),
                    wanted ->
                        sourceColumns(
                            evidence == ReadRequest.Evidence.EVERYTHING ? evidence : wanted)),
                resumption == null ? evidence : resumption.raise(evidence),
                targetDialect)
            .withMarksAbsent(marksAbsent)
            .withKeepsMarks(namesMarks())
            // The user's SQL would compute with the spare digits, and print them.
            .withLeavesRoom(
                leavesRoom
                    && request.select() == null
                    && !source.queriesFiles()
                    && (resumption == null || !resumption.beganInFirstRelease()))
            .withFirstRules(resumption != null && resumption.beganInFirstRelease());
    // The columns that a scan gives are among the decisions that --resume compares.
    boolean readsFiles =
        source.queriesFiles() || (source instanceof FileSet && request.select() != null);
    if (readsFiles && resumption == null) {
      try {
        return plan(read.withMayOmitColumns(true), hinting, notices);
      } catch (LoadException e) {
        // Only with all columns at hand can the refusal of a misspelled one suggest another.
        if (e.code() != ErrorCode.INVALID_SQL) {
          throw e;
        }
      }
    }
    return plan(read, hinting, notices);
  }

  private Planned plan(ReadRequest read, @Nullable ExistingTable hinting, List<String> notices) {
    Scan scan = rows().plan(read);
    boolean filters = !scan.isFiltered() && (request.select() != null || request.where() != null);
    TypedFilter typed =
        filters
            ? TypedFilter.of(read, scan, () -> sourceColumns(read.evidence(), true), context)
            : null;
    if (typed != null) {
      scan =
          typed.plan(
              rows(),
              TargetTypeHints.of(
                  hinting, null, null, () -> DuckDb.of(context), this::sourceColumns),
              source instanceof FileSet
                  && resumption == null
                  && !BatchShape.of(scan, context).hidingAbsent().marksAbsent());
    }
    notices.addAll(scan.notices());

    BatchShape scanned =
        read.marksAbsent()
            ? BatchShape.of(scan, context).hidingAbsent()
            : BatchShape.of(scan, context);
    BatchShape declared =
        typed != null || request.declaredTypes().isEmpty()
            ? scanned
            : scanned.withColumns(
                scanned.columns().stream()
                    .map(
                        column ->
                            column.withType(
                                Objects.requireNonNullElse(
                                    read.declaredType(column.name()), column.type())))
                    .toList());
    RowFilter filter =
        !filters || typed != null
            ? null
            : RowFilter.plan(
                request.select(), request.where(), declared, DuckDb.of(context), notices);
    return new Planned(scan, scanned, declared, filter);
  }

  private boolean namesMarks() {
    return MissingMarks.areNamedIn(request.select()) || MissingMarks.areNamedIn(request.where());
  }

  private SourceTable rows() {
    return request.fileOptions().flatten() ? FlatScan.of(source) : source;
  }

  /** The columns that {@code --select} sees; none if the source applies that itself. */
  private List<Column> sourceColumns(ReadRequest.Evidence evidence) {
    return sourceColumns(evidence, namesMarks());
  }

  private List<Column> sourceColumns(ReadRequest.Evidence evidence, boolean keepsMarks) {
    Scan scan =
        rows()
            .plan(
                new ReadRequest(
                        request.select(),
                        request.where(),
                        request.declaredTypes(),
                        Map.of(),
                        evidence)
                    .withKeepsMarks(keepsMarks));
    return scan.isFiltered() ? List.of() : scan.columns();
  }
}
