package dev.waybill.files.query;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.notation.MissingMarks;
import dev.waybill.files.source.FileSource;
import dev.waybill.files.source.UnconfirmedScans;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.FileQuery;
import dev.waybill.sql.analysis.InputColumn;
import dev.waybill.sql.analysis.SingleRead;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The result of a user's DuckDB query, as one table. The files that it names are read exactly. */
public final class QuerySource implements Source, SourceTable {
  private final @Nullable String catalog;
  private final LoadContext context;
  private final FileQuery text;
  private final boolean namesMarks;
  private final List<ReadCall> calls = new ArrayList<>();
  private final List<SourceTable> files = new ArrayList<>();

  /**
   * @param catalog an attached database whose tables the query may name
   * @param options for the files that the query reads, unless its calls say otherwise
   */
  public QuerySource(
      String sql, @Nullable String catalog, FileOptions options, LoadContext context) {
    this(sql, catalog, options, context, null);
  }

  /** With a table in the place that {@link TypedFilter#standsForSource stands for it}. */
  QuerySource(
      String sql,
      @Nullable String catalog,
      FileOptions options,
      LoadContext context,
      @Nullable SourceTable source) {
    this.catalog = catalog;
    this.context = context;
    namesMarks = MissingMarks.areNamedIn(sql);
    try (DuckDb connection = DuckDb.of(context).duplicate()) {
      QueryScan.use(catalog, connection);
      text = new FileQuery(sql, connection);
      text.references()
          .forEach(reference -> calls.add(new ReadCall(reference, options, connection)));
    }
    FileSource.Opener opener = new FileSource.Opener(context);
    for (ReadCall call : calls) {
      if (source != null && TypedFilter.standsForSource(text.references().get(files.size()))) {
        files.add(source);
        continue;
      }
      files.add(
          opener.table(
              call.locations.stream().map(file -> file.from(context.queryFolder())).toList(),
              call.options(),
              call.pathChoice(),
              call.ignoresErrors));
    }
  }

  @Override
  public boolean queriesFiles() {
    return !calls.isEmpty();
  }

  @Override
  public boolean mayBeEmptyByAccident() {
    return !calls.isEmpty();
  }

  @Override
  public List<SourceTable> tables() {
    return List.of(this);
  }

  @Override
  public SourceName name() {
    return SourceName.of(null, "the query");
  }

  @Override
  public Scan plan(ReadRequest request) {
    // A PIVOT reads the files while it is planned, so a wrong guess from a sample could not be
    // retried.
    ReadRequest outer =
        (text.pivots()
                ? new ReadRequest(
                    null,
                    null,
                    request.declaredTypes(),
                    request.targetTypes(),
                    ReadRequest.Evidence.EVERYTHING)
                : request)
            .withKeepsMarks(request.keepsMarks() || namesMarks);
    SingleRead single = text.singleRead();
    if (single != null && single.stopsOrStreams()) {
      // A sample would not be confirmed in time.
      UnconfirmedScans.of(context).forbid();
    }
    try (DuckDb connection = DuckDb.of(context).duplicate()) {
      QueryScan.use(catalog, connection);
      BatchScan wholeFiles = wholeFiles(outer, connection);
      if (wholeFiles != null) {
        return wholeFiles;
      }
      KeptSpellings.Replanner replanner =
          (index, hints, pruned) -> read(index, outer, hints, pruned, connection);
      List<FileRead> reads =
          IntStream.range(0, calls.size())
              .mapToObj(i -> replanner.plan(i, Map.of(), true))
              .toList();
      Function<List<FileRead>, QueryScan> scan =
          each -> new QueryScan(text, each, catalog, connection);
      if (!text.isPlainRead()) {
        Scan planned = KeptSpellings.keptIn(text, reads, outer, replanner, scan, connection);
        refuseStoredReaders(reads);
        return planned instanceof RespelledScan respelled
                && losesMarks(respelled, outer, connection)
            ? plan(request.withKeepsMarks(true))
            : planned;
      }
      // Rows that no SQL touches skip DuckDB, and so keep their speed and their line numbers.
      BatchScan plain = text.dependsOnEveryRow() ? null : reads.get(0).batches();
      return plain != null ? plain : scan.apply(reads);
    }
  }

  /** A mark on its way to a text column is a value, and as NULL it would have no spelling. */
  private boolean losesMarks(RespelledScan scan, ReadRequest outer, DuckDb connection) {
    return !outer.keepsMarks()
        && scan.respelled().stream()
            .collect(Collectors.groupingBy(InputColumn::relation))
            .entrySet()
            .stream()
            .anyMatch(
                inputs -> {
                  FileRead read =
                      read(inputs.getKey(), outer.withKeepsMarks(true), Map.of(), true, connection);
                  return inputs.getValue().stream()
                      .anyMatch(
                          input ->
                              KeptSpellings.isText(
                                  input.typeIn(read.typeOf(input.column().name()))));
                });
  }

  private void refuseStoredReaders(List<FileRead> reads) {
    if (catalog != null) {
      try (DuckDb connection = DuckDb.of(context).duplicate()) {
        QueryScan.use(catalog, connection);
        StoredReaders.refuseIn(
            text.with(reads.stream().map(FileRead::emptyQuery).toList()), "the query", connection);
      }
    }
  }

  /** The files' own batches, if the query has their names only to choose among them; else null. */
  private @Nullable BatchScan wholeFiles(ReadRequest outer, DuckDb connection) {
    SingleRead read = calls.size() == 1 && !text.dependsOnEveryRow() ? text.singleRead() : null;
    String column = read == null ? null : calls.get(0).pathChoice().filename();
    String choice = read == null || column == null ? null : read.choiceBy(column, connection);
    if (column == null || choice == null) {
      return null;
    }
    SourceTable chosen =
        FileSource.chosenByName(
            files.get(0), names -> chooseNames(names, column, choice, connection));
    if (chosen == null) {
      return null;
    }
    ReadRequest request =
        new ReadRequest("*", null, outer.declaredTypes(), outer.targetTypes(), outer.evidence());
    BatchScan batches = new FileRead(calls.get(0), chosen, request).batches();
    // Where the files have such a column themselves, the query means that one.
    return batches == null
            || batches.columns().stream().anyMatch(own -> own.name().equalsIgnoreCase(column))
        ? null
        : batches;
  }

  /** The names that a condition keeps; none if it needs more than a name. */
  private static List<String> chooseNames(
      List<String> names, String column, String where, DuckDb connection) {
    try {
      return connection.query(
          "FROM (SELECT unnest([%s]) AS %s) WHERE %s"
              .formatted(
                  names.stream().map(DuckDbSql::literal).collect(Collectors.joining(", ")),
                  DuckDbSql.identifier(column),
                  where),
          row -> row.getString(1));
    } catch (LoadException e) {
      connection.context().cancellation().throwIfCancelled();
      return List.of();
    }
  }

  private FileRead read(
      int index,
      ReadRequest outer,
      Map<String, DataType> wanted,
      boolean pruned,
      DuckDb connection) {
    ReadCall call = calls.get(index);
    boolean plain = text.isPlainRead();
    // Always a select list, so that a column that the query leaves out cannot refuse the load.
    String select =
        plain ? Objects.requireNonNullElse(outer.select(), "*") : text.neededColumns(connection);
    String where = null;
    // DuckDB itself skips the rows that it does not need of local files.
    if (pruned
        && !text.dependsOnEveryRow()
        && call.locations.stream().anyMatch(location -> !location.scheme().isEmpty())) {
      where = plain ? outer.where() : text.conditionOn(index, connection);
    }
    return new FileRead(
        call,
        files.get(index),
        new ReadRequest(
                select,
                where,
                plain ? outer.declaredTypes() : Map.of(),
                plain ? outer.targetTypes() : withFolderHints(call, wanted, outer),
                outer.evidence())
            .withKeepsMarks(outer.keepsMarks())
            .withMayOmitColumns(outer.mayOmitColumns() && call.chosen.isEmpty()));
  }

  private Map<String, DataType> withFolderHints(
      ReadCall call, Map<String, DataType> wanted, ReadRequest outer) {
    Map<String, DataType> hints = new HashMap<>(wanted);
    // A file that is named alone has its folder's column only if the table has a use for it.
    String paths = text.singleRead() == null ? "" : UniqueNames.fold(call.locations.toString());
    outer
        .targetTypes()
        .forEach(
            (column, type) -> {
              if (KeptSpellings.isText(type) && paths.contains(UniqueNames.fold(column) + "=")) {
                hints.put(column, DataType.VARCHAR);
              }
            });
    return hints;
  }

  /** What the query staged goes with its connection. */
  @Override
  public void close() {}
}
