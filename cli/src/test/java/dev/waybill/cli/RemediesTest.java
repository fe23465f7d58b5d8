package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.DuckDbRows;
import dev.waybill.cli.testkit.Outcome;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first option that a reader's message offers is pasted into a shell, and must work. */
class RemediesTest {
  /** An option, with its quoted or numeric values, and the options that go with it. */
  private static final Pattern REMEDY =
      Pattern.compile("--[a-z-]+(?: (?:\"[^\"]*\"|'[^']*'|\\d[\\d,]*(?<!,)|fraction|--[a-z-]+))*");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          a.csv => idname,qty,note~1,Ann,5,~2,Bob,7, => --header => 1|Ann|5~2|Bob|7
          a.csv => a,b,c~1,"x, y",z~2,t"u, v" => --rejects => 1|x, y|z
          a.csv => a,b~1,"x~2,"y" => --rejects => 2|y
          a.csv => a,b,c~1,2,3~4,5 => --pad-short-rows => 1|2|3~4|5|null
          a.csv => a,b,c~1,2,3~Source: us => --rejects => 1|2|3
          a.csv => a,b~1,2~3,4,5 => --rejects => 1|2
          a.csv => a,b~1,2,3~4,5,6 => --skip 1 --no-header => 1|2|3~4|5|6
          a.csv => a,b,c~x,y,z~1,2~3,4~5,6~7,8 => --skip 2 => 1|2~3|4~5|6~7|8
          a.csv => Report~name,city~Ann,Graz~Bob,Wien => --skip 1 => Ann|Graz~Bob|Wien
          a.csv => id,name~1,'Ann' => --quote "'" => 1|Ann
          a.csv => id,name~1,'Ann'~2,'Lee, Al' => --quote "'" => 1|Ann~2|Lee, Al
          a.csv => a,b~1,"say \\"hi\\"" => --escape '\\' => 1|say "hi"
          a.csv => a,b~1,"x~2,y => --quote '' => 1|"x~2|y
          a.csv => a,b~1,"x" y => --quote '' => 1|"x" y
          a.txt => id name qty~1 Ann 5 => --delimiter ' ' => 1|Ann|5
          a.txt => id  name    qty~1   Ann Lee   5 => --widths 3,9,3 => 1|Ann Lee|5
          a.csv => Price $x,n~$52.07,1 => --type 'Price $x=DECIMAL(18,4)' => 52.0700|1
          a.csv => share,n~37%,1 => --percent fraction => 0.3700|1
          a.csv => TradeDate,n~20240305,1 => --type "TradeDate=DATE" => 2024-03-05|1
          a.csv => x,n~1,1~2,1~$?,1 => --null '$?' => 1|1~2|1~null|1
          a.csv => x,n~7,1~8,1~09,1 => --type "x=BIGINT" => 7|1~8|1~9|1
          a.csv => x,n~+49,1 => --type "x=BIGINT" => 49|1
          a.csv => x;n~1,500;1 => --decimal-comma => 1.5000|1
          a.csv => x,n~0.1000000000000000000000000000000000000001,1 => --type "x=DOUBLE" => 0.1|1
          a.json => {"a":[{"x":1}],"b":[{"y":2}]} => --records "a" => 1
          a.json => {"n":1,"data":[{"x":1}]} => --records '.' => 1|[{'x': 1}]
          a.json => {"1":5,"2":6,"3":7} => --records '.' => 5|6|7
          a.json => [{"t":"3:16"}] => --type "t=TIME" => 03:16:00
          a.jsonl => {"a":1}~{"a": => --rejects => 1
          """)
  void aRemedyWorks(String name, String text, String remedy, String rows) throws Exception {
    Path file = Files.writeString(folder.resolve(name), text.replace('~', '\n') + "\n");
    assertThat(remedied(file, remedy)).containsExactly(rows.split("~", -1));
  }

  @Test
  void aRemedyWorksBesideTheOptionsThatCalledForIt() throws Exception {
    Path shares = Files.writeString(folder.resolve("a.csv"), "x,n\n37%,1\n");
    assertThat(remedied(shares, "--percent fraction", "--type", "x=DOUBLE"))
        .containsExactly("0.37|1");
    Path clash = Files.writeString(folder.resolve("a.jsonl"), "{\"a\":{\"b\":1},\"a_b\":2}");
    assertThat(remedied(clash, "--type \"a=JSON\"", "--flatten")).containsExactly("{\"b\":1}|2");
    String keys =
        IntStream.range(0, 1_001).mapToObj(i -> "\"k" + i + "\":1").collect(joining(",", "{", "}"));
    Path many = Files.writeString(folder.resolve("b.jsonl"), "{\"m\":" + keys + "}");
    assertThat(remedied(many, "--type \"m=JSON\"", "--flatten")).containsExactly(keys);
  }

  @Test
  void theEncodingThatShowsTheRightTextReadsIt() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("a.csv"), "id;name\n1;Příjem\n", Charset.forName("windows-1250"));
    Matcher sample =
        Pattern.compile("\"Příjem\" in ([\\w-]+)").matcher(load(file, List.of()).err());
    assertThat(sample.find()).isTrue();
    load(file, List.of("--encoding", sample.group(1))).succeeded();
    assertThat(DuckDbRows.of(target(), "FROM t")).containsExactly("1|Příjem");
  }

  private Path target() {
    return folder.resolve("db.duckdb");
  }

  private Outcome load(Path file, List<String> options) {
    return Outcome.of(
        Stream.concat(Stream.of("load", file, "--to", target(), "--table", "t"), options.stream())
            .toArray());
  }

  private List<String> remedied(Path file, String expected, String... given) throws Exception {
    Files.deleteIfExists(target());
    String message = load(file, List.of(given)).err();
    Matcher remedy = REMEDY.matcher(message.substring(message.indexOf("; ")));
    assertThat(remedy.find()).as(message).isTrue();
    assertThat(remedy.group()).as(message).isEqualTo(expected);

    String pasted = expected.equals("--rejects") ? "--rejects \"$0/bad.jsonl\"" : remedy.group();
    Process shell =
        new ProcessBuilder("sh", "-c", "printf '%s\\n' " + pasted, folder.toString()).start();
    List<String> options = new ArrayList<>(List.of(given));
    options.addAll(new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toList());
    Files.deleteIfExists(target());
    Outcome outcome = load(file, options);
    assertThat(outcome.err()).doesNotContain("waybill: ");
    return DuckDbRows.of(target(), "SELECT COLUMNS(*)::VARCHAR FROM t");
  }
}
