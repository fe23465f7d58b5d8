package dev.waybill.jdbc.sqlite;

import static dev.waybill.jdbc.Refusals.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two tables, where the second's first row is bad and the database may end the transaction. */
class EndedTransactionTest {
  @SuppressWarnings("NullAway.Init")
  @TempDir
  private Path folder;

  private SqliteFile database() {
    return new SqliteFile(folder.resolve("t.db"));
  }

  private Load bothTables(String scheme) throws IOException {
    Path in = Files.createDirectory(folder.resolve("in"));
    // The larger table goes first.
    Files.writeString(in.resolve("a.csv"), "id\n100001\n100002\n100003\n");
    Files.writeString(in.resolve("b.csv"), "id\n-1\n2\n");
    database().execute("CREATE TABLE a (id INTEGER)");
    return Load.from(in)
        .table("{file}")
        .to(scheme + ":" + folder.resolve("t.db"))
        .mode(Mode.APPEND)
        .rejects(folder.resolve("bad.jsonl"));
  }

  private void refuseNegativeRows(String action) {
    database().execute("CREATE TABLE b (id INTEGER)");
    database()
        .execute(
            "CREATE TRIGGER positive BEFORE INSERT ON b WHEN new.id < 0 BEGIN SELECT RAISE(%s, 'negative'); END"
                .formatted(action));
  }

  private List<String> rows() {
    return database().query("SELECT id FROM a UNION ALL SELECT id FROM b ORDER BY 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "fakesqlserver"})
  void aRowThatEndsTheTransactionStopsTheLoad(String scheme) throws IOException {
    refuseNegativeRows("ROLLBACK");
    LoadException refusal = refusal(bothTables(scheme)::run);

    assertThat(refusal).hasMessageContainingAll("table b", "negative", "the whole transaction");
    assertThat(refusal.code()).isEqualTo(ErrorCode.CONSTRAINT_VIOLATED);
    assertThat(rows()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "fakesqlserver"})
  void aRowThatEndsItsStatementIsSetAside(String scheme) throws IOException {
    refuseNegativeRows("ABORT");
    bothTables(scheme).run();

    assertThat(rows()).containsExactly("2", "100001", "100002", "100003");
  }

  @Test
  void aTablesOwnRollbackOnConflictIsNotApplied() throws IOException {
    database().execute("CREATE TABLE b (id INTEGER UNIQUE ON CONFLICT ROLLBACK)");
    database().execute("INSERT INTO b VALUES (-1)");
    bothTables("sqlite").run();

    assertThat(rows()).containsExactly("-1", "2", "100001", "100002", "100003");
  }
}
