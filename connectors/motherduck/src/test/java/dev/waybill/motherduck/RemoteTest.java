package dev.waybill.motherduck;

import static dev.waybill.sql.DuckDbSql.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.storage.StoreAccess;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.motherduck.service.EndpointRoute;
import dev.waybill.motherduck.service.NativeRoute;
import dev.waybill.motherduck.service.ServiceAddress;
import dev.waybill.motherduck.service.ServiceDatabase;
import dev.waybill.motherduck.service.StoreSecrets;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code --remote}. The endpoint's stand-in refuses any statement that reads a local file. */
@Timeout(120)
class RemoteTest {
  @RegisterExtension final StandIn service = new StandIn(StandIn.ENDPOINT);

  private Load load(String path) {
    return Load.from("s3://bucket/" + path).to(service.location()).remote();
  }

  private void write(String path, String text) throws IOException {
    Path file = service.bucket().resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private void parquet(String path, String query) throws IOException, SQLException {
    write(path, "");
    try (Connection writer = DriverManager.getConnection("jdbc:duckdb:")) {
      StandIn.run(
          writer,
          "COPY (%s) TO %s".formatted(query, literal(service.bucket().resolve(path).toString())));
    }
  }

  private List<String> rows() {
    return service.query("SELECT concat_ws('|', *COLUMNS(*)) FROM t ORDER BY id");
  }

  @Test
  void aFirstLineThatMayBeARowIsRefusedByPosition() throws IOException {
    service.execute("CREATE TABLE t (id VARCHAR, city VARCHAR)");
    write("t.csv", "ann,london\nbob,paris\n");
    assertThat(StandIn.refusal(load("t.csv").mode(Mode.APPEND).byPosition()))
        .hasMessageContaining("--no-header");
  }

  @ParameterizedTest
  @CsvSource({"seconds.parquet, durations", "case-upper.parquet, letter case"})
  void parquetThatTheServiceWouldMisreadIsRefused(String sample, String cause) throws IOException {
    Path samples = Path.of("../../library/src/test/resources/dev/waybill/files/source");
    Files.copy(
        samples.resolve(sample), Files.createDirectories(service.bucket()).resolve("t.parquet"));
    assertThat(StandIn.refusal(load("t.parquet"))).hasMessageContaining(cause);
  }

  @Test
  void textIsTypedByAllOfItsValues() throws IOException {
    write(
        "t.csv",
        "\uFEFFid,zip,price,\"big, id\",day,at,paid,note\r\n1,10115,2,1,2031-02-03,2031-02-03T04:05:06+02:00,true,\"\"\r\n2,00731,99999999999999999.99,70000000000000000001,,,FALSE,#'a'\r\n");
    TableReport report = load("t.csv").run().tables().get(0);
    assertThat(report.columns())
        .extracting(ColumnMapping::typeName)
        .containsExactly(
            "BIGINT",
            "VARCHAR",
            "DECIMAL(38,2)",
            "DECIMAL(38,0)",
            "DATE",
            "TIMESTAMPTZ",
            "BOOLEAN",
            "VARCHAR");
    assertThat(rows())
        .containsExactly(
            "1|10115|2.00|1|2031-02-03|2031-02-03 02:05:06+00|true|",
            "2|00731|99999999999999999.99|70000000000000000001|false|#'a'");
    assertThat(service.statements)
        .filteredOn(sql -> sql.contains("read_csv"))
        .isNotEmpty()
        .allMatch(sql -> sql.contains("MD_RUN = REMOTE"));
    assertThat(service.statements).noneMatch(sql -> sql.contains("SECRET"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "INTEGER|1.5",
        "INTEGER|007",
        "DECIMAL(9,2)|1.005",
        "DATE|2031-02-03 04:00:00",
        "INTEGER NOT NULL|"
      })
  void aValueThatWouldChangeIsRefused(String type, String value) throws IOException {
    service.execute("CREATE TABLE t (id INTEGER, v %s)".formatted(type));
    write("t.csv", "id,v\n1," + Objects.requireNonNullElse(value, "") + "\n");
    LoadException refusal = StandIn.refusal(load("t.csv").mode(Mode.APPEND));
    assertThat(refusal.code()).isEqualTo(ErrorCode.VALUE_REFUSED);
    assertThat(refusal)
        .hasMessageContainingAll(
            "s3://bucket/t.csv", "column \"v\"", Objects.requireNonNullElse(value, "NULL"));
    assertThat(service.tables()).containsExactly("t");
    assertThat(rows()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "t.csv|a,b/1,2/3,4,5|Line: 3",
        "t.csv|a,b/1,2/3,\"open|quote",
        "t.csv|1,2/3,4|--no-header",
        "t.csv|a,b;c/1,2|--delimiter",
        "t.csv|<html>/<p>|web page",
        "t.json|{}|rounds",
        "t.csv.gz|a|compressed"
      })
  void textThatCannotBeKeptExactIsRefused(String name, String lines, String words)
      throws IOException {
    write(name, lines.replace('/', '\n') + "\n");
    assertThat(StandIn.refusal(load(name))).hasMessageContaining(words);
    assertThat(service.tables()).isEmpty();
  }

  @Test
  void aBlankLineIsANullOnlyInAFileOfOneColumn() throws IOException {
    write("one.csv", "id\n1\n\n2\n");
    write("two.csv", "id,v\n1,a\n\n2,b\n");
    assertThat(load("*.csv").table("{file}").run().tables())
        .extracting(TableReport::rowsLoaded)
        .containsExactly(3L, 2L);
  }

  @Test
  void aFolderIsOneTableIfItsHeadersAgree() throws IOException {
    write("t/a[1].csv", "id;v\n1;1.500\n");
    write("t/a1.csv", "id;v\n2;2\n");
    write("t/_SUCCESS", "");
    load("t/").run();
    assertThat(rows()).containsExactly("1|1.500", "2|2");
    write("t/b.csv", "v;id\n3;4\n");
    assertThat(StandIn.refusal(load("t/*.csv").mode(Mode.REPLACE)))
        .hasMessageContainingAll("b.csv", "header differs");
    assertThat(StandIn.refusal(load("none/*.csv")).code()).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
  }

  @Test
  void parquetIsSelectedMergedAndEvolved() throws Exception {
    service.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, v SMALLINT); INSERT INTO t VALUES (1, 5)");
    parquet("t/a.parquet", "SELECT 1 AS id, 70000 AS v");
    parquet("t/b.parquet", "SELECT range::INTEGER AS id, 7 AS v FROM range(2, 9)");
    assertThat(
            load("t/")
                .select("*, 'x' AS note")
                .where("id < 3")
                .mode(Mode.MERGE)
                .evolve()
                .run()
                .tables()
                .get(0)
                .merged())
        .isEqualTo(new MergeCounts(1, 1, 0));
    assertThat(rows()).containsExactly("1|70000|x", "2|7|x");
    assertThat(StandIn.refusal(load("t/").select("1 AS id, v").mode(Mode.MERGE)).code())
        .isEqualTo(ErrorCode.DUPLICATE_KEY);
  }

  @Test
  void parquetThatTheServiceWouldChangeIsRefused() throws Exception {
    parquet("fine.parquet", "SELECT ['2031-02-03 04:05:06.000000009+00'::TIMESTAMPTZ_NS] AS at");
    assertThat(StandIn.refusal(load("fine.parquet"))).hasMessageContaining("nanosecond");
    parquet("t/a.parquet", "SELECT 1 AS id");
    parquet("t/b.parquet", "SELECT 1.5 AS id");
    assertThat(StandIn.refusal(load("t/"))).hasMessageContaining("types differ");
    parquet("p/year=2031/a.parquet", "SELECT 1 AS id");
    assertThat(StandIn.refusal(load("p/"))).hasMessageContaining("\"year\"");
  }

  @ParameterizedTest
  @EnumSource(Publication.Kind.class)
  void filesInAStoreArePublished(Publication.Kind kind) throws Exception {
    parquet("out/a.parquet", "SELECT 1 AS id");
    List<Column> columns = List.of(new Column("id", DataType.INTEGER, true, "the key"));
    String query = "FROM read_parquet(['s3://bucket/out/a.parquet'])";
    Publication files =
        new Publication(
            new TableName("sales", "t"),
            kind,
            columns,
            null,
            StoreUrl.parse(Location.of("s3://bucket/out/")),
            query,
            new SqlScan() {
              @Override
              public List<Column> columns() {
                return columns;
              }

              @Override
              public String open(DuckDb connection, ReadAccount account, Closer closer) {
                return query;
              }
            },
            1);
    try (LoadScope session =
            new LoadScope(Resources.of(1, null, null, null), false, new Cancellation());
        MotherDuckTarget target =
            new MotherDuckTarget(
                new ServiceDatabase(
                    new ServiceAddress("pg.invalid", "shop", "token", null),
                    new EndpointRoute(),
                    service::connect,
                    session.context()),
                false,
                table -> {
                  throw new AssertionError("publishing reads no table");
                },
                session.context());
        Transaction transaction = target.begin()) {
      transaction.publish(files);
      transaction.commit(null);
    }
    assertThat(service.query("FROM sales.t")).containsExactly("1");
    assertThat(service.tables()).hasSize(kind == Publication.Kind.TABLE ? 1 : 0);
  }

  @Test
  void whatCannotWorkIsRefusedBeforeConnecting(@TempDir Path folder) {
    assertThat(StandIn.refusal(load("t.csv").sendCredentials()))
        .hasMessageContaining("md:DATABASE");
    assertThat(StandIn.refusal(load("t.csv").rejects(folder.resolve("r.jsonl"))))
        .hasMessageContaining("--rejects");
    assertThat(StandIn.refusal(Load.from("t.csv").to(service.location()).remote()))
        .hasMessageContaining("cannot reach t.csv");
    assertThat(StandIn.refusal(load("t.csv").to(folder.resolve("t.duckdb"))))
        .hasMessageContaining("MotherDuck");
    assertThat(service.statements).isEmpty();
  }

  @Test
  void aSignedUrlStaysHereUnlessAsked() {
    assertThat(
            StandIn.refusal(
                Load.from("https://files.invalid/t.csv?sig=s3cret")
                    .to(service.location())
                    .remote()))
        .hasMessageContaining("--send-credentials")
        .hasMessageNotContaining("s3cret");
    assertThat(service.statements).noneMatch(sql -> sql.contains("s3cret"));
  }

  @Test
  void credentialsAreScopedToThePathAndNeverQuoted() {
    StoreAccess access =
        new StoreAccess(
            "s3", Map.of("region", "eu-west-1"), Map.of("key_id", "AKIA1", "secret", "s3cret"));
    try (LoadScope session =
            new LoadScope(Resources.of(1, null, null, null), false, new Cancellation());
        ServiceDatabase database =
            new ServiceDatabase(
                new ServiceAddress(null, "shop", "token", null),
                new NativeRoute(),
                service::connect,
                session.context())) {
      StoreSecrets secrets = new StoreSecrets(database, true, new Cancellation());
      secrets.send(access, "s3://bucket/it's/");
      assertThat(service.statements)
          .last()
          .asString()
          .endsWith(
              "IN MOTHERDUCK (TYPE s3, region 'eu-west-1', key_id 'AKIA1', secret 's3cret', SCOPE 's3://bucket/it''s/')");
      service.onceBefore(
          "CREATE",
          sql -> {
            throw new SQLException("refused: " + sql);
          });
      assertThatThrownBy(() -> secrets.send(access, "s3://bucket/"))
          .hasMessageContaining("refused")
          .hasMessageNotContainingAny("AKIA1", "s3cret");
    }
  }

  @Test
  void aFolderWithTheFilesOfAnUnfinishedLoadIsRefused() throws IOException, SQLException {
    String running = "b".repeat(24);
    parquet("out/t/part-" + "a".repeat(24) + "-00000.parquet", "SELECT 1 AS id");
    write("out/_waybill/loads/" + running + ".load", "{}");
    load("out/t/").run();
    parquet("out/t/part-" + running + "-00000.parquet", "SELECT 2 AS id");

    assertThatThrownBy(load("out/t/").mode(Mode.REPLACE)::run)
        .hasMessageContainingAll("s3://bucket/out/t/", "leave out --remote");

    assertThat(rows()).containsExactly("1");
  }
}
