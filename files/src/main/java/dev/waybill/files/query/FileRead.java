package dev.waybill.files.query;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.source.FileSource;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.analysis.InputColumn;
import dev.waybill.sql.scan.ImportedScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The plan for one place in a query that reads files. */
final class FileRead {
  private static final String ROW_NUMBER = "file_row_number";

  private final ReadCall call;
  private final Scan content;
  private final SqlScan scan;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> values = new ArrayList<>();
  private final ReadRequest planned;

  /**
   * @param request what the query needs of the files
   */
  FileRead(ReadCall call, SourceTable files, ReadRequest request) {
    this.call = call;
    Map<String, DataType> declared = new HashMap<>(request.declaredTypes());
    Map<String, DataType> asked = new HashMap<>(call.types);
    if (!call.typesByPosition.isEmpty()) {
      List<Column> found =
          files
              .plan(new ReadRequest("*", null, Map.of(), Map.of(), ReadRequest.Evidence.SAMPLE))
              .columns();
      if (found.size() < call.typesByPosition.size()) {
        throw call.refusal("names more types than the files have columns");
      }
      IntStream.range(0, call.typesByPosition.size())
          .forEach(i -> asked.put(found.get(i).name(), call.typesByPosition.get(i)));
    }
    declared.putAll(asked);

    planned =
        new ReadRequest(
                request.select(),
                request.where(),
                declared,
                request.targetTypes(),
                request.evidence())
            .withMayOmitColumns(request.mayOmitColumns())
            .withKeepsMarks(request.keepsMarks());
    content = files.plan(planned);
    scan = ImportedScan.of(content);
    choose(new ReadRequest(null, null, asked, Map.of(), request.evidence()));
  }

  private void choose(ReadRequest asked) {
    Map<String, Column> found = new LinkedHashMap<>();
    scan.columns().forEach(column -> found.put(UniqueNames.fold(column.name()), column));
    for (String name : call.types.keySet()) {
      boolean optional = call.chosen.contains(name) && !call.choosesByPosition();
      if (!optional && !found.containsKey(UniqueNames.fold(name))) {
        throw call.refusal(
            "names a type for the column %s, which the files lack".formatted(Texts.quote(name)));
      }
    }
    for (String name : call.chosen) {
      Column column = found.remove(UniqueNames.fold(name));
      add(
          Column.of(name, requireNonNull(asked.declaredType(name))),
          column == null ? "NULL" : identifier(column.name()));
    }
    for (Column column : found.values()) {
      if (call.chosen.isEmpty() || FileSource.comesFromPaths(scan, column)) {
        add(
            column.withType(requireNonNullElse(asked.declaredType(column.name()), column.type())),
            identifier(column.name()));
      } else if (call.choosesByPosition()) {
        throw call.refusal(
            "names fewer columns than the files have; add " + Texts.quote(column.name()));
      }
    }
    if (call.numbersRows) {
      add(
          Column.of(ROW_NUMBER, DataType.BIGINT),
          "(%s & %s) - 1".formatted(SqlScan.ORIGIN, (1L << Origins.NUMBER_BITS) - 1));
    }
  }

  private void add(Column column, String value) {
    columns.add(column);
    values.add(
        "CAST(%s AS %s) AS %s"
            .formatted(value, DuckDbSql.type(column.type()), identifier(column.name())));
  }

  SqlScan scan() {
    return scan;
  }

  List<Column> columns() {
    return columns;
  }

  /** Whether a column is not text, and the user did not ask for its type. */
  boolean infers(InputColumn input) {
    return !KeptSpellings.isText(input.type())
        && planned.declaredType(input.column().name()) == null;
  }

  DataType typeOf(String name) {
    return columns.stream()
        .filter(column -> column.name().equals(name))
        .findAny()
        .orElseThrow()
        .type();
  }

  boolean comesFromPaths(String name) {
    return scan.columns().stream()
        .anyMatch(column -> column.name().equals(name) && FileSource.comesFromPaths(scan, column));
  }

  /** The files' own batches, if they are just what the call gives; else null. */
  @Nullable BatchScan batches() {
    List<Column> own = content.columns();
    boolean unchanged =
        own.size() == columns.size()
            && IntStream.range(0, own.size())
                .allMatch(
                    i ->
                        own.get(i).name().equals(columns.get(i).name())
                            && own.get(i).type().equals(columns.get(i).type()));
    return unchanged && !call.ignoresErrors && content instanceof BatchScan batches
        ? batches
        : null;
  }

  /** A query with the columns and no rows. */
  String emptyQuery() {
    return new BatchShape(columns, false, false).emptyQuery();
  }

  String open(DuckDb connection, ReadAccount account, Closer closer) {
    String rows =
        scan.open(connection, call.ignoresErrors ? new Lenient(account) : account, closer);
    return "SELECT %s FROM %s".formatted(String.join(", ", values), DuckDbSql.enclose(rows));
  }

  /**
   * Reads some values once more, as c0, c1 and so on, with each row's origin and its number in this
   * reading.
   */
  String numbered(List<InputColumn> inputs, DuckDb connection, Closer closer) {
    return "SELECT %s, %s AS %s, row_number() OVER () AS _waybill_number FROM %s"
        .formatted(
            IntStream.range(0, inputs.size())
                .mapToObj(i -> inputs.get(i).sql() + " AS c" + i)
                .collect(Collectors.joining(", ")),
            scan.origins() == null ? "0" : SqlScan.ORIGIN,
            SqlScan.ORIGIN,
            DuckDbSql.enclose(scan.open(connection, ReadAccount.NONE, closer)));
  }

  /** Counts the bad rows that the user chose to ignore. */
  private record Lenient(ReadAccount account) implements ReadAccount {
    @Override
    public void reject(Rejection rejection) {
      account.skip("ignored bad row", 1);
    }

    @Override
    public void skip(String kind, long rows) {
      account.skip(kind, rows);
    }

    @Override
    public void notice(String notice) {
      account.notice(notice);
    }

    @Override
    public void advance(long weight) {
      account.advance(weight);
    }
  }
}
