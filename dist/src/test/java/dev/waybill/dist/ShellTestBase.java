package dev.waybill.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.DuckDbRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a shell, and checks afterwards that its temporary folder was left empty. */
abstract class ShellTestBase {
  Shell shell;

  @BeforeEach
  void openShell(@TempDir Path root) throws Exception {
    shell = new Shell(root);
  }

  @AfterEach
  void closeShell() {
    shell.close();
    assertThat(shell.temp()).isEmptyDirectory();
  }

  Path target() {
    return shell.work().resolve("waybill.duckdb");
  }

  List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(shell.work())) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  /** Makes the target, with one row in table {@code t}. */
  void makeTarget() throws SQLException {
    DuckDbRows.of(target(), "CREATE TABLE t AS SELECT 1::BIGINT AS id, 'old' AS name; FROM t");
  }

  void assertTargetUntouched() throws SQLException {
    assertThat(DuckDbRows.of(target(), "FROM t")).containsExactly("1|old");
    assertThat(
            DuckDbRows.of(
                target(), "SELECT table_name FROM duckdb_tables() WHERE schema_name <> '_waybill'"))
        .containsExactly("t");
  }
}
