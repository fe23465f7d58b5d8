package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What someone is told who slips. */
class MistakesTest {
  @TempDir static Path folder;

  @BeforeAll
  static void makeShop() throws IOException {
    Files.writeString(folder.resolve("orders.csv"), "id,name\n1,a\n");
    Files.writeString(folder.resolve("more.csv"), "id,nmae\n2,b\n");
    run("load CSV --to SHOP").succeeded();
    run("load CSV --to SHOP --table sales.items").succeeded();
    run("load CSV --to ducklake:HERE/shop.ducklake").succeeded();
  }

  /** A tilde stands for a space within an argument. */
  private static Outcome run(String line) {
    Object[] words = line.split(" ", 0);
    for (int i = 0; i < words.length; i++) {
      words[i] =
          String.valueOf(words[i])
              .replace('~', ' ')
              .replace("CSV", "HERE/orders.csv")
              .replace("SHOP", "HERE/shop.duckdb")
              .replace("HERE", folder.toString());
    }
    return Outcome.of(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          laod CSV                                                    | 2 | load
          help txet                                                   | 2 | text
          load --help repeatng                                        | 2 | repeating
          lake snapshot ducklake:x                                    | 2 | snapshots
          load CSV --too SHOP                                         | 2 | --to
          load CSV --dry_run                                          | 2 | --dry-run
          load CSV --no-headers                                       | 2 | --no-header
          query FROM~t --fromat=csv                                   | 2 | --format
          load CSV --mode apend                                       | 2 | append
          load CSV --verify value                                     | 2 | values
          load CSV --time-zone Europe/Berln                           | 2 | Europe/Berlin
          load CSV --encoding windows1252                             | 2 | windows-1252
          load CSV --to HERE/out/ --format cvs                        | 2 | csv
          load CSV --to HERE/out/ --compression ztsd                  | 2 | zstd
          load HERE/order.csv --to HERE/out/                          | 4 | orders.csv
          load SHOP --to HERE/out/ --from-table order                 | 4 | main.orders
          load SHOP --to HERE/out/ --from-table items                 | 4 | sales.items
          load SHOP --to HERE/out/ --from-table sale.*                | 4 | sales.*
          load CSV --to SHOP --table order --mode append --no-create  | 2 | main.orders
          verify CSV --to SHOP --table order                          | 4 | main.orders
          query SHOP FROM~ordrs                                       | 2 | orders
          query ducklake:HERE/shop.ducklake FROM~ordrs                | 2 | main.orders
          verify CSV --to ducklake:HERE/shop.ducklake --table order   | 4 | main.orders
          load CSV --to HERE/out/ --select id,nme                     | 2 | name
          load CSV --to SHOP --mode merge --key idd                   | 2 | id
          load CSV --to HERE/out/ --type nme=VARCHAR                  | 2 | name
          load CSV --to HERE/out/ --partition-by nme                  | 2 | name
          load HERE/more.csv --to SHOP --table orders --mode append   | 3 | name
          """)
  void aMistypedNameGetsASuggestion(String line, int status, String meant) {
    run(line).failed(status, "(did you mean \"" + meant + "\"?)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CSV                                                         | 2 | start with waybill load
          --json load CSV                                             | 2 | put options after the command
          load CSV -t x                                               | 2 | unknown option -t; see
          load SHOP --to HERE/copy.duckdb --table orders              | 2 | to read with --from-table
          load SHOP --to HERE/out/ --from-table sales                 | 4 | write "sales.*"
          query SHOP FROM~customers                                   | 2 | does not exist; check
          query FROM~customers                                        | 2 | there is no ./waybill.duckdb
          load CSV --to HERE/a.ducklake                               | 2 | write a lake as ducklake:
          load CSV --to ducklake:HERE/a.ducklake --data-path s3:/lake | 2 | lacks a slash
          """)
  void aMisunderstandingGetsItsRemedy(String line, int status, String remedy) {
    run(line).failed(status, remedy);
  }

  @Test
  void onlyALoadOfSomeSizeHasARate() {
    assertThat(run("load CSV --to HERE/few.csv").succeeded().out()).doesNotContain("rows/s");
    assertThat(run("load --query FROM~range(1000) --to HERE/many.csv").succeeded().out())
        .contains("rows/s");
  }
}
