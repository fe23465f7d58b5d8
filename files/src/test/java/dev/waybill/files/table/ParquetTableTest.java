package dev.waybill.files.table;

import static dev.waybill.sql.DuckDbSql.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Cancellation;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.io.LocalFileIo;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.JavaFunctions;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.scan.ScanQuery;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTableTest {
  private static final int ROWS = 600_000;

  /** Deletes every row but each thousandth. */
  private record AllButSome(int rows) implements DeletedPositions {
    @Override
    public OptionalLong count() {
      return OptionalLong.empty();
    }

    @Override
    public void read(TableStore store, DuckDb duckDb, LongConsumer deleted) {
      IntStream.range(0, rows).filter(row -> row % 1000 != 0).forEach(deleted::accept);
    }
  }

  @TempDir Path folder;
  private final LoadScope session =
      new LoadScope(
          Resources.of(2, null, null, null).withTempLimit(16 << 20), false, new Cancellation());
  private final DuckDb duckDb = DuckDb.of(session.context());

  /** Serves the folder's files as if they were in a store. */
  private final TableStore store =
      new TableStore(new LocalFileIo(session.context()), session.context()) {
        @Override
        public InputFile file(String path) {
          return super.file(folder.resolve(path.replace("s3://bucket/", "")).toString());
        }
      };

  @AfterEach
  void close() {
    session.close();
  }

  private void write(String name, String query) {
    duckDb.execute(
        "COPY (%s) TO %s (FORMAT parquet, ROW_GROUP_SIZE 100000, COMPRESSION uncompressed)"
            .formatted(query, literal(folder.resolve(name).toString())));
  }

  private static TableField field(String name, DataType type) {
    return new TableField(Column.of(name, type), null, List.of(name), null, List.of());
  }

  private String read(ParquetTable table, UnaryOperator<String> query) {
    try (Closer closer = new Closer()) {
      String rows =
          ScanQuery.openStrictly(table.scan(ReadRequest.DEFAULT, store, duckDb), duckDb, closer);
      return duckDb.query(query.apply("(" + rows + ")"), row -> row.getString(1)).get(0);
    }
  }

  /** The store's file comes in several pieces, and DuckDB has time to reorder its conditions. */
  @ParameterizedTest
  @ValueSource(strings = {"", "s3://bucket/"})
  void noLaterConditionSeesADeletedRow(String place) {
    write("a", "SELECT range AS id FROM range(%s)".formatted(ROWS));
    ParquetTable table =
        new ParquetTable(
            List.of(field("id", DataType.BIGINT)),
            List.of(
                new DataFile(place + "a", 0, (long) ROWS, Map.of(), new AllButSome(ROWS), null)),
            null,
            null,
            List.of());
    AtomicLong seen = new AtomicLong();
    String refuse =
        JavaFunctions.refusing(duckDb, (rule, origin, value, key, text) -> seen.incrementAndGet());
    assertThat(
            read(
                table,
                rows ->
                    "SELECT count(*) FROM %s WHERE CASE WHEN id %% 1000 = 0 THEN %s = id + 1 ELSE %s(0, 0, NULL, NULL, NULL) END"
                        .formatted(rows, SqlScan.ORIGIN, refuse)))
        .isEqualTo("600");
    assertThat(seen).hasValue(0);
  }

  @Test
  void anyFileCanBeSentElsewhereAndReadAlone() throws Exception {
    write("b", "SELECT range::INTEGER AS id FROM range(2000)");
    DataFile file =
        new DataFile(
            "b", 0, 2000L, Collections.singletonMap("day", null), new AllButSome(2000), null);
    TableField added =
        new TableField(Column.of("added", DataType.INTEGER), 9L, List.of(), "7", List.of());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(file);
      out.writeObject(added);
    }
    ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()));
    List<DataFile> files = List.of((DataFile) in.readObject());
    List<TableField> fields =
        List.of(
            field("id", DataType.BIGINT),
            field("day", DataType.DATE),
            (TableField) in.readObject());
    assertThat(
            read(
                new ParquetTable(fields, files, null, null, List.of()),
                rows -> "SELECT list((id, day, added))::VARCHAR FROM " + rows))
        .isEqualTo("[(0, NULL, 7), (1000, NULL, 7)]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "s3://bucket/"})
  void rowsAreDeletedByAColumnThatTheTableNoLongerHas(String place) {
    write("c", "SELECT range AS id, range % 2 AS dropped FROM range(4)");
    ValueDeletes odd =
        new ValueDeletes() {
          @Override
          public List<TableField> fields() {
            return List.of(field("dropped", DataType.BIGINT));
          }

          @Override
          public UnaryOperator<String> open(
              List<DataFile> files, TableStore store, DuckDb connection, Closer closer) {
            return rows ->
                "FROM (%s) WHERE dropped <> %s".formatted(rows, files.get(0).deletedValues());
          }
        };
    ParquetTable table =
        new ParquetTable(
            List.of(field("id", DataType.BIGINT)),
            List.of(new DataFile(place + "c", 0, 4L, Map.of(), null, 1)),
            odd,
            null,
            List.of());
    assertThat(read(table, rows -> "SELECT list(id)::VARCHAR FROM " + rows)).isEqualTo("[0, 2]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "s3://bucket/"})
  void aFileMayHaveItsOwnNamesAndRowsOfLaterVersions(String place) {
    write("d", "SELECT range AS renamed, range + 5 AS since FROM range(4)");
    write("e", "SELECT 9::BIGINT AS id");
    TableField mapped =
        new TableField(Column.of("id", DataType.BIGINT), null, List.of("renamed"), null, List.of());
    List<DataFile> files =
        List.of(
            new DataFile(
                place + "d",
                0,
                4L,
                Map.of(),
                null,
                null,
                Map.of("id", mapped),
                null,
                new DataFile.Cutoff("since", 6)),
            new DataFile(place + "e", 0, 1L, Map.of(), null, null));
    ParquetTable table =
        new ParquetTable(List.of(field("id", DataType.BIGINT)), files, null, null, List.of());
    assertThat(read(table, rows -> "SELECT list(id ORDER BY id)::VARCHAR FROM " + rows))
        .isEqualTo("[0, 1, 9]");
  }

  @Test
  void locatedRowsHaveTheirIdsFilesAndPositions() {
    write("counted", "SELECT range AS id FROM range(1001)");
    write("rewritten", "SELECT 7::BIGINT AS id, 42::BIGINT AS " + TableField.ROW_ID.name());
    duckDb.execute("CREATE TABLE memory.main.inlined AS SELECT 8::BIGINT AS c0, 3::BIGINT AS c1");
    List<TableField> fields = List.of(field("id", DataType.BIGINT), TableField.ROW_ID);
    List<StoredField> inlined =
        List.of(
            new StoredField("id", null, DataType.BIGINT, List.of()),
            StoredField.of(TableField.ROW_ID));
    ParquetTable table =
        new ParquetTable(
            fields,
            List.of(
                new DataFile(
                    "counted",
                    0,
                    1001L,
                    Map.of(),
                    new AllButSome(1001),
                    null,
                    Map.of(),
                    100L,
                    null),
                new DataFile("rewritten", 0, 1L, Map.of(), null, null, Map.of(), 5000L, null)),
            null,
            null,
            List.of(),
            false,
            List.of(new InlinedRows("catalog", "memory.main.inlined", inlined, 1)));
    try (Closer closer = new Closer()) {
      assertThat(
              duckDb.query(
                  "SELECT concat_ws(' ', *COLUMNS(*)) FROM (%s)"
                      .formatted(LocatedRows.open(table, store, duckDb, closer)),
                  row -> row.getString(1)))
          .containsExactlyInAnyOrder("0 100 0 0", "1000 1100 0 1000", "7 42 1 0", "8 3 2 3");
    }
  }
}
