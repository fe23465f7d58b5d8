package dev.waybill.ducklake;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.testkit.EdgeValues;
import dev.waybill.testkit.Judge;
import dev.waybill.testkit.MirroredSource;
import dev.waybill.testkit.TestRows;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;

/** A lake whose tables are written by plain SQL on its catalog, as the specification has it. */
final class MirroredLake extends MirroredSource {
  /** The types that DuckLake names otherwise than DuckDB. */
  private static final Map<String, String> TYPES =
      Map.of(
          "SMALLINT",
          "int16",
          "INTEGER",
          "int32",
          "BIGINT",
          "int64",
          "UBIGINT",
          "uint64",
          "DOUBLE",
          "float64");

  private final Path folder;
  private final TestLake lake;

  /** Numbers the snapshots, and with each the table, view or file that it adds. */
  private int snapshot;

  MirroredLake(Path folder) {
    super(folder);
    this.folder = folder;
    lake = new TestLake(CatalogDialect.SQLITE, folder);
    lake.createEmpty();
  }

  @Override
  protected String address() {
    return lake.location();
  }

  @Override
  public List<EdgeValues> edgeValues() {
    return EdgeValues.ofTypes(
        "BOOLEAN",
        "SMALLINT",
        "INTEGER",
        "BIGINT",
        "UBIGINT",
        "DOUBLE",
        "DECIMAL(38,10)",
        "VARCHAR",
        "BLOB",
        "UUID",
        "DATE",
        "TIMESTAMP");
  }

  private int newSnapshot() {
    snapshot++;
    lake.execute(
        "INSERT INTO ducklake_snapshot VALUES (%1$s, '2020-01-01 00:00:00+00', %1$s, %1$s + 1, %1$s + 1)"
            .formatted(snapshot));
    return snapshot;
  }

  @Override
  protected void createTable(String name, List<Field> fields) {
    int id = newSnapshot();
    lake.execute(
        "INSERT INTO ducklake_table VALUES (%1$s, '%2$s', %1$s, NULL, 0, %3$s, '', true)"
            .formatted(id, UUID.randomUUID(), literal(name)));
    StringJoiner columns = new StringJoiner(", ");
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      String type = TYPES.getOrDefault(field.type(), field.type().toLowerCase(Locale.ROOT));
      columns.add(
          "(%1$s, %1$s, %2$s, %2$s, %3$s, '%4$s', %5$s)"
              .formatted(i + 1, id, literal(field.name()), type, !field.required()));
    }
    lake.execute(
        "INSERT INTO ducklake_column (column_id, column_order, begin_snapshot, table_id, column_name, column_type, nulls_allowed) VALUES "
            + columns);
  }

  @Override
  protected void createView(String name, List<Field> fields, String query) {
    lake.execute(
        "INSERT INTO ducklake_view VALUES (%1$s, '%2$s', %1$s, NULL, 0, %3$s, 'duckdb', %4$s, '')"
            .formatted(newSnapshot(), UUID.randomUUID(), literal(name), literal(query)));
  }

  @Override
  protected void append(String table, TestRows rows) {
    int id = newSnapshot();
    Path file = folder.resolve(id + ".parquet");
    List<String> names = List.copyOf(rows.columns().keySet());
    String fieldIds =
        IntStream.range(0, names.size())
            .mapToObj(i -> literal(names.get(i)) + ": " + (i + 1))
            .collect(joining(", "));
    Judge.query(
        "COPY (%s) TO %s (FIELD_IDS {%s})"
            .formatted(rows.query(), literal(file.toString()), fieldIds));
    String count = Judge.query("SELECT count(*) FROM (%s)".formatted(rows.query())).get(0);
    lake.execute(
        """
        INSERT INTO ducklake_data_file (data_file_id, begin_snapshot, table_id, path, path_is_relative, file_format, record_count, file_size_bytes, row_id_start)
        SELECT %1$s, %1$s, table_id, %2$s, false, 'parquet', %3$s, %4$s, %1$s * 1000000 FROM ducklake_table WHERE table_name = %5$s"""
            .formatted(
                id, literal(file.toString()), count, file.toFile().length(), literal(table)));
  }
}
