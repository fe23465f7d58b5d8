package dev.waybill.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Rejection;
import dev.waybill.api.TableReport;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.io.LocalFileIo;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableField;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.scan.ScanQuery;
import dev.waybill.sql.scan.SplitReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.io.TempDir;

/** Loads files into a DuckDB file, and reads the result back over plain JDBC. */
public abstract class FileLoads {
  @TempDir protected Path folder;
  @TempDir protected Path targetFolder;

  protected Path write(String name, byte[] content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  protected Path write(String name, String content) throws IOException {
    return write(name, content.getBytes(UTF_8));
  }

  /** Has DuckDB write a query's result. */
  protected Path parquet(String name, String query) throws IOException, SQLException {
    Path file = write(name, "");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "COPY (%s) TO '%s' (FORMAT parquet)"
              .formatted(query, file.toString().replace("'", "''")));
    }
    return file;
  }

  /** Copies a file that make-samples.py wrote. */
  protected Path sample(String name) throws IOException {
    try (InputStream content = FileLoads.class.getResourceAsStream(name)) {
      return write(name, content.readAllBytes());
    }
  }

  protected Load from(String... names) {
    return Load.from(Arrays.stream(names).map(name -> folder + "/" + name).toArray(String[]::new));
  }

  /** For tests that stop between the steps of a load. */
  protected LoadScope session() {
    return new LoadScope(
        Resources.of(2, 256L << 20, targetFolder, null), false, new Cancellation());
  }

  protected static Scan plan(Path file, LoadScope session) {
    return FileSource.open(
            List.of(Location.of(file.toString())), FileOptions.DEFAULT, false, session.context())
        .tables()
        .get(0)
        .plan(ReadRequest.DEFAULT);
  }

  /** Reads a file that is decoded in Java through, and returns the size of each batch. */
  protected static List<Long> batchBytes(Path file, LoadScope session) {
    List<Long> sizes = new ArrayList<>();
    try (BatchReader reader =
        SplitReader.open((BatchScan) plan(file, session), new NoRejects(), 1)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        sizes.add(batch.bytes());
        batch.close();
      }
    }
    return sizes;
  }

  /**
   * Reads a text column of one of the folder's files as a lake does, locally or as from a store.
   */
  protected List<String> readAsLake(String path, String column) {
    ParquetTable table =
        new ParquetTable(
            List.of(
                new TableField(
                    Column.of(column, DataType.VARCHAR), null, List.of(column), null, List.of())),
            List.of(new DataFile(path, 0, null, Map.of(), null, null)),
            null,
            null,
            List.of());
    try (LoadScope session = session();
        Closer closer = new Closer()) {
      TableStore store =
          new TableStore(new LocalFileIo(session.context()), session.context()) {
            @Override
            public InputFile file(String name) {
              return super.file(folder.resolve(name.replace("s3://bucket/", "")).toString());
            }
          };
      DuckDb duckDb = closer.add(DuckDb.of(session.context()).duplicate());
      Scan scan = table.scan(ReadRequest.DEFAULT, store, DuckDb.of(session.context()));
      try {
        return duckDb.query(ScanQuery.openStrictly(scan, duckDb, closer), row -> row.getString(1));
      } catch (LoadException e) {
        if (scan instanceof SqlScan sql) {
          sql.diagnose(e);
        }
        throw e;
      }
    }
  }

  /** An account for input without bad rows. */
  public static final class NoRejects implements ReadAccount {
    @Override
    public void reject(Rejection rejection) {
      throw LoadException.of(rejection);
    }

    @Override
    public void skip(String kind, long rows) {}

    @Override
    public void notice(String notice) {}

    @Override
    public void advance(long weight) {}
  }

  protected Path target() {
    return targetFolder.resolve("target.duckdb");
  }

  /** Loads into table t. */
  protected TableReport load(Load load) {
    return load.to(target()).table("t").run().tables().get(0);
  }

  /** Loads into a new table t, and returns its rows. */
  protected List<String> loaded(Load load) throws IOException, SQLException {
    Files.deleteIfExists(target());
    load(load);
    return rows();
  }

  protected void assertRefused(Load load, ErrorCode code, String... words) {
    assertThatThrownBy(() -> load(load))
        .hasMessageContainingAll(words)
        .isInstanceOfSatisfying(
            LoadException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  protected List<String> rows() throws SQLException {
    return query("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM t");
  }

  protected List<String> columns() throws SQLException {
    return query("SELECT column_name || ' ' || column_type FROM (DESCRIBE t)");
  }

  protected List<String> query(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + target());
        Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      List<String> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          StringJoiner row = new StringJoiner("|");
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.add(result.getString(i));
          }
          rows.add(row.toString());
        }
      }
      return rows;
    }
  }
}
