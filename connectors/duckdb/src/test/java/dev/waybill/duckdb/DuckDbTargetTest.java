package dev.waybill.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.scan.WideRows;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.TargetTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VarBinaryVector;
import org.junit.jupiter.api.Test;

class DuckDbTargetTest extends TargetTestBase {

  private Path file() {
    return folder.resolve("shop.duckdb");
  }

  @Override
  protected DuckDbTestTarget target() {
    return new DuckDbTestTarget(file());
  }

  @Test
  void aFailedLoadLeavesNoNewFile() {
    refusal(load("SELECT 1 AS id").check("id = 2"));

    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aNewFileIsOneThatDuckDb15Opens() {
    load("SELECT 1 AS id, '2031-02-03 04:05:06.000000009+00'::TIMESTAMPTZ_NS AS at, (1, 'a') AS pair")
        .run();

    assertThat(
            target()
                .query(
                    "SELECT tags['storage_version'] FROM duckdb_databases() WHERE database_name = 'shop'"))
        .containsExactly("v1.5.0+");
    assertThat(
            target()
                .query(
                    "SELECT data_type FROM duckdb_columns() WHERE table_name = 't' ORDER BY column_index"))
        .containsExactly("INTEGER", "TIMESTAMP_NS", "STRUCT(element1 INTEGER, element2 VARCHAR)");
    assertThat(folder.resolve("shop.duckdb.wal")).doesNotExist();
  }

  @Test
  void largeMergesClearOutDeletedRowsOnlyOnceTheyAreMany() {
    String stored = "SELECT estimated_size FROM duckdb_tables() WHERE table_name = 't'";
    load("SELECT range::INTEGER AS id, 0 AS n FROM range(370000)").run();

    load("SELECT range::INTEGER AS id, 1 AS n FROM range(0, 370000, 10)")
        .mode(Mode.MERGE)
        .key("id")
        .run();
    assertThat(target().query(stored)).containsExactly("407000");

    load("SELECT range::INTEGER AS id, 2 AS n FROM range(0, 370000, 2)")
        .mode(Mode.MERGE)
        .key("id")
        .run();
    assertThat(Long.parseLong(String.valueOf(target().query(stored).get(0)))).isLessThan(450_000);
    assertThat(target().query("SELECT count(*) || ' ' || sum(n) FROM t"))
        .containsExactly("370000 370000");
  }

  @Test
  void rowsTooWideForTheMemoryAreRefusedWhileTheyAreRead() throws IOException {
    Path wide = folder.resolve("wide.csv");
    String text = "x".repeat(100 << 10);
    Files.write(
        wide, IntStream.range(0, 521).mapToObj(i -> i == 0 ? "id,text" : i + "," + text).toList());
    Load load = Load.from(wide.toString()).to(file().toString()).table("t").memory(64 << 20);

    assertThat(refusal(load))
        .hasMessageContaining("not enough memory for rows of about 100 KB")
        .hasMessageContaining("need 400MB");
    Path packed = folder.resolve("wide.parquet");
    Load.from(wide.toString())
        .select("id || text AS text")
        .to(packed.toString())
        .outputOptions(new OutputOptions(List.of(), "none", null))
        .run();
    assertThat(refusal(Load.from(packed.toString()).to(file().toString()).memory(64 << 20)))
        .hasMessageContaining("not enough memory for rows of about 100 KB");
    load.select("id").run();
    assertThat(ids()).hasSize(520);
  }

  @Test
  void wideRowsAreCommittedWithoutTheLog() {
    Path log = folder.resolve("shop.duckdb.wal");
    try (LoadScope scope =
            new LoadScope(Resources.of(1, 64L << 20, folder, null), false, new Cancellation());
        TargetFile file = new TargetFile(file(), true, DuckDb.of(scope.context()));
        DuckDb connection = file.connectForLoad()) {
      connection.execute("BEGIN; CREATE TABLE shop.t AS SELECT 1 AS id");
      file.commit(connection);
      assertThat(log).isNotEmptyFile();

      VarBinaryVector wide = new VarBinaryVector("wide", scope.context().allocator());
      wide.setSafe(0, new byte[40 << 20]);
      wide.setValueCount(1);
      try (Batch batch = new Batch(1, List.of(wide), null, null)) {
        BatchReader once =
            new BatchReader() {
              @Override
              public Batch next() {
                return batch;
              }

              @Override
              public void close() {}
            };
        assertThat(new WideRows(once, scope.context()).next()).isSameAs(batch);
      }
      connection.execute("BEGIN; INSERT INTO shop.t VALUES (2)");
      file.commit(connection);
      file.keep();
      assertThat(log.toFile().length()).isZero();
    }
    assertThat(ids()).hasSize(2);
  }

  @Test
  void aPrivateFileIsLeftWithoutTheLogThatItsCommitSkipped() throws IOException {
    load("SELECT 1 AS id").run();
    Files.setPosixFilePermissions(file(), PosixFilePermissions.fromString("rw-------"));
    try (LoadScope scope =
            new LoadScope(Resources.of(1, 64L << 20, folder, null), false, new Cancellation());
        TargetFile file = new TargetFile(file(), true, DuckDb.of(scope.context()));
        DuckDb connection = file.connectForLoad()) {
      connection.execute("BEGIN; INSERT INTO shop.t VALUES (2)");
      TargetFile.skipLog(connection);
      file.commit(connection);
    }

    assertThat(folder.resolve("shop.duckdb.wal")).doesNotExist();
    assertThat(ids()).hasSize(2);
  }

  @Test
  void aFailedCheckpointLeavesTheOutcomeOpenUnlessTheFileIsRemoved() {
    String cause = "Failed to commit: Checkpoint failed for database";
    LoadException failure =
        new LoadException(ErrorCode.TARGET_FAILED, cause, new SQLException(cause));
    try (LoadScope scope =
            new LoadScope(Resources.of(1, 64L << 20, folder, null), false, new Cancellation());
        TargetFile file = new TargetFile(file(), true, DuckDb.of(scope.context()));
        DuckDb connection = file.connectForLoad()) {
      LocalTransaction transaction = new LocalTransaction(file, connection, null);

      assertThat(transaction.outcomeOf(failure)).isEqualTo(CommitOutcome.NOT_COMMITTED);
      file.keep();
      assertThat(transaction.outcomeOf(failure)).isEqualTo(CommitOutcome.UNKNOWN);
    }
  }

  @Test
  void threadsComeBackAfterAWriteOnTheCallersThread() throws Exception {
    try (LoadScope scope =
        new LoadScope(Resources.of(3, 64L << 20, folder, null), false, new Cancellation())) {
      DuckDb duckDb = DuckDb.of(scope.context());
      String threads = "SELECT current_setting('threads')";
      try (AutoCloseable alone = duckDb.onCallersThread()) {
        assertThat(duckDb.queryLong(threads)).isEqualTo(1);
        assertThatThrownBy(() -> duckDb.execute("BEGIN; SELECT error('fails')"))
            .hasMessageContaining("fails");
      }
      duckDb.execute("ROLLBACK");
      assertThat(duckDb.queryLong(threads)).isEqualTo(3);
    }
  }

  @Test
  void tinyTablesBehindTheFirstAreWrittenWithoutOtherThreads() throws Exception {
    Path files = Files.createDirectory(folder.resolve("in"));
    Files.writeString(files.resolve("a.csv"), "threads\n3\n3\n");
    Files.writeString(files.resolve("b.csv"), "threads\n1\n");

    Load.from(files)
        .to(file().toString())
        .table("{file}")
        .jobs(3)
        .check("threads = current_setting('threads')")
        .run();

    assertThat(target().query("FROM a UNION ALL FROM b")).containsExactly("3", "3", "1");
  }

  @Test
  void aTableCanBeReplacedByAQueryOfItself() {
    load("SELECT range::INTEGER AS id FROM range(5)").run();

    load("SELECT id * 10 AS id FROM t WHERE id > 2").mode(Mode.REPLACE).run();

    assertThat(ids()).containsExactly("30", "40");
  }

  @Test
  void aMissingSchemaIsCreatedEvenIfItHasTheFilesName() {
    load("SELECT 1 AS id").table("shop.t").run();
    load("SELECT 2 AS id").table("SHOP.T").mode(Mode.APPEND).run();

    assertThat(target().query("SELECT id FROM shop.shop.t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void aFileThatThisProgramHoldsIsRefusedAsLocked() throws SQLException {
    try (Connection holder = DriverManager.getConnection("jdbc:duckdb:" + file())) {
      assertThat(refusal(load("SELECT 1 AS id")).code()).isEqualTo(ErrorCode.TARGET_LOCKED);
    }
  }

  @Test
  void aFileThatIsNoDatabaseIsLeftAlone() throws IOException {
    Files.writeString(file(), "id\n1\n");

    assertThat(refusal(load("SELECT 1 AS id")).code()).isEqualTo(ErrorCode.TARGET_FAILED);
    assertThat(file()).hasContent("id\n1\n");
  }

  @Test
  void aCheckConstraintNamesTheValue() {
    target().execute("CREATE TABLE t (id INTEGER CHECK (id < 9), twice INTEGER AS (id * 2))");

    assertThat(refusal(load("FROM (VALUES (1), (12)) v(id)").mode(Mode.APPEND)))
        .hasMessageContainingAll("\"12\"", "id < 9");
    assertThat(load("SELECT 1 AS id, 2 AS twice").mode(Mode.APPEND).run().tables().get(0).notices())
        .anyMatch(notice -> notice.contains("computes its column \"twice\""));
  }

  @Test
  void aViewIsNotLoadedInto() {
    target().execute("CREATE VIEW t AS SELECT 1 AS id");

    assertThat(refusal(load("SELECT 1 AS id").mode(Mode.REPLACE)))
        .hasMessageContaining("is a view");
  }
}
