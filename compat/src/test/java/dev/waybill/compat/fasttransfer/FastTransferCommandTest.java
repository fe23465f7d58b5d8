package dev.waybill.compat.fasttransfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.cli.testkit.DuckDbRows;
import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.PostgresServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** FastTransfer's command lines, run into a real PostgreSQL. */
class FastTransferCommandTest {
  private static final String PASSWORD = "canary @:/?&;%41 'x";
  private static final String ITEMS = "id,version\n1,1.5\n10001,1.10\n25000,007\n,2\n";
  private static final String[] ALL = {"1|1.5", "10001|1.10", "25000|007", "NULL|2"};

  private static PostgresServer.Database database;
  private static String user;

  @TempDir Path folder;

  @BeforeAll
  static void makeDatabase() {
    database = PostgresServer.shared().newDatabase();
    user = PostgresServer.shared().newUser(PASSWORD);
    database.execute(
        """
        GRANT ALL ON SCHEMA public TO %1$s;
        ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO %1$s;
        CREATE TABLE source (id int, version text, day date);
        INSERT INTO source VALUES (1, '1.5', '2030-01-01'), (10001, '1.10', '2031-02-03'),
          (25000, '007', '2032-12-31'), (NULL, '2', NULL)
        """
            .formatted(user));
  }

  @AfterAll
  static void dropDatabase() {
    database.drop();
  }

  @BeforeEach
  void makeTable() throws IOException {
    table("id int, version text");
    write("f.csv", ITEMS);
  }

  private static void table(String columns) {
    database.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (" + columns + ")");
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private static List<String> rows() {
    return database.rows("SELECT * FROM t ORDER BY 1");
  }

  /** Runs into the table t. The flags have {@code |} between them, and ~ for the test's folder. */
  private Outcome run(String flags) {
    List<String> line = new ArrayList<>(List.of("fasttransfer"));
    line.addAll(List.of(flags.replace("~", folder + "/").split("\\|")));
    line.addAll(
        List.of(
            "--targetconnectiontype",
            "pgcopy",
            "--targetserver",
            "127.0.0.1:" + database.port(),
            "--targetuser",
            user,
            "--targetpassword",
            PASSWORD,
            "--targetdatabase",
            database.name(),
            "--targetschema",
            "public",
            "--targettable",
            "t"));
    Outcome outcome = Outcome.of(line.toArray());
    assertThat(outcome.out() + outcome.err()).doesNotContain("canary");
    return outcome;
  }

  private Outcome query(String sqlAndFlags) {
    return run(
        "--sourceconnectiontype|duckdbstream|--sourceserver|:memory:|--query|" + sqlAndFlags);
  }

  private Outcome fromServer(String flags) {
    return run(
        "-c|pgsql|-g|Host=127.0.0.1;Port=%s;Database=%s;Username=%s;Password=\"%s\";Trust Server Certificate=True;Application Name=x;Timeout=15;Command Timeout=0|%s"
            .formatted(database.port(), database.name(), user, PASSWORD, flags));
  }

  @Test
  void appendsByDefaultAndPrintsTheLinesThatWrappersScrape() {
    query("SELECT * from read_csv('~f.csv') rcsv").succeeded();
    Outcome outcome = query("SELECT * from read_csv('~f.csv') rcsv|--METHOD|none|-R|run 7");

    assertThat(rows()).hasSize(8).containsOnly(ALL);
    assertThat(outcome.succeeded().out())
        .contains(" -|- run 7 -|- INFORMATION -|- " + database.name() + ".public.t -|- ")
        .contains("Total rows : 4\n", "Total columns : 2\n")
        .containsPattern("Transfer time : Elapsed=\\d+ ms")
        .containsPattern("Transfert time : Elapsed=\\d+ ms")
        .containsPattern("Total time : Elapsed=\\d+ ms")
        .doesNotContain("ERROR", "WARNING");
    assertThat(query("FROM '~f.csv'|--loglevel|Warning").succeeded().out()).isEmpty();
  }

  @Test
  void everyOptionOfReadCsvCounts() throws IOException {
    Files.writeString(
        folder.resolve("odd.csv"),
        "title\r\na;b\r\n# note\r\n1;'\u00e9;\\'x'\r\n2;1.50\r\n",
        ISO_8859_1);

    query(
            "SELECT * FROM read_csv('~odd.csv', auto_detect=false, delim=';', quote='''', escape='\\', new_line='\\r\\n', skip=1, comment='#', header=true, encoding='latin-1', columns={'n': 'BIGINT', 's': 'VARCHAR'}) rcsv")
        .succeeded();
    query(
            "SELECT * FROM read_csv('~f.csv', auto_detect=false, delim=',', quote='\"', escape='\"', new_line='\\n', skip=0, comment='', header=true, columns={'id': 'BIGINT', 'version': 'VARCHAR'}) rcsv limit 1")
        .succeeded();

    assertThat(rows()).containsExactlyInAnyOrder("1|\u00e9;'x", "2|1.50", "1|1.5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DataDriven|--distributeKeyColumn|(id/10000)::int",
        "DataDriven|-K|(id/10000)::int|-Q|select distinct (id/10000)::int part from read_csv('~*.csv')",
        "DataDriven|-K|(id/10000)::int|-Q|select distinct (id/10000)::int from read_csv('~[fg].csv')",
        "Random|-K|id",
        "RangeId|-K|id",
        "Ntile|-K|version"
      })
  void eachMethodLoadsEveryRowOfAGlobNullKeysToo(String method) throws IOException {
    write("g.csv", "id,version\n30000,3\n");
    database.execute("INSERT INTO t VALUES (0, 'old')");

    query("SELECT * FROM read_csv('~*.csv') rcsv|--loadmode|Truncate|--degree|3|--method|" + method)
        .succeeded();

    assertThat(rows()).containsExactly("1|1.5", "10001|1.10", "25000|007", "30000|3", "NULL|2");
  }

  @Test
  void dataDrivenQuerySelectsOnlyTheKeysThatItLists() {
    String flags = "|-L|Truncate|-M|DataDriven|-K|(id/10000)::int|-Q|";

    query("SELECT * from read_csv('~f.csv') rcsv" + flags + "VALUES (0), (1), (1)").succeeded();
    assertThat(rows()).containsExactly("1|1.5", "10001|1.10");

    query("FROM '~f.csv' WHERE id > 1 OR id IS NULL; -- x" + flags + "SELECT unnest([0, 1, NULL])")
        .succeeded();
    assertThat(rows()).containsExactly("10001|1.10", "NULL|2");
  }

  /** A join that held the whole file would give its rows in the order of its hash table. */
  @Test
  void rowsOfListedKeysStreamThroughInTheirOrder() throws IOException {
    List<String> ids = IntStream.range(0, 5000).mapToObj(Integer::toString).toList();
    write("many.csv", ids.stream().collect(joining(",x\n", "id,version\n", ",x\n")));

    query("FROM '~many.csv'|-P|1|-M|DataDriven|-K|id % 7|-Q|FROM range(2000)").succeeded();

    assertThat(database.rows("SELECT id FROM t ORDER BY ctid")).isEqualTo(ids);
  }

  @Test
  void firstRowThatMayBeNoHeaderIsRefused() throws IOException {
    table("name text, city text");
    write("bare.csv", "ann,paris\nbob,rome\n");

    Outcome refused = query("FROM '~bare.csv'");
    assertThat(refused.status()).isNotZero();
    assertThat(refused.out() + refused.err()).contains("ann, paris", "header = false");
    assertThat(rows()).isEmpty();
    assertThat(query("FROM read_csv('~bare.csv', header=false)|-L|Truncate").succeeded().out())
        .doesNotContain("WARNING");
    assertThat(rows()).containsExactly("ann|paris", "bob|rome");
  }

  @Test
  void printedCommandSaysWhenItHidesSomething() {
    assertThat(query("SELECT 1, 'https://example.org/?page=2'|--print-command").succeeded().err())
        .contains("*** hides");
    assertThat(query("SELECT 1, 'x'|--print-command").succeeded().err()).isEmpty();
  }

  @Test
  void dataDrivenOnFilenameLoadsTheListedFiles() throws IOException {
    write("dir/a1.CSV", "id,version\n1,1.5\n");
    write("dir/a2.CSV", "id,version\n2,1.10\n");
    write("dir/b.CSV", "id,version\n3,007\n");
    String flags =
        "SELECT * exclude filename FROM read_csv('~dir/*.CSV', filename=true)|-L|Truncate|-P|2|-M|DataDriven|-K|filename|-Q|select file from glob('~dir/%s.CSV')";

    query(flags.formatted("*")).succeeded();
    assertThat(rows()).containsExactly("1|1.5", "2|1.10", "3|007");

    write("dir/b.CSV", "id,version\nnever,read,at all\n");
    query(flags.formatted("a*")).succeeded();
    assertThat(rows()).containsExactly("1|1.5", "2|1.10");

    write("dir/b.CSV", "id,version\n3,007\n");
    String relative = Path.of("").toAbsolutePath().relativize(folder) + "/";
    assertThat(query(flags.formatted("*").replace("glob('~", "glob('" + relative)).toString())
        .contains("gives no rows");
    assertThat(rows()).containsExactly("1|1.5", "2|1.10");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s/", "./%s/", "%s//", "%s/../dir/", "%s/**/"})
  void globAndFilenameSpellRelativePathsAlike(String spelling) throws IOException {
    write("dir/a.CSV", ITEMS);
    String files =
        spelling.formatted(Path.of("").toAbsolutePath().relativize(folder.resolve("dir")));

    query(
            "SELECT * exclude filename FROM read_csv('%1$s*.CSV', filename=true)|-M|DataDriven|-K|filename|-Q|select file from glob('%1$sa*')"
                .formatted(files))
        .succeeded();

    assertThat(rows()).containsExactly(ALL);
  }

  @Test
  void fileIsFetchedNoMoreForManyWritersAndChunks() throws IOException {
    byte[] file = ITEMS.getBytes(UTF_8);
    AtomicLong fetches = new AtomicLong();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          boolean whole = exchange.getRequestMethod().equals("GET");
          fetches.addAndGet(whole ? 1 : 0);
          exchange.sendResponseHeaders(200, whole ? file.length : -1);
          exchange.getResponseBody().write(file, 0, whole ? file.length : 0);
          exchange.close();
        });
    server.start();
    try {
      query(
              "FROM read_csv('http://127.0.0.1:%s/f.csv')|-M|DataDriven|-K|id|-P|2|-Q|VALUES (1), (10001), (25000), (NULL)"
                  .formatted(server.getAddress().getPort()))
          .succeeded();
    } finally {
      server.stop(0);
    }
    assertThat(rows()).containsExactly(ALL);
    assertThat(fetches).hasValue(1);
  }

  @Test
  void embeddingsArriveAsText() throws IOException, SQLException {
    String vector =
        IntStream.range(0, 1536).mapToObj(i -> i + ".25").collect(joining(", ", "[", "]"));
    write("e.csv", "id,embedding\n1,\"" + vector + "\"\n");
    DuckDbRows.of(
        folder.resolve("e.db"),
        "CREATE TABLE e AS SELECT 2 AS id, %s::FLOAT[1536] AS embedding; SELECT 1"
            .formatted(vector));

    query("SELECT id, embedding::varchar v from read_csv('~e.csv')").succeeded();
    run("-c|duckdb|-i|~e.db|-q|SELECT id, embedding::text FROM e|-M|Ntile|-K|id").succeeded();

    assertThat(rows()).containsExactly("1|" + vector, "2|" + vector);
  }

  @Test
  void failedTruncateKeepsTheOldRowsAndNamesTheLine() throws IOException {
    database.execute("INSERT INTO t VALUES (0, 'old')");
    write("bad.csv", ITEMS + "x,1\n");

    Outcome outcome = query("SELECT * from read_csv('~bad.csv') rcsv|-L|Truncate|-M|Random|-K|id");

    outcome.failed(3, "bad.csv line 6");
    assertThat(outcome.out()).contains(" -|- ERROR -|- ", "line 6").doesNotContain("Total rows");
    assertThat(rows()).containsExactly("0|old");

    query("FROM '~f.csv' WHERE false|-L|Truncate").succeeded();
    assertThat(rows()).isEmpty();
  }

  @Test
  void columnsPairByPositionUnlessByName() throws IOException {
    table("version int, twice int GENERATED ALWAYS AS (version * 2) STORED, id text, more int");
    assertThat(query("FROM '~f.csv'").succeeded().out())
        .contains("column \"id\" goes to \"version\"", "no column \"more\"");
    assertThat(rows()).startsWith("1|2|1.5|NULL", "10001|20002|1.10|NULL", "25000|50000|007|NULL");

    table("other int, \"VERSION\" text");
    assertThat(query("FROM '~f.csv'|--mapmethod|name").succeeded().out())
        .containsPattern("WARNING.*no column \"id\", which is left out")
        .containsPattern("WARNING.*no column \"other\"")
        .contains("Total columns : 1\n");
    assertThat(rows()).containsExactlyInAnyOrder("NULL|1.5", "NULL|1.10", "NULL|007", "NULL|2");

    table("other int");
    query("FROM '~f.csv'").failed(3, "no place for \"version\"");
    query("FROM '~f.csv'|-N|Name").failed(3, "none of the source's columns");
  }

  @Test
  void onlyCreateMakesATable() {
    database.execute("DROP TABLE t");
    query("FROM '~f.csv'").failed(2, "there is no table public.t");
    query("FROM '~f.csv'|-L|Truncate").failed(2, "there is no table public.t");

    query("FROM '~f.csv'|-L|Create|--inferdatatype|allvarchar").succeeded();
    query("FROM '~f.csv'|-L|Replace").succeeded();

    assertThat(rows()).containsExactly(ALL);
    assertThat(database.rows("SELECT DISTINCT pg_typeof(id) FROM t")).containsExactly("text");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Ctid",
        "Physical",
        "DBPartition",
        "Random|-K|id",
        "RangeId|-K|id",
        "Ntile|-K|version",
        "DataDriven|-K|extract(year FROM day)",
        "Timepartition|-K|(day,year,month)",
        "Ntile|-K|day|-q|SELECT id, version FROM source",
        "RangeId|-K|id|-q|SELECT s.id, version FROM source s"
      })
  void eachMethodCopiesAPostgresTable(String method) {
    fromServer("-s|public|-t|source|-N|Name|-P|2|-M|" + method).succeeded();

    assertThat(rows()).containsExactly(ALL);
  }

  @Test
  void postgresKeysAreListedInsideTheQueryToo() throws IOException {
    write("q.sql", "\uFEFFSELECT id, version\r\nFROM source -- all\r\nORDER BY 1;\r\n");
    String flags = "|-P|2|-M|DataDriven|-K|extract(year FROM day)|-Q|";

    fromServer("--fileinput|~q.sql" + flags + "SELECT 2031 UNION SELECT NULL").succeeded();
    fromServer("-t|source|-N|Name" + flags + "SELECT 2030 ORDER BY 1").succeeded();

    assertThat(rows()).containsExactly("1|1.5", "10001|1.10", "NULL|2");
  }

  @Test
  void mariaDbIsATargetAndASource() {
    MariaDbServer.Database maria = MariaDbServer.shared().newDatabase();
    maria.execute("CREATE TABLE s (id int, version text, day date DEFAULT '2031-01-01')");
    String login =
        "Server=127.0.0.1;Port=%s;Database=%s;Uid=%s"
            .formatted(maria.port(), maria.name(), URI.create(maria.url()).getUserInfo());
    Outcome.of(
            (Object[])
                "fasttransfer|-c|duckdb|-i|:memory:|-q|FROM '%s/f.csv'|-C|mysqlbulk|-G|%s|-T|s|-L|Truncate"
                    .formatted(folder, login)
                    .split("\\|"))
        .succeeded();
    String source = "-c|mysql|-g|" + login + "|-t|s|-N|Name|-L|Truncate|-P|2|-M|";

    run(source + "Timepartition|-K|(day,year)").succeeded();
    assertThat(rows()).containsExactly(ALL);
    run(source + "DataDriven|-K|id|-Q|SELECT id FROM s ORDER BY 1 LIMIT 2").succeeded();
    assertThat(rows()).containsExactly("1|1.5", "NULL|2");
    run(source + "DataDriven|-K|id|-Q|SELECT 1").succeeded();
    assertThat(rows()).containsExactly("1|1.5");
  }

  @Test
  void duckDbFileIsATargetAndASource() throws SQLException {
    Path file = folder.resolve("shop.db");
    Outcome.of(
            "fasttransfer",
            "-c",
            "duckdb",
            "-i",
            ":memory:",
            "-q",
            "SELECT 1 AS a, 'x' AS b",
            "-C",
            "duckdb",
            "-I",
            file,
            "-D",
            "shop",
            "-S",
            "main",
            "-T",
            "s",
            "-L",
            "Create")
        .succeeded();
    assertThat(DuckDbRows.of(file, "FROM s")).containsExactly("1|x");

    run("-c|duckdb|-g|Data Source=~shop.db|-s|main|-t|s|-M|DataDriven|-K|b|-Q|SELECT 'x'")
        .succeeded();
    assertThat(rows()).containsExactly("1|x");
  }

  @Test
  void printedCommandLoadsTheSameRows() throws IOException, InterruptedException {
    String command =
        query("FROM '~f.csv'|-M|DataDriven|-K|id|-Q|SELECT 1 -- it's one|--print-command")
            .succeeded()
            .out();
    assertThat(rows()).isEmpty();

    Process shell =
        new ProcessBuilder("sh", "-c", "waybill() { printf '%s\\0' \"$@\"; }; " + command).start();
    String words = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).isZero();
    // The printed URL has no password, which this user does not need.
    Outcome.of((Object[]) words.replace(user + "@", "postgres@").split("\0")).succeeded();

    assertThat(rows()).containsExactly("1|1.5");
  }

  @Test
  void badCommandLineIsAnErrorInTheLog() {
    Outcome outcome = query("FROM '~f.csv'|--sourcepasword=canary").failed(2, "--sourcepasword");

    assertThat(outcome.out()).contains(" -|- ERROR -|- ");
    assertThat(Outcome.of("fasttransfer", "-?").succeeded().out()).contains("--degree, -P");
    assertThat(Outcome.of("fasttransfer", "--Version").succeeded().out()).startsWith("waybill ");
  }
}
