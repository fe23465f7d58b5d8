package dev.waybill.sftp;

import static org.apache.sshd.sftp.common.SftpConstants.SSH_FXP_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class SftpLoadTest extends ServerTests {
  private Load intoDatabase(Load load) {
    return load.to(folder.resolve("test.duckdb")).jobs(2);
  }

  /** The first value of a query, by DuckDB alone. */
  private String value(String sql) throws SQLException {
    try (Connection database =
            DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("test.duckdb"));
        Statement statement = database.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getString(1);
    }
  }

  @Test
  void loadsAFolderAPatternAndAQuery() throws Exception {
    put("sales/year=2024/a.csv", "id\n1\n");
    put("sales/year=2025/a.csv", "id\n2\n");
    put("sales/year=2025/.b.csv", "id\n3\n");
    Waybill waybill = intoDatabase(Load.from(server.url("~/sales"))).run();
    intoDatabase(
            Load.query("SELECT sum(id) FROM '" + server.url("sales/*/?.csv") + "'").table("total"))
        .run();
    assertThat(value("SELECT list(id || '|' || year ORDER BY id) FROM sales"))
        .isEqualTo("[1|2024, 2|2025]");
    assertThat(value("FROM total")).isEqualTo("3");
    assertThat(waybill.toString()).doesNotContain("horse");
    assertThat(
            refusal(
                ErrorCode.SOURCE_NOT_FOUND,
                () -> intoDatabase(Load.from(server.url("no.csv"))).run()))
        .contains("/no.csv; check the path, which starts with /~/");
  }

  @Test
  void loadsEachNewFileOnce() throws Exception {
    for (int id = 1; id <= 2; id++) {
      put("in/" + id + ".csv", "id\n" + id + "\n");
      intoDatabase(Load.from(server.url("in/")).table("t").mode(Mode.APPEND).newFiles()).run();
    }
    assertThat(value("SELECT list(id ORDER BY id) FROM t")).isEqualTo("[1, 2]");
  }

  @Test
  void writesParquetAndFetchesOnlyTheColumnThatIsNeeded() throws Exception {
    Load.query("SELECT range AS id, sha256(range::VARCHAR) AS note FROM range(30000)")
        .to(server.url("out/a.parquet"))
        .run();
    Path file = root.resolve("out/a.parquet");
    assertThat(value("SELECT count(DISTINCT note) FROM '" + file + "'")).isEqualTo("30000");
    faults.reset();
    intoDatabase(Load.from(server.url("out/a.parquet")).select("id")).run();
    assertThat(value("SELECT sum(id) FROM a")).isEqualTo("449985000");
    assertThat((long) faults.count(SSH_FXP_READ) * BLOCK_BYTES).isLessThan(Files.size(file) / 2);
  }

  @Test
  void replacesAFolderOrLeavesItAsItWas() throws Exception {
    replace(5).run();
    replace(3).verifyValues().run();
    assertThrows(LoadException.class, replace(9).check("max(id) < 5")::run);
    assertThat(files()).singleElement().asString().startsWith("out/t/part-");
    assertThat(value("SELECT count(*) FROM '" + root + "/out/t/*.parquet'")).isEqualTo("3");
  }

  @Test
  void refusesToPublishFilesThatNoDatabaseCouldRead() {
    Load load = intoDatabase(Load.query("SELECT 1 AS id")).table("t").publishViews();
    assertThat(refusal(ErrorCode.INVALID_OPTION, load.via(server.url("out/"))::run))
        .contains("cannot read files over SFTP");
    assertThat(root).isEmptyDirectory();
  }

  private Load replace(int rows) {
    return Load.query("SELECT range AS id FROM range(" + rows + ")")
        .to(server.url("out/"))
        .table("t")
        .mode(Mode.REPLACE);
  }
}
