package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.JsonWaybill;
import dev.waybill.api.ErrorCode;
import dev.waybill.cli.testkit.DuckDbRows;
import dev.waybill.cli.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadCommandTest {
  @TempDir Path folder;

  private Path target() {
    return folder.resolve("shop.duckdb");
  }

  private Object[] command(String content, Object... options) throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), content);
    return Stream.concat(Stream.of("load", file, "--to", target()), Arrays.stream(options))
        .toArray();
  }

  private Outcome load(String content, Object... options) throws IOException {
    return Outcome.of(command(content, options));
  }

  private List<String> rows() throws SQLException {
    return DuckDbRows.of(target(), "SELECT columns(*)::VARCHAR FROM t");
  }

  @Test
  void waybillAccountsForEveryRow() throws Exception {
    Path rejects = folder.resolve("bad.jsonl");
    Outcome outcome =
        load("id,price\n1,1.50\n\n2,2.25\n3,4,5\n4,1.00\n", "--rejects", rejects).succeeded();

    assertThat(outcome.out())
        .startsWith("Loaded 3 rows into " + target())
        .contains("t (created)", "5 read = 3 loaded + 1 rejected + 1 skipped", "blank line: 1")
        .contains("price  DECIMAL(18,4)", "1 row in " + rejects);
    assertThat(rows()).containsExactly("1|1.5000", "2|2.2500", "4|1.0000");
  }

  @Test
  void columnsMayPairByPositionOrBeLeftOut() throws Exception {
    load("id,code\n1,a\n", "--no-create").failed(2, "add --mode append");
    load("id,code\n1,a\n", "--mode=append", "--no-create").failed(2, "there is no table");
    load("id,code\n1,a\n").succeeded();

    load("x,y\n2,1.50\n", "--mode=append", "--by-position").succeeded();
    load("z,id\nb,3\nc,4\n", "--mode=append", "--skip-extra-columns", "--where=z = 'b'")
        .succeeded();
    load("x,y\n5,d\n", "--by-position", "--evolve").failed(2, "exclude each other");

    assertThat(rows()).containsExactly("1|a", "2|1.50", "3|null");
  }

  @Test
  void jsonWaybillIsOneObject() throws Exception {
    JsonNode waybill = load("id,größe\n1,a\n\n2,b\n", "--json").succeeded().json();

    assertThat(waybill.get("status").asText()).isEqualTo("committed");
    assertThat(waybill.get("load_id").asText()).isNotEmpty();
    JsonNode table = waybill.at("/tables/0");
    assertThat(
            Stream.of("name", "rows_read", "rows_loaded", "rows_rejected", "rows_skipped")
                .map(field -> table.get(field).asText()))
        .containsExactly("t", "3", "2", "0", "1");
    assertThat(table.get("columns").findValuesAsText("name")).containsExactly("id", "größe");
    assertThat(table.get("columns").findValuesAsText("type")).containsExactly("BIGINT", "VARCHAR");
    assertThat(table.get("notices").isArray()).isTrue();
  }

  @Test
  void failuresAreJsonToo() throws Exception {
    JsonNode check =
        load("id\n1\n", "--json", "--check", "count(*) > 1").failed(3, "count(*) > 1").json();
    assertThat(check.get("status").asText()).isEqualTo("failed");
    assertThat(check.at("/error/code").asText()).isEqualTo("CHECK_FAILED");

    JsonNode usage = load("id\n1\n", "--jbos", "2", "--json").failed(2, "--jbos").json();
    assertThat(usage.at("/error/message").asText()).startsWith("unknown option --jbos");

    assertThat(JsonWaybill.ofFailure(ErrorCode.COMMIT_UNKNOWN, "lost"))
        .contains("\"status\":\"unknown\"");
  }

  @Test
  void dryRunShowsThePlanAndWritesNothing() throws Exception {
    assertThat(load("id\n1\n", "--dry-run").succeeded().out())
        .contains("Dry run", "t (to be created)", "id  BIGINT  -> BIGINT  exact", "CREATE TABLE");
    assertThat(target()).doesNotExist();
  }

  @Test
  void modesAndTheirGuards() throws Exception {
    load("id\n1\n").succeeded();
    load("id\n2\n").failed(2, "append");
    assertThat(load("id\n2\n", "--mode", "append", "--quiet")).isEqualTo(new Outcome(0, "", ""));
    assertThat(rows()).containsExactly("1", "2");
    load("id\n3\n", "--mode", "REPLACE", "--truncate").succeeded();
    load("id\n", "--mode", "replace").failed(3, "--allow-empty");
    assertThat(rows()).containsExactly("3");
    load("id\n", "--mode", "replace", "--allow-empty").succeeded();
    assertThat(rows()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          a⇥b,c↵1⇥x,y            => --delimiter tab                  => 1|x,y
          a⇥b,c↵1⇥x,y            => --delimiter \\t                  => 1|x,y
          a,b↵'x,y',1            => --quote '                        => x,y|1
          a,b↵"x~"y",1           => --escape ~                       => x"y|1
          a,b↵#x,y↵1,2           => --comment #                      => 1|2
          a,b↵c,d↵1,2            => --skip 1                         => 1|2
          a,b                    => --no-header                      => a|b
          1,2↵3,4                => --header                         => 3|4
          a,b,c↵-,NA,x           => --null - --null NA               => null|null|x
          a↵01/02/2024           => --date-format %d/%m/%Y           => 2024-02-01
          a↵01/02/2024_10:30     => --timestamp-format %m/%d/%Y_%H:%M => 2024-01-02 10:30:00
          a;b↵1,500;x            => --decimal-comma                  => 1.5000|x
          a;b↵1,500;x            => --no-decimal-comma               => 1500|x
          a,b↵1                  => --pad-short-rows                 => 1|null
          a↵TRUE                 => --all-text                       => TRUE
          a=b,c↵1,2              => --type a=b=DECIMAL(4,1)          => 1.0|2
          a,b↵1,2↵3,4            => --select b --where a>1           => 4
          a↵é                    => --encoding windows-1252          => Ã©
          a↵1                    => --jobs 1 --memory 0.5GiB         => 1
          """)
  void optionsReachTheLoad(String content, String options, String row) throws Exception {
    load(content.replace('⇥', '\t').replace('↵', '\n') + "\n", (Object[]) options.split(" "))
        .succeeded();
    assertThat(rows()).containsExactly(row);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          --memory 512         => such as 512MB
          --memory 63MB        => at least 64MB
          --jobs -1            => whole number
          --mode upsert        => create, append, replace
          --encoding klingon   => windows-1252
          --time-zone Mars     => Europe/Paris
          --type id            => zip=VARCHAR
          --max-rejects 1      => --rejects
          --tabel x            => --table
          --table              => missing
          """)
  void wrongUsageNamesTheRemedy(String options, String remedy) throws Exception {
    load("id\n1\n", (Object[]) options.split(" ")).failed(2, remedy);
    assertThat(target()).doesNotExist();
  }

  @Test
  void longListsAreCutAndNamesCannotSteerTheTerminal() throws Exception {
    String names = IntStream.range(0, 200).mapToObj(i -> ",c" + i).collect(Collectors.joining());
    String out = load("a\u001b[2Jb" + names + "\n1" + ",1".repeat(200) + "\n").succeeded().out();

    assertThat(out).contains("a\\u001b[2Jb", "and 171 more").doesNotContain("\u001b", "c199");
  }

  @Test
  void manyTablesTakeALineEach() throws Exception {
    Path parts = Files.createDirectory(folder.resolve("parts"));
    for (int i = 0; i < 5; i++) {
      Files.writeString(parts.resolve("p" + i + ".csv"), "id\n1\n");
    }
    assertThat(Outcome.of("load", parts, "--to", target(), "--table", "{file}").succeeded().out())
        .contains("Loaded 5 rows", "p4  1 read = 1 loaded")
        .hasLineCount(8);
  }

  @Test
  void aCommittedLoadSucceedsEvenIfItsWaybillCannotBePrinted() throws Exception {
    Outcome.printingTo(Outcome.failingWith("No space left on device"), command("id\n1\n"))
        .failed(0, "committed");
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void aReplaceSaysHowManyRowsItRemoved() throws IOException {
    load("id\n1\n2\n").succeeded();

    assertThat(load("id\n3\n", "--mode", "replace").succeeded().out())
        .containsPattern("removed +2 old rows");
  }
}
