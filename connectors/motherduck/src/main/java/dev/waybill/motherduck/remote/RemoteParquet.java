package dev.waybill.motherduck.remote;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.parquet.DurationColumn;
import dev.waybill.motherduck.service.ServiceConnection;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** Plans the service's reading of Parquet files, from their footers as it reports them. */
public final class RemoteParquet {
  private static final String NANOSECOND_INSTANTS = "which MotherDuck cuts to microseconds";

  private RemoteParquet() {}

  static RemoteRows read(List<RemoteFiles.File> files, ServiceConnection service) {
    String list = RemoteRows.list(files);
    String source = files.get(0).shown() + (files.size() == 1 ? "" : " and the files with it");
    service.forEach(
        "SELECT name, type = 'INT96' OR regexp_matches(logical_type, 'isAdjustedToUTC=1.*NANOS=Nano') AS fine FROM parquet_schema(%s) WHERE fine OR precision > 38 LIMIT 1"
            .formatted(list),
        row -> {
          throw RemoteFiles.inexact(
              source,
              "column %s has %s"
                  .formatted(
                      Texts.quote(row.getString(1)),
                      row.getBoolean(2)
                          ? "nanosecond times, " + NANOSECOND_INSTANTS
                          : "more than 38 digits, which MotherDuck rounds"));
        });
    // The reader would cast every file to the first one's types, and drop its other columns.
    if (files.size() > 1
        && service.queryLong(
                "SELECT count(DISTINCT fields) FROM (SELECT list(to_json([name, type, converted_type, logical_type, scale::VARCHAR, precision::VARCHAR, num_children::VARCHAR, (repetition_type = 'REPEATED')::VARCHAR])::VARCHAR ORDER BY column_id) FILTER (column_id > 0) AS fields FROM parquet_schema(%s) GROUP BY file_name)"
                    .formatted(list))
            > 1) {
      throw RemoteFiles.inexact(source, "their columns or types differ");
    }
    String query = "FROM read_parquet(%s)".formatted(RemoteRows.arguments(files));
    List<Column> columns = service.describe(query);
    requireAsStored(columns, list, source, service);
    return new RemoteRows(
        query,
        columns,
        columns.stream().map(Column::type).toList(),
        OptionalLong.of(
            service.queryLong(
                "SELECT CAST(sum(num_rows) AS BIGINT) FROM parquet_file_metadata(%s)"
                    .formatted(list))),
        "Parquet");
  }

  /**
   * The service numbers repeated names by their position, and ignores what Arrow's writers state.
   */
  private static void requireAsStored(
      List<Column> columns, String list, String source, ServiceConnection service) {
    Set<String> spellings = new HashSet<>();
    service.forEach(
        "SELECT DISTINCT name FROM parquet_schema(%s)".formatted(list),
        row -> spellings.add(row.getString(1)));
    if (!columns.stream().map(Column::name).allMatch(spellings::contains)) {
      throw RemoteFiles.inexact(
          source, "a column's name is empty, or repeated in some letter case");
    }
    List<DurationColumn> durations = DurationColumn.find(list, file -> columns, service);
    if (!durations.isEmpty()) {
      throw RemoteFiles.inexact(source, durations.get(0).misreadBy("MotherDuck"));
    }
  }

  /** Refuses a column of Waybill's own files that the service would not read back exactly. */
  public static void requireReadable(Column column) {
    if (column
        .type()
        .contains(part -> part.kind() == TypeKind.TIMESTAMPTZ && part.inNanoseconds())) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          "column %s has nanosecond times, %s; choose another --type"
              .formatted(Texts.quote(column.name()), NANOSECOND_INSTANTS));
    }
  }
}
