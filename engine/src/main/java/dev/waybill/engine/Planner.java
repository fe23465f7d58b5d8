package dev.waybill.engine;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.Column;
import dev.waybill.engine.duckdb.BatchShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides names, columns and types for every table of a load. It writes nothing. */
final class Planner {
  private final LoadRequest request;
  private final Session session;
  private final Target target;
  private final List<SourceTable> sources;
  private final List<TableName> wanted;
  private final List<TableName> names;

  Planner(LoadRequest request, Session session, List<SourceTable> sources, Target target) {
    this.request = request;
    this.session = session;
    this.target = target;
    this.sources = sources;
    TableNames tableNames = new TableNames(request.table(), session.context().timeZone());
    TableName only = target.onlyTable();
    if (only != null && sources.size() != 1) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s holds one table, and the source has %s; choose one, or name a folder, as in --to exports/"
              .formatted(request.target(), Texts.count(sources.size(), "table")));
    }
    wanted =
        only != null && request.table() == null
            ? List.of(only)
            : sources.stream().map(table -> tableNames.wanted(table.name())).toList();
    names =
        TableNames.fit(
            wanted.stream().map(target::localName).toList(), sources, target.maxNameBytes());
  }

  List<PlannedTable> plan(ReadRequest.Evidence evidence) {
    List<PlannedTable> tables =
        IntStream.range(0, sources.size()).mapToObj(index -> plan(index, evidence)).toList();
    for (String declared : request.declaredTypes().keySet()) {
      if (tables.stream()
          .flatMap(table -> table.scanned().columns().stream())
          .noneMatch(column -> column.name().equalsIgnoreCase(declared))) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "--type names the column %s, which the source lacks; it has %s"
                .formatted(
                    Texts.quote(declared),
                    ColumnMatcher.list(
                        tables.get(0).scanned().columns().stream().map(Column::name).toList())));
      }
    }
    return tables;
  }

  private PlannedTable plan(int index, ReadRequest.Evidence evidence) {
    SourceTable source = sources.get(index);
    TableName name = names.get(index);
    List<String> notices = new ArrayList<>();
    if (!name.equals(wanted.get(index))) {
      notices.add(
          "table %s is named %s, which fits the target and differs from the others in more than letter case"
              .formatted(wanted.get(index), name));
    }
    ExistingTable existing = target.describe(name);
    if (existing != null && request.mode() == Mode.CREATE) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "table %s already exists in %s; use --mode append to add rows or --mode replace to exchange them, or another --table"
              .formatted(existing.name(), request.target()));
    }
    ExistingTable kept =
        request.mode() == Mode.REPLACE && target.replacesColumns() ? null : existing;
    ReadRequest read =
        new ReadRequest(
            request.select(),
            request.where(),
            request.declaredTypes(),
            TargetTypeHints.of(kept, request.select(), request.where()),
            evidence,
            target.dialect());
    Scan scan = source.plan(read);
    notices.addAll(scan.notices());

    BatchShape scanned = BatchShape.of(scan, session.context());
    BatchShape declared =
        scanned.withColumns(
            scanned.columns().stream()
                .map(
                    column ->
                        column.withType(
                            Objects.requireNonNullElse(
                                read.declaredType(column.name()), column.type())))
                .toList());
    RowFilter filter =
        scan.isFiltered() || (request.select() == null && request.where() == null)
            ? null
            : RowFilter.plan(
                request.select(), request.where(), declared, session.duckDb(), notices);
    List<Column> columns =
        ColumnMatcher.match(
            (filter == null ? declared : filter.output()).columns(),
            kept,
            target.maxNameBytes(),
            notices);

    TablePlan plan =
        target.plan(
            new TableRequest(
                existing == null ? name : existing.name(),
                request.mode(),
                existing,
                columns,
                kept == null ? keptKey(scan, filter, columns, notices) : List.of(),
                scan.comment(),
                !request.checks().isEmpty() || request.has(LoadRequest.Flag.VERIFY_VALUES),
                request.has(LoadRequest.Flag.TRUNCATE)));
    notices.addAll(plan.notices());
    return new PlannedTable(
        source.name(),
        scan,
        scanned,
        declared,
        filter,
        plan,
        request.has(LoadRequest.Flag.VERIFY_VALUES),
        notices);
  }

  /**
   * The source's primary key under the target's names, if it is asked for and its columns are
   * there.
   */
  private List<String> keptKey(
      Scan scan, @Nullable RowFilter filter, List<Column> matched, List<String> notices) {
    if (!request.has(LoadRequest.Flag.KEEP_KEYS)) {
      return List.of();
    }
    List<String> loaded =
        (filter == null ? scan.columns() : filter.output().columns())
            .stream().map(Column::name).toList();
    if (!loaded.containsAll(scan.primaryKey())) {
      notices.add("the primary key is left out, as --select leaves out a part of it");
      return List.of();
    }
    return scan.primaryKey().stream()
        .map(name -> matched.get(loaded.indexOf(name)).name())
        .toList();
  }
}
