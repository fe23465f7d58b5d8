package dev.waybill.jdbc;

import static dev.waybill.jdbc.Refusals.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.testkit.DuckDbTestTarget;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text that is no Unicode, in the databases that run in this process. */
class BadTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "jdbc:sqlite:%s/t.db | CAST(x'636166E9' AS TEXT) | caf\\xE9",
        "jdbc:h2:%s/t;DATABASE_TO_LOWER=TRUE | concat('caf', char(55357)) | not valid Unicode"
      })
  void aValueIsNamedByKeyAndColumnOrSetAside(
      String address, String bad, String shown, @TempDir Path folder) throws Exception {
    String url = address.formatted(folder);
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, v VARCHAR(9))");
      statement.execute("INSERT INTO t VALUES (1, 'café'), (2, " + bad + ")");
    }
    DuckDbTestTarget copy = new DuckDbTestTarget(folder.resolve("copy.duckdb"));
    Load load = Load.from(url).to(copy.location());

    assertThat(refusal(load::run)).hasMessageContainingAll("id = 2", "column \"v\"", shown);

    Path rejects = folder.resolve("bad.jsonl");
    load.rejects(rejects).run();
    assertThat(copy.query("SELECT v FROM t")).containsExactly("café");
    assertThat(Files.readAllLines(rejects)).singleElement().asString().contains("id = 2");
  }
}
