package dev.waybill.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Cancellation;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.pipeline.PipelineSchema;
import dev.waybill.cli.testkit.DuckDbRows;
import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.PostgresServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandTest {
  private static final String LAND =
      """
      steps:
        - name: land
          load:
            from: in.csv
            to: ./db.duckdb
      """;

  @TempDir Path folder;

  private Path pipeline(String text) throws IOException {
    Files.writeString(folder.resolve("in.csv"), "id,zip\n1,007\n2,no\n");
    return Files.writeString(folder.resolve("p.yaml"), text);
  }

  private List<String> rows(String sql) throws SQLException {
    return DuckDbRows.of(folder.resolve("db.duckdb"), sql);
  }

  private static List<String> statuses(Outcome outcome) throws IOException {
    return outcome.json().get("steps").valueStream().map(s -> s.get("status").asText()).toList();
  }

  @Test
  void shippedSchemaFollowsTheOptions() throws IOException {
    Path file = Path.of("../docs/pipeline.schema.json");
    String expected = PipelineSchema.of(new PipelineOptions(new Cancellation()));
    if (Boolean.getBoolean("manual.update")) {
      Files.writeString(file, expected);
    }
    assertThat(file).as("-Dmanual.update rewrites it").content(UTF_8).isEqualTo(expected);
  }

  @Test
  void aLakeAndItsDataPathLieBesideThePipeline() throws IOException {
    String text = LAND.replace("./db.duckdb", "ducklake:shop.ducklake");
    Outcome.of("run", pipeline(text + "      data-path: files/\n")).succeeded();
    assertThat(folder.resolve("shop.ducklake")).exists();
    assertThat(folder.resolve("files/main/in")).isNotEmptyDirectory();
  }

  @Test
  void exampleIsPlannedAndThenRunsAgainAndAgain() throws IOException {
    Files.copy(Path.of("../examples/orders.csv"), folder.resolve("orders.csv"));
    Path file = Files.copy(Path.of("../examples/pipeline.yaml"), folder.resolve("pipeline.yaml"));

    assertThat(statuses(Outcome.of("run", file, "--dry-run", "--json").succeeded()))
        .containsExactly("dry_run", "not_run", "not_run", "deferred");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("orders.csv", "pipeline.yaml");

    assertThat(Outcome.of("run", file).succeeded().out()).contains("Step \"model\": committed");
    assertThat(statuses(Outcome.of("run", file, "--only=export", "--only=model", "--json")))
        .containsExactly("committed", "committed");
    assertThat(Files.readAllLines(folder.resolve("revenue.csv")))
        .hasSize(6)
        .contains("Station Kiosk,160.00");
    Outcome.of("run", file, "--only=modle").failed(2, "the nearest is \"model\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `      tabel: t`                           | 6 | the nearest valid key is "table"
          `      all_text: true`                     | 6 | the nearest valid key is "all-text"
          `      header: no`                         | 6 | write true or false
          `      skip: 007`                          | 6 | without leading zeros
          `      mode: upsert`                       | 6 | one of create, append
          `      memory: lots`                       | 6 | not a size
          `      type: {id: NUMBRE}`                 | 6 | name one such as
          `      table: {file}`                      | 6 | put it in quotes
          `      null: NULL`                         | 6 | has no value
          `      from: other.csv`                    | 6 | on line 4 already
          `      table: ${WAYBILL_UNSET}`            | 6 | WAYBILL_UNSET is unset
          `      where: id = ${PATH}`                | 6 | SQL takes no variable
          `      truncate: true`                     | 2 | is a way to replace
          `    mode: append`                         | 6 | indent it under load
          `\ttable: t`                               | 6 | no tab
          `      table: a: b`                        | 6 | not valid YAML
          `  - {name: land, load: {from: a.csv}}`    | 6 | named "land" too
          `  - {name: b, load: {from: shop}}`        | 6 | unknown connection "shop"
          `  - {name: b, sql: SELECT 1}`             | 6 | add connection
          `  - {name: b, connection: a.ddb, sql: 'SELECT 1; COMMIT'}` | 6 | ends a transaction
          `  - {name: b, connection: out/, sql: SELECT 1}`            | 6 | by a load with a query
          """)
  void mistakeHasItsLineAndNothingRuns(String line, int number, String words) throws IOException {
    Outcome.of("run", pipeline(LAND + line + "\n")).failed(2, "p.yaml line " + number, words);
    assertThat(folder.resolve("db.duckdb")).doesNotExist();
  }

  @Test
  void valuesStayAsWrittenAndQueriesFindFilesBesideThePipeline() throws Exception {
    String more =
        """
              table: 007
              null: [no, --json]
              header: true
              quote: ''
              type:
                id: DECIMAL(5,1)
          - name: query
            load: {query: "FROM 'in.csv'", to: db.duckdb, table: copy}
        """;
    Outcome.of("run", pipeline("\uFEFF" + (LAND + more).replace("\n", "\r\n"))).succeeded();
    assertThat(rows("FROM \"007\"")).containsExactly("1.0|007", "2.0|null");
    assertThat(rows("FROM copy")).containsExactly("1|007", "2|no");
  }

  @ParameterizedTest
  @ValueSource(strings = {"db.duckdb", "sqlite:db.sqlite", "postgresql"})
  void failedSqlIsRolledBackAndEndsTheRun(String database) throws IOException {
    Path file =
        pipeline(
            """
            connections: {db: '%s'}
            steps:
              - {name: land, load: {from: in.csv, to: db, table: landed}}
              - name: model
                connection: db
                sql: |
                  CREATE TABLE model (id INTEGER PRIMARY KEY, note TEXT); -- a; comment
                  INSERT INTO model SELECT id, 'a;b' FROM landed;
              - name: clash
                connection: db
                sql: [DELETE FROM landed, "INSERT INTO model VALUES (1, '')"]
              - name: intact
                connection: db
                check: SELECT 2 FROM (SELECT count(*) AS n FROM landed JOIN model USING (id)) c WHERE n <> 2
              - {name: wrong, connection: db, check: SELECT note FROM model}
              - {name: typo, connection: db, sql: DELETE FROM modle}
            """
                .formatted(
                    database.equals("postgresql")
                        ? PostgresServer.shared().newDatabase().url()
                        : database));

    Outcome outcome =
        Outcome.of("run", file, "--json")
            .failed(3, "line 9, step \"clash\": statement 2", "before it: \"land\", \"model\"");
    assertThat(statuses(outcome))
        .containsExactly("committed", "committed", "failed", "not_run", "not_run", "not_run");
    Outcome.of("run", file, "--only=intact", "--only=wrong").failed(3, "note = \"a;b\"");
    Outcome.of("run", file, "--only=typo").failed(2, "modle");
  }

  @ParameterizedTest
  @CsvSource({"SELECT true,0", "SELECT false,3", "SELECT NULL::BOOLEAN,3", "SELECT 1,3"})
  void checkPassesOnlyOnTrue(String query, int status) throws IOException {
    Path file = pipeline(LAND + "  - {name: c, connection: db.duckdb, check: '" + query + "'}");
    assertThat(Outcome.of("run", file).status()).isEqualTo(status);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void variablesAreUsedAndNeverShown(boolean json) throws IOException {
    PostgresServer.Database database = PostgresServer.shared().newDatabase();
    RunCommand command = new RunCommand();
    command.output.json = json;
    command.output.debug = true;
    command.file =
        pipeline(
            """
            connections:
              db: ${DB}
            steps:
              - {name: land, load: {from: in.csv, to: db, table: t}}
              - {name: again, load: {from: "${FOLDER}/*.csv", to: db, table: t}}
            """);
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    PipelineRun run =
        new PipelineRun(
            command,
            Map.of("DB", database.url(), "FOLDER", "canary"),
            new Terminal(shown, shown, false),
            new Cancellation());

    assertThatThrownBy(run::run).isInstanceOf(ReportedFailure.class);
    assertThat(database.rows("SELECT zip FROM t ORDER BY id")).containsExactly("007", "no");
    assertThat(shown.toString(UTF_8))
        .contains("${DB}", "${FOLDER}")
        .doesNotContain("canary", database.name());
  }

  @Test
  void theLoadsOfASnapshotCommitTogetherOrNotAtAll() throws IOException, SQLException {
    String text =
        """
        steps:
          - name: night
            snapshot:
              to: ducklake:./db.duckdb
              author: ann
              message: Tonight
              steps:
                - name: land
                  load: {from: in.csv, table: t, mode: append}
                - name: count
                  load: {query: 'SELECT count(*) AS n FROM t', table: total, mode: replace, check: n = 2}
        """;
    Outcome.of("run", pipeline(text)).succeeded();
    Outcome.of("run", pipeline(text)).failed(3, "n = 2");
    assertThat(
            rows(
                "SELECT snapshot_id, author, commit_message FROM ducklake_snapshot_changes WHERE snapshot_id > 0"))
        .containsExactly("1|ann|Tonight");
    assertThat(rows("SELECT table_name FROM ducklake_table"))
        .containsExactlyInAnyOrder("t", "total");
    Outcome.of("run", pipeline(text.replace("ducklake:", ""))).failed(2, "DuckLake");
  }
}
