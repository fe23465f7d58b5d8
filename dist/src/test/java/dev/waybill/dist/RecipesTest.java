package dev.waybill.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.cli.testkit.CommandProcess;
import dev.waybill.cli.testkit.DuckDbRows;
import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands of the README and the recipes as they are printed, with test servers in place
 * of the example hosts, and reads back what each section has loaded.
 */
class RecipesTest {
  private static final String NOT_RUN = "# Not run by the tests: ";
  private static final Pattern STATUS = Pattern.compile("# exits with (\\d+)$");
  private static final String TOKEN = "token-of-the-test";

  @TempDir static Path folder;
  private static HttpServer api;
  private static CommandProcess workplace;

  private final PostgresServer.Database shop = PostgresServer.shared().newDatabase();
  private final S3Server.Bucket lake = S3Server.shared().newBucket();

  @BeforeAll
  static void start() throws IOException {
    api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    api.createContext("/v1/tickets", RecipesTest::twoPagesOfTickets);
    api.start();
    workplace =
        new CommandProcess(
            folder,
            Map.of(
                "AWS_ENDPOINT_URL",
                S3Server.shared().endpoint(),
                "AWS_REGION",
                "us-east-1",
                "AWS_ACCESS_KEY_ID",
                S3Server.KEY_ID,
                "AWS_SECRET_ACCESS_KEY",
                S3Server.SECRET,
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "API_TOKEN",
                TOKEN));
  }

  @AfterAll
  static void stop() {
    api.stop(0);
    workplace.close();
  }

  @BeforeEach
  void leaveOnlyTheExamples() throws IOException {
    for (Path file : below(folder).stream().sorted((a, b) -> b.compareTo(a)).toList()) {
      Files.delete(file);
    }
    Files.createDirectory(folder.resolve("examples"));
    for (Path file : below(ManualPage.ROOT.resolve("examples"))) {
      // Not what a developer's own run of the pipeline has left there.
      if (!file.toString().matches(".*(\\.duckdb|revenue\\.csv)")) {
        Files.copy(file, folder.resolve(ManualPage.ROOT.relativize(file)));
      }
    }
  }

  @AfterEach
  void dropServersData() {
    shop.drop();
    lake.close();
  }

  @TestFactory
  Stream<DynamicTest> readme() {
    return sections(ManualPage.of("README.md"));
  }

  @TestFactory
  Stream<DynamicTest> recipes() {
    return sections(ManualPage.of("docs/recipes.md"));
  }

  private Stream<DynamicTest> sections(ManualPage page) {
    Map<String, List<ManualPage.Block>> sections =
        page.blocks().stream()
            .collect(groupingBy(ManualPage.Block::section, LinkedHashMap::new, toList()));
    assertThat(sections).isNotEmpty();
    return sections.entrySet().stream()
        .map(
            section ->
                dynamicTest(
                    section.getKey(),
                    () -> {
                      run(section.getValue());
                      readBack(section.getKey());
                    }));
  }

  private void run(List<ManualPage.Block> blocks) throws IOException {
    String printed = "";
    for (ManualPage.Block block : blocks) {
      switch (block.language()) {
        case "sh" -> printed = runScript(block);
        case "text" -> assertThat(printed).containsSubsequence(block.code().lines().toList());
        case "java" -> {
          assertThat(Path.of("../cli/src/test/java/dev/waybill/cli/testkit/CommandProcess.java"))
              .content(UTF_8)
              .containsIgnoringWhitespaces(block.code());
          assertThat(workplace.runJavaExample().out()).isEqualTo("10 rows");
        }
        default -> throw new AssertionError("nothing runs " + block);
      }
    }
  }

  private String runScript(ManualPage.Block block) throws IOException {
    if (block.code().startsWith(NOT_RUN)) {
      abort(block.code());
    }
    StringBuilder printed = new StringBuilder();
    for (String command : block.commands()) {
      if (command.startsWith("./run-tests ")) {
        // It is what runs this test.
        assertThat(ManualPage.ROOT.resolve("run-tests")).isExecutable();
        continue;
      }
      assertThat(command).matches("(\\./)?waybill .*");
      Outcome outcome = workplace.run(withTestServers(command.substring(command.indexOf(' '))));
      Matcher status = STATUS.matcher(command);
      assertThat(outcome.status())
          .as("%s%n%s", command, outcome.err())
          .isEqualTo(status.find() ? Integer.parseInt(status.group(1)) : 0);
      printed.append(outcome.out()).append(outcome.err());
    }
    return printed.toString();
  }

  private String withTestServers(String arguments) {
    String replaced =
        arguments
            .replace("postgresql://ann@db/shop", shop.url())
            .replace("s3://lake/", "s3://" + lake.name() + "/")
            .replace("https://api.example.com", "http://127.0.0.1:" + api.getAddress().getPort());
    assertThat(replaced)
        .as("a server that nothing stands in for")
        .doesNotContainPattern("://(?!(postgres@)?127\\.0\\.0\\.1:|" + lake.name() + "/)|\\bmd:");
    return replaced;
  }

  private void readBack(String section) throws SQLException {
    String orders = "SELECT count(*), sum(quantity * unit_price), sum(paid::INT) FROM orders";
    String asLoaded = "10|2020.3400|8";
    String asMerged = "11|2036.3400|9";
    switch (section) {
      case "Start" -> {
        assertThat(duckDb("waybill.duckdb", orders)).containsExactly(asMerged);
        assertThat(duckDb("shop.duckdb", orders)).containsExactly(asLoaded);
        assertThat(shop.rows("SELECT id FROM events ORDER BY 1")).containsExactly("1", "2", "3");
        assertThat(filesOfLake("events")).containsExactly("3");
        assertThat(duckDb("shop-copy.duckdb", "SELECT count(*) FROM events")).containsExactly("3");
        assertThat(lake.keysWithoutHistory())
            .singleElement()
            .asString()
            .matches("shop/.*\\.parquet");
      }
      case "Look before you load" ->
          assertThat(shop.rows("SELECT to_regclass('orders')")).containsExactly("NULL");
      case "Load a file into PostgreSQL" -> assertThat(shop.rows(orders)).containsExactly(asLoaded);
      case "Load a messy CSV" -> {
        assertThat(shop.rows("SELECT sku, counted_on, on_hand, price FROM stock ORDER BY 1"))
            .containsExactly(
                "0041|2025-02-28|140|18.5000",
                "0042|2025-02-28|NULL|21.2500",
                "0107|2025-03-03|12|34.0000",
                "0108|2025-03-03|2|1249.9900",
                "0231|2025-03-04|410|1.9500");
        assertThat(folder.resolve("bad.jsonl")).content().hasLineCount(1).contains("0230;Cocoa;");
      }
      case "Load only the files that are new" ->
          assertThat(shop.rows("SELECT id, page ->> 'path' FROM events ORDER BY 1"))
              .containsExactly("1|/beans", "2|/basket", "3|/filters");
      case "Copy a database, and verify the copy" -> {
        assertThat(duckDb("copy.duckdb", orders)).containsExactly(asLoaded);
        assertThat(duckDb("copy.duckdb", "SHOW TABLES"))
            .containsExactly("events", "orders", "stock");
      }
      case "Merge a file of changes", "Replace a table, unless the new rows look wrong" ->
          assertThat(shop.rows(orders)).containsExactly(asMerged);
      case "Keep a copy equal to its source" ->
          assertThat(duckDb("mirror.duckdb", orders)).containsExactly(asMerged);
      case "Load what a cursor has not seen" ->
          assertThat(duckDb("copy.duckdb", orders)).containsExactly(asMerged);
      case "Export to Excel" -> {
        try (ZipFile book = new ZipFile(folder.resolve("orders.xlsx").toFile())) {
          assertThat(book.getInputStream(book.getEntry("xl/worksheets/sheet1.xml")))
              .asString(UTF_8)
              .contains("<t>02134</t>", "<v>1010</v>");
        } catch (IOException e) {
          throw new AssertionError(e);
        }
      }
      case "Export to Parquet or CSV" -> {
        assertThat(lake.keysWithoutHistory())
            .anyMatch(key -> key.startsWith("exports/orders/paid=true/"))
            .anyMatch(key -> key.startsWith("exports/orders/paid=false/"));
        assertThat(folder.resolve("unpaid.csv"))
            .content(UTF_8)
            .isEqualTo("order_id,customer\n1008,Bäckerei am Markt\n1011,Night Owl Books\n");
      }
      case "Load from an object store" ->
          assertThat(inSqlite("paid.db", "SELECT count(*) || '|' || sum(quantity) FROM paid"))
              .isEqualTo("9|3771");
      case "Copy a schema to a lake on S3" -> {
        assertThat(filesOfLake("orders")).containsExactly("11");
        assertThat(filesOfLake("stock")).containsExactly("5");
        assertThat(lake.keys()).anyMatch(key -> key.matches("shop/.*orders/.*\\.parquet"));
      }
      case "Export, and publish the files as views" -> {
        assertThat(duckDb("reports.duckdb", orders)).containsExactly(asMerged);
        assertThat(duckDb("reports.duckdb", "SELECT view_name FROM duckdb_views ORDER BY 1"))
            .containsExactly("events", "orders", "stock");
      }
      case "Make a long load resumable" ->
          assertThat(duckDb("archive.duckdb", "SELECT id, order_id FROM events ORDER BY 1"))
              .containsExactly("1|null", "2|1010", "3|null");
      case "Load from a web API" ->
          assertThat(duckDb("copy.duckdb", "FROM tickets")).containsExactly("1", "2", "3");
      case "Run several steps" ->
          assertThat(folder.resolve("examples/revenue.csv"))
              .content(UTF_8)
              .hasLineCount(6)
              .contains("Station Kiosk,160.00");
      default -> throw new AssertionError("say here what this section must load: " + section);
    }
  }

  private static List<String> duckDb(String file, String sql) throws SQLException {
    return DuckDbRows.of(folder.resolve(file), sql);
  }

  /** The number of rows in a table's current files, as the lake's catalog has it. */
  private static List<String> filesOfLake(String table) throws SQLException {
    return duckDb(
        "shop.ducklake",
        """
        SELECT sum(record_count) FROM ducklake_data_file f JOIN ducklake_table t USING (table_id)
        WHERE table_name = '%s' AND f.end_snapshot IS NULL AND t.end_snapshot IS NULL
        """
            .formatted(table));
  }

  private static String inSqlite(String file, String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(file));
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      assertThat(result.next()).isTrue();
      return result.getString(1);
    }
  }

  private static List<Path> below(Path top) throws IOException {
    try (Stream<Path> files = Files.walk(top)) {
      return files.skip(1).toList();
    }
  }

  private static void twoPagesOfTickets(HttpExchange exchange) throws IOException {
    boolean first = exchange.getRequestURI().getQuery() == null;
    if (first) {
      exchange.getResponseHeaders().add("Link", "</v1/tickets?page=2>; rel=\"next\"");
    }
    byte[] body = (first ? "[{\"id\":1},{\"id\":2}]" : "[{\"id\":3}]").getBytes(UTF_8);
    String authorization = exchange.getRequestHeaders().getFirst("Authorization");
    exchange.sendResponseHeaders(
        ("Bearer " + TOKEN).equals(authorization) ? 200 : 401, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }
}
