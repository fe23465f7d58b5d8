package dev.waybill.motherduck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Comparison;
import dev.waybill.History;
import dev.waybill.Load;
import dev.waybill.SqlScript;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.motherduck.service.ServiceAddress;
import dev.waybill.motherduck.service.ServiceDrivers;
import dev.waybill.testkit.DuckDbTestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ServiceTest {
  @RegisterExtension final StandIn service = new StandIn(StandIn.NATIVE);
  @TempDir Path folder;

  private Load load(String query) {
    return Load.query(query).to(service.location()).table("t");
  }

  @Test
  void theClientIsAnotherDuckDbThanTheEmbeddedOne() {
    load("SELECT version() AS embedded").run();
    assertThat(service.query("SELECT embedded || ' ' || version() FROM t"))
        .containsExactly("v2.0.0 v1.5.6");
    assertThat(service.settings).containsEntry("motherduck_token", StandInConnector.TOKEN);
  }

  @Test
  void aScriptIsOneTransaction() {
    Load load = load("SELECT 1 AS id");
    load.run();
    SqlScript.of(List.of("UPDATE t SET id = 2")).runIn(load);
    assertThatThrownBy(() -> SqlScript.of(List.of("DELETE FROM t; FROM missing")).runIn(load))
        .hasMessageContaining("missing");
    assertThat(service.query("SELECT id FROM t")).containsExactly("2");
  }

  @Test
  void aDriverThatIsNotThereIsNamed() {
    assertThatThrownBy(
            () ->
                ServiceDrivers.connect(
                    "jdbc:duckdb:",
                    new Properties(),
                    Map.of(ServiceDrivers.VARIABLE, folder + "/other.jar")))
        .hasMessageContainingAll("other.jar", "WAYBILL_MOTHERDUCK_DRIVER", "md+pg://");
  }

  @Test
  void onlyARealLoadCreatesTheDatabase() {
    load("SELECT 1 AS id").dryRun().run();
    assertThat(History.of(service.location(), 5)).isEmpty();
    assertThat(
            StandIn.refusal(Load.from(service.location()).to(folder.resolve("copy.duckdb"))).code())
        .isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
    assertThat(service.exists()).isFalse();
    load("SELECT 1 AS id").run();
    assertThat(service.exists()).isTrue();
  }

  @Test
  void rowsGoInBoundedPiecesAndOneTransaction() {
    load("SELECT range AS id, repeat(md5(range::VARCHAR), 30) AS filler FROM range(30_000)")
        .memory(128 << 20)
        .jobs(1)
        .run();
    assertThat(service.statements)
        .filteredOn(sql -> sql.contains("read_parquet"))
        .hasSizeGreaterThan(2);
    assertThat(service.statements).containsOnlyOnce("BEGIN", "COMMIT");
    assertThat(
            service.query(
                "SELECT count(DISTINCT id) FROM t WHERE filler = repeat(md5(id::VARCHAR), 30)"))
        .containsExactly("30000");
  }

  @ParameterizedTest
  @ValueSource(strings = {StandIn.NATIVE, StandIn.ENDPOINT})
  void aWholeDatabaseArrivesWithItsViewsAndComments(String target) {
    DuckDbTestTarget local = new DuckDbTestTarget(folder.resolve("local.duckdb"));
    local.execute(
        "CREATE SCHEMA sales; CREATE TABLE sales.orders (id INTEGER PRIMARY KEY, total DECIMAL(9,2)); INSERT INTO sales.orders VALUES (1, 9.99), (2, 70); CREATE TABLE empty (id INTEGER); CREATE VIEW big AS FROM sales.orders WHERE total > 50; COMMENT ON TABLE sales.orders IS 'it''s all'; COMMENT ON COLUMN sales.orders.total IS 'in euros'");
    Load.from(local.location()).to(target).keepKeys().run();
    assertThat(service.tables()).containsExactly("empty", "orders");
    assertThat(service.query("SELECT total FROM big")).containsExactly("70.00");
    assertThat(
            service.query(
                "SELECT comment FROM (SELECT comment FROM duckdb_tables() UNION ALL SELECT comment FROM duckdb_columns()) WHERE comment <> ''"))
        .containsExactlyInAnyOrder("it's all", "in euros");
    assertThat(Load.from(local.location()).to(target).verify())
        .hasSize(3)
        .allMatch(Comparison::equal);
  }

  @ParameterizedTest
  @ValueSource(strings = {StandIn.NATIVE, StandIn.ENDPOINT})
  void nestedValuesAndOldInstantsGoThereAndBack(String target) {
    Load load =
        Load.query(
                "SELECT [{h: 170141183460469231731687303715884105727, b: '\\x00\\xFF'::BLOB, j: '\"x\"'::JSON, n: 'a' || chr(0), d: 0.1::DECIMAL(38,30), s: 'infinity'::TIMESTAMP_S}] AS l, MAP {1.5: [INTERVAL 1 MICROSECOND]} AS m, TIMESTAMPTZ '1883-01-01 00:00:00+00' AS z, MAP {z: [{seen: z, n: 1}, {seen: 'infinity'::TIMESTAMPTZ, n: 2}, {seen: TIMESTAMPTZ '0044-03-15 (BC) 12:00:00+00', n: NULL}, NULL]} AS zs, ['null'::JSON, NULL] AS j")
            .to(target)
            .table("t")
            .timeZone(ZoneId.of("America/New_York"));
    load.verifyValues().run();
    assertThat(load.verify()).singleElement().matches(Comparison::equal);
    assertThat(
            service.query(
                "SELECT concat_ws('|', z, l[1].h, octet_length(l[1].b), l[1].j, length(l[1].n)) FROM t"))
        .containsExactly(
            "1883-01-01 00:00:00+00|170141183460469231731687303715884105727|2|\"x\"|2");
  }

  @ParameterizedTest
  @ValueSource(strings = {StandIn.NATIVE, StandIn.ENDPOINT})
  void aQueryKeepsItsOrderAndCannotWrite(String source) throws IOException {
    service.execute("CREATE TABLE t AS SELECT range AS id FROM range(3)");
    Path csv = folder.resolve("out.csv");
    Load.from(source)
        .withQuery("SELECT id, id, union_value(n := id) AS u FROM t ORDER BY 1 DESC; -- all")
        .to(csv)
        .run();
    assertThat(Files.readAllLines(csv))
        .hasSize(4)
        .startsWith("id,id_1,u")
        .element(1)
        .asString()
        .startsWith("2,2,");
    for (String sql : List.of("DELETE FROM t", "FROM t); DELETE FROM t; (FROM t")) {
      assertThat(
              StandIn.refusal(Load.from(source).withQuery(sql).to(folder.resolve("no.csv"))).code())
          .isEqualTo(ErrorCode.INVALID_SQL);
    }
    assertThat(service.query("FROM t")).hasSize(3);
  }

  @Test
  void aFolderIsPublishedAsTablesButNotAsViews() {
    Load load = load("SELECT 1 AS id").via(folder + "/").mode(Mode.REPLACE);
    assertThat(StandIn.refusal(load.publishViews())).hasMessageContaining("--publish tables");
    assertThat(folder).isEmptyDirectory();
    load.publishTables().run();
    load.select("id + 1 AS id, 'new' AS note").run();
    assertThat(service.query("SELECT id || note FROM t")).containsExactly("2new");

    load("SELECT 3 AS id").to(folder + "/").table("lying").run();
    Load.from(folder.resolve("lying")).to(service.location()).publishTables().run();
    assertThat(service.query("FROM lying")).containsExactly("3");
  }

  @Test
  void theTokenComesFromTheUrlOrTheEnvironmentAndIsNeverAskedFor() {
    Map<String, String> environment = Map.of("motherduck_token", "", "MOTHERDUCK_TOKEN", "upper\n");
    assertThat(ServiceAddress.parse(Location.of("md:shop"), environment))
        .isEqualTo(new ServiceAddress(null, "shop", "upper", null));
    assertThat(ServiceAddress.parse(Location.of("md:?motherduck_token=own"), environment).token())
        .isEqualTo("own");
    assertThat(
            ServiceAddress.parse(Location.of("md+pg://postgres:own@pg.invalid/shop"), environment))
        .isEqualTo(new ServiceAddress("pg.invalid", "shop", "own", null));
    assertThatThrownBy(() -> ServiceAddress.parse(Location.of("md:shop"), Map.of()))
        .hasMessageContaining("motherduck_token");
    assertThatThrownBy(
            () ->
                ServiceAddress.parse(
                    Location.of("md+pg://pg.invalid/shop?sslmode=require"), environment))
        .hasMessageContaining("verified TLS");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:", "BEGIN"})
  void noFailureQuotesTheToken(String step) {
    service.onceBefore(
        step,
        sql -> {
          throw new SQLException(
              "Invalid token " + StandInConnector.TOKEN, new IOException(StandInConnector.TOKEN));
        });
    LoadException refusal = StandIn.refusal(load("SELECT 1 AS id"));
    assertThat(refusal).hasMessageContaining("Invalid token ***");
    for (Throwable cause = refusal; cause != null; cause = cause.getCause()) {
      assertThat(cause.toString()).doesNotContain(StandInConnector.TOKEN);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Your DuckDB version (v1.5.6) is not yet supported by MotherDuck.",
        "running on DuckDB v1.5.6 which is no longer supported."
      })
  void aRefusedVersionNamesTheWaysOut(String reply) {
    service.onceBefore(
        "jdbc:",
        sql -> {
          throw new SQLException(
              "Invalid Input Error: \"motherduck_init\" threw an exception: \"\n" + reply);
        });
    assertThat(StandIn.refusal(load("SELECT 1 AS id")))
        .hasMessageContainingAll(reply, "WAYBILL_MOTHERDUCK_DRIVER", "md+pg://");
  }
}
