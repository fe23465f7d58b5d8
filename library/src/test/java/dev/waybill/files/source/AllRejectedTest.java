package dev.waybill.files.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whether every row was rejected, where a filter or a sum stands between source and target. */
class AllRejectedTest extends FileLoads {
  @BeforeEach
  void createTable() throws SQLException {
    query("CREATE TABLE t AS SELECT 5 AS id, 6 AS n");
  }

  private Load setAside(Load load, Mode mode) {
    return load.mode(mode).rejects(targetFolder.resolve("bad.jsonl"));
  }

  private Load query(String select, String name, String options) {
    return Load.query(
        "SELECT %s FROM read_csv('%s', %s)".formatted(select, folder.resolve(name), options));
  }

  private void assertAllRejected(Load load) throws SQLException {
    assertRefused(setAside(load, Mode.REPLACE), ErrorCode.NO_ROWS, "every row");
    assertThat(rows()).containsExactly("5|6");
  }

  @Test
  void aGoodRowThatIsFilteredOutIsNotRejected() throws Exception {
    write("a.csv", "id,n\n1,2\n2,x\n");
    TableReport report = load(setAside(from("a.csv").where("id = 7"), Mode.APPEND));
    assertThat(report.rowsRejected()).isEqualTo(1);
    assertThat(report.rowsLoaded()).isZero();
    report = load(setAside(from("a.csv").where("id = 7").resume(), Mode.APPEND));
    assertThat(report.rowsRejected()).isEqualTo(1);
  }

  @Test
  void aSumOfNoGoodRowIsRefused() throws Exception {
    write("a.csv", "id,n\n1,x\n2,y\n");
    Load sum = query("sum(n) AS n", "a.csv", "types = {n: 'INT'}");
    assertAllRejected(sum);
    assertAllRejected(from("a.csv").type("n", "INTEGER").select("count(*) AS n"));
    parquet("a.parquet", "SELECT 'x' AS n");
    assertAllRejected(from("a.parquet").type("n", "INTEGER").select("sum(n) AS n"));

    write("a.csv", "id,n\n1,x\n2,3\n");
    load(setAside(sum, Mode.APPEND));
    assertThat(rows()).containsExactly("5|6", "null|3");
  }

  @Test
  void soAreRowsThatWereReadWellAndAllRefusedByTheTarget() throws Exception {
    write("a.csv", "id,n\n1,2\n2,3\n");
    assertRefused(
        setAside(from("a.csv").select("n + 0.5 AS n").where("id = 2"), Mode.APPEND),
        ErrorCode.NO_ROWS,
        "every row");
  }

  @Test
  void nanAndInfinityAreNoJsonInParquet() throws Exception {
    parquet("a.parquet", "SELECT unnest(['[NaN]', '{\"a\":-Infinity}', 'inf'])::JSON AS j");
    assertAllRejected(
        Load.query("SELECT count(j) AS n FROM '%s'".formatted(folder.resolve("a.parquet"))));
    parquet("b.parquet", "SELECT '{\"inf\":[\"NaN\",null]}'::JSON AS j");
    assertThat(loaded(from("b.parquet"))).containsExactly("{\"inf\":[\"NaN\",null]}");
  }
}
