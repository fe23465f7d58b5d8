package dev.waybill.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.DuckDbRows;
import dev.waybill.cli.testkit.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The unpacked archive, run through a link from another folder. */
@DisabledOnOs(OS.WINDOWS)
class LauncherIT extends ShellTestBase {
  private static final Path EXAMPLE = Path.of("../examples/orders.csv").toAbsolutePath();

  @Test
  void firstLoadAndQuery() throws Exception {
    Outcome load = shell.run("waybill load '" + EXAMPLE + "'").succeeded();

    assertThat(load.out()).startsWith("Loaded 10 rows into waybill.duckdb");
    assertThat(load.err()).isEmpty();
    assertThat(files()).containsExactly("waybill.duckdb");
    assertThat(DuckDbRows.of(target(), "SELECT min(postcode), sum(unit_price) FROM orders"))
        .containsExactly("00184|1352.1600");
    assertThat(shell.run("waybill query 'SELECT customer FROM orders LIMIT 1' --format csv"))
        .isEqualTo(new Outcome(0, "customer\nHarbour Café\n", ""));
  }

  @Test
  void standardInputAndJson() throws Exception {
    Outcome load =
        shell.run("printf 'id;name\\n1;a\\n2;b\\n' | waybill load - --format csv --table t --json");

    assertThat(load.succeeded().json().at("/tables/0/rows_loaded").asInt()).isEqualTo(2);
    assertThat(DuckDbRows.of(target(), "FROM t")).containsExactly("1|a", "2|b");
  }

  @Test
  void namesOutsideAsciiWorkInTheCLocale() throws Exception {
    Outcome load =
        shell.run(
            """
            mkdir Köln && cd Köln && printf 'größe\\nü\\nx\\n' > '@日本.csv'
            waybill load '@日本.csv' --table süß --to ../waybill.duckdb --header --where "größe = 'ü'"
            status=$? && cd .. && rm -r Köln && exit $status
            """);

    assertThat(load.succeeded().out()).contains("@日本.csv", "größe");
    assertThat(DuckDbRows.of(target(), "FROM süß")).containsExactly("ü");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void classesAndLibrariesComeReadyFromTheArchiveWhereverItIsUnpacked() throws Exception {
    Outcome outcome =
        shell.run(
            """
            # Nothing can be unpacked into this temporary folder.
            WAYBILL_JAVA_OPTS='-Xlog:class+load -Djava.io.tmpdir=/dev/null' \\
              waybill load '%s' --to a.csv.zst --where true --temp-dir "$TMPDIR"
            """
                .formatted(EXAMPLE));

    assertThat(outcome.succeeded().out())
        .contains(
            "dev.waybill.cli.Main source: shared objects file",
            "org.duckdb.DuckDBDriver source: shared objects file",
            "com.github.luben.zstd.util.Native",
            "org.apache.arrow.c.jni.JniLoader",
            "Loaded 10 rows");
  }

  @Test
  void onlyALoadOfOneSmallSourceGoesWithoutTheOptimisingCompiler() throws Exception {
    Outcome outcome =
        shell.run(
            """
            echo a > small.csv
            mkdir few; cp small.csv few
            head -c 17000000 /dev/urandom > large.csv.gz
            mkdir links; ln -s ../large.csv.gz links
            for sources in small.csv 'few --quiet' links large.csv.gz 'small.csv large.csv.gz'; do
              WAYBILL_JAVA_OPTS='-XX:+PrintCommandLineFlags -version' waybill load $sources 2>&1 |
                grep -c TieredStopAtLevel=1 || true
            done
            """);

    assertThat(outcome.succeeded().out()).isEqualTo("1\n1\n0\n0\n0\n");
  }

  @Test
  void theUsersOwnChoiceOfClassSharingReplacesJava25sCache() throws Exception {
    Outcome outcome =
        shell.run(
            """
            touch -t 200001010000 classes.aot
            WAYBILL_CLASS_ARCHIVE=classes.aot WAYBILL_JAVA_OPTS=-Xshare:off waybill --version
            """);

    assertThat(outcome.succeeded().out()).startsWith("waybill ");
  }

  @Test
  void otherLibrariesKeepTheXmlParserOfTheJdk() throws Exception {
    Outcome outcome =
        shell.run(
            """
            cat > Parser.java <<'END'
            class Parser {
              public static void main(String[] none) {
                System.out.println(javax.xml.stream.XMLInputFactory.newFactory().getClass().getModule());
              }
            }
            END
            WAYBILL_JAVA_OPTS=Parser.java waybill
            """);

    assertThat(outcome.succeeded().out()).isEqualTo("module java.xml\n");
  }

  @Test
  void runsWriteNothingThatOthersDependOnWhateverTheirEnvironment() throws Exception {
    String state = "find '%s' -exec ls -ldn {} + | sort".formatted(Shell.installation());
    String before = shell.run(state).succeeded().out();

    Outcome outcome =
        shell.run(
            """
            mkdir home
            for setting in TZ=Asia/Tokyo LANG=tr_TR.UTF-8 WAYBILL_JAVA_OPTS=-XX:-UseCompressedOops; do
              env HOME="$PWD/home" "$setting" waybill query 'SELECT 1 AS a' --format jsonl &
            done
            wait
            rmdir home
            """);

    assertThat(outcome).isEqualTo(new Outcome(0, "{\"a\":1}\n".repeat(3), ""));
    assertThat(shell.run(state).out()).isEqualTo(before);
  }

  @Test
  void damagedOrMissingParsedClassesOnlySlowTheStart() throws Exception {
    Outcome outcome =
        shell.run(
            """
            head -c 1000000 '%s'/lib/*.jsa > short.jsa
            for file in short.jsa missing.jsa; do
              WAYBILL_CLASS_ARCHIVE=$file waybill query 'SELECT 1 AS a' --format csv
            done
            """
                .formatted(Shell.installation()));

    assertThat(outcome).isEqualTo(new Outcome(0, "a\n1\n".repeat(2), ""));
  }

  @Test
  void everyLibraryHasItsLicenceNamed() throws Exception {
    String[] named = Files.readString(Shell.installation().resolve("THIRD-PARTY")).split("\\s+");
    try (Stream<Path> files = Files.walk(Shell.installation())) {
      assertThat(
              files
                  .map(file -> file.getFileName().toString())
                  .filter(name -> name.endsWith(".jar") && !name.startsWith("waybill-"))
                  .map(name -> name.replaceFirst("-(v1-rev.*|\\d+\\..*)|\\.jar", "")))
          .isNotEmpty()
          .isSubsetOf(named);
    }
  }

  @Test
  void linksOfTheManualStayInTheArchive() throws Exception {
    Path home = Shell.installation();
    assertThat(home.resolve("examples/orders.csv")).hasSameBinaryContentAs(EXAMPLE);
    List<Path> pages = new ArrayList<>(List.of(home.resolve("README.md")));
    try (Stream<Path> files = Files.walk(home.resolve("docs"))) {
      files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }
    assertThat(pages).contains(home.resolve("docs/cli.md"));
    for (Path page : pages) {
      Matcher link = Pattern.compile("]\\(([\\w./-]+)[#)]").matcher(Files.readString(page));
      while (link.find()) {
        assertThat(page.resolveSibling(link.group(1))).as("linked from %s", page).exists();
      }
    }
  }

  @Test
  void theArchiveRunsAsTheReadmeSays() throws Exception {
    String command = "cd '%s' && ./waybill load examples/orders.csv --to \"$OLDPWD/a.duckdb\"";

    assertThat(shell.run(command.formatted(Shell.installation())).succeeded().out())
        .startsWith("Loaded 10 rows");
  }

  @Test
  void bashCompletesCommandsOptionsAndValues() throws Exception {
    String script =
        """
        source "$1"
        function=$(complete -p waybill | sed "s/.*-F //; s/ .*//")
        for line in ver "load a.csv --from-t" "load --mode me" "query --format j" "help rep"; do
          COMP_LINE="waybill $line"
          read -ra COMP_WORDS <<<"$COMP_LINE"
          COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
          $function
          echo "${COMPREPLY[*]}"
        done
        """;
    Path completion = Shell.installation().resolve("completion/waybill.sh");

    assertThat(shell.run("bash -c '%s' bash '%s'".formatted(script, completion)).out().lines())
        .containsExactly("verify", "--from-table", "merge", "jsonl", "replay repeating");
  }

  @Test
  void worksWithoutAHomeFolder() throws Exception {
    assertThat(shell.run("HOME=/dev/null waybill query 'SELECT 1 AS a' --format csv"))
        .isEqualTo(new Outcome(0, "a\n1\n", ""));
  }

  @Test
  void missingJavaIsExplained() throws Exception {
    shell.run("JAVA_HOME=$PWD waybill --version").failed(4, "install Java 17");
  }

  @Test
  void aClosedPipeEndsAQueryQuietly() throws Exception {
    assertThat(
            shell.run(
                "{ waybill query 'FROM range(1000000000000)' --format csv; echo $? >&2; } | head -n 2"))
        .isEqualTo(new Outcome(0, "range\n0\n", "0\n"));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullStandardOutputFailsAQuery() throws Exception {
    shell.run("waybill query 'SELECT 1' > /dev/full").failed(4, "the disk is full");
  }
}
