package dev.waybill.files.format.json;

import static dev.waybill.files.format.Sandbox.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.files.format.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WrappedRecordsTest {
  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
  }

  /** Takes apostrophes for quotes, and tildes for line breaks. */
  private String file(String name, String text) {
    return box.file(name, text.replace('\'', '"').replace('~', '\n'));
  }

  private Load load(String text) {
    return box.load(file("a.json", text));
  }

  private static Load at(String path, Load load) {
    return load.fileOptions(options -> options.records(path));
  }

  @Test
  void anObjectThatWrapsOneArrayIsItsRecords() {
    for (String text :
        List.of(
            "{'orders':[{'a':1}]}",
            "{'meta':{'links':[{'to':'x'}],'s':'\\\\\\'}]'},'data':[{'a':1}],'included':[{'b':1}]}",
            "\uFEFF{~'name':'Orders',~'response':{'docs':[~{'a':1}~],'n':1e3}~}~",
            "{'a.b':[{'a':1}],'tags':['x']}")) {
      run(load(text));
    }
    assertThat(box.rows()).containsExactly("1", "1", "1", "1");
    assertThat(run(load("{'count':0,'orders':[]}")).rowsLoaded()).isZero();
    assertThat(box.refusal(load("{'message':'busy','orders':null}"))).contains("message");
  }

  @Test
  void featuresOnALineEachKeepTheirLines() {
    String features = "{'id':1,'note':'a feature, long enough to fill the head'},~".repeat(3_000);
    String text = "{'type':'FeatureCollection',~'features':[" + features + "{'id':'x'}]}";
    TableReport report = run(load(text).type("id", "INTEGER").rejects(box.rejectsFile()));
    assertThat(report.rowsLoaded()).isEqualTo(3_000);
    assertThat(report.notices()).anyMatch(notice -> notice.contains("such as \"type\""));
    assertThat(box.rejects("line, raw")).containsExactly("3002|{\"id\":\"x\"}");

    box.query("DROP TABLE t");
    run(at(".", load(text.replace(",~'features", ",'features"))).select("len(features)"));
    assertThat(box.rows()).containsExactly("3001");
  }

  @Test
  void aRecordWithAListStaysOneRow() {
    String order = "{'customer':'Ann','lines':[{'a':1},{'a':2}]}";
    for (Load load :
        List.of(
            load("{'id':7,'items':[{'a':1},{'a':2}]}").table("identified"),
            box.load(file("b.jsonl", order)).table("lines"),
            box.load(file("c.json", order), file("d.json", order))
                .where("false")
                .allowEmpty()
                .table("several"))) {
      run(load);
    }
    assertThat(box.query("SELECT len(items), len(lines) FROM identified, lines"))
        .containsExactly("2|2");
    assertThat(box.query("SELECT column_name FROM (DESCRIBE several)"))
        .containsExactly("customer", "lines");
  }

  @Test
  void anAccountIsNoCount() {
    String statement = "{'account':'A','lines':[{'a':1}]}";
    run(box.load(file("a.json", statement), file("b.json", statement)));
    assertThat(box.rows()).containsExactly("A|[{'a': 1}]", "A|[{'a': 1}]");

    box.query("DROP TABLE t");
    String page = "{'count':1,'row_count':1,'lineCount':1,'lines':[{'a':1}]}";
    run(box.load(file("a.json", page), file("b.json", page)));
    assertThat(box.rows()).containsExactly("1", "1");
  }

  @Test
  void whatTheFirstReleaseDocumentedStillWorks() {
    String reply = "{'data':[{'a':1},{'a':2}],'next':null}";
    run(load(reply).select("unnest(data, max_depth := 2)"));
    run(
        Load.query("SELECT unnest(data).a AS a FROM '" + file("q.json", reply) + "'")
            .to(box.folder().resolve("test.duckdb"))
            .table("t")
            .mode(Mode.APPEND));
    assertThat(box.rows()).containsExactly("1", "2", "1", "2");

    box.query("DROP TABLE t; CREATE TABLE t(data STRUCT(a BIGINT)[], next VARCHAR)");
    run(load(reply));
    assertThat(box.rows()).containsExactly("[{'a': 1}, {'a': 2}]|NULL");
  }

  @Test
  void aGuessNeverTakesOrLeavesAnArrayThatItDidNotWeigh() {
    String users = file("a.json", "{'users':[{'id':1}]}");
    run(box.load(file("0.json", "{'users':null}"), users));
    assertThat(box.refusal(box.load(users, file("b.json", "{'users':[],~'deleted':[{'id':1}]}"))))
        .contains("b.json line 2", "\"deleted\" stands beside", "--records \"users\"");
    for (String none : List.of("[]", "null")) {
      Load load = load("{'users':" + none + ",'deleted':[{'id':1}]}");
      assertThat(box.refusal(load)).contains("several places", "\"users\"");
      run(at("users", load));
    }
    assertThat(box.refusal(at("p.*.r", load("{'p':[{'r':[{'id':2}]},~{'R':[{'id':3}]}]}"))))
        .contains("line 2", "but has \"R\"");
    assertThat(box.rows()).containsExactly("1");
  }

  @Test
  void aTableWithColumnsForSuchKeysGetsOneRow() {
    box.query("CREATE TABLE t(\"2020\" BIGINT, \"2021\" BIGINT)");
    run(load("{'2019':0,'2020':1,'2021':2}").evolve());
    assertThat(box.rows()).containsExactly("1|2|0");
  }

  @Test
  void aPathChoosesInEachDocument() {
    run(at("x.y", load("{'x':{'y':[{'a':1}],'z':[{'a':0}]}}~{'x':null}~{'x':{'y':{'a':2}}}")));
    run(at("[1]", load("[{'page':1},[{'a':3}]]")));
    run(
        at(
                "/p~1q/*/r",
                box.load(
                    box.file(
                        "b.json",
                        "title\n{\"p/q\":[{\"r\":[{\"a\":4}]},{\"\\u0072\":[{\"a\":5}]}]}")))
            .fileOptions(options -> options.skip(1)));
    assertThat(box.rows()).containsExactly("1", "2", "3", "4", "5");
  }

  @Test
  void aDocumentThatLacksItsRecordsOrItsEndIsRefused() {
    assertThat(
            box.refusal(
                box.load(
                    file("a.json", "{'data':[{'a':1}]}"), file("b.json", "{~'error':'busy'}"))))
        .contains("b.json line 2", "no records at \"data\"");
    assertThat(box.refusal(at("data", load("{'data':5}")))).contains("no records");
    for (String cut :
        List.of("{'data':[{'a':1}", "{'data':[{'a':1}]", "{'data':[{'a':1}],'n':'x", "{'da")) {
      assertThat(box.refusal(at("data", load(cut)))).contains("cut short");
    }
  }

  @Test
  void keysThatAreDataMakeRowsOrJson() {
    run(load("{'2024-01-01':'a','2024-05-01':'b','2024-12-25':null,'2024-12-26':{ }}"));
    run(load("{'2025-01-01':'d'}"));
    assertThat(box.columns()).containsExactly("_key DATE", "value VARCHAR");
    assertThat(box.rows()).hasSize(5).endsWith("2025-01-01|d");

    box.query("DROP TABLE t");
    String members = members(650, members(15, "1"));
    run(load(members).memory(128 << 20));
    assertThat(box.query("SELECT count(*), sum(k14) FROM t")).containsExactly("650|650");

    box.query("DROP TABLE t");
    run(load("[{'id':1,'m':" + members + "}]").memory(128 << 20));
    assertThat(box.columns()).containsExactly("id BIGINT", "m JSON");

    box.query("DROP TABLE t");
    run(load("[" + members(150, members(15, "1")) + "]"));
    assertThat(box.columns()).hasSize(150).allMatch(column -> column.endsWith("JSON"));

    box.query("DROP TABLE t");
    run(
        load(IntStream.range(0, 5_000).mapToObj(i -> "{'k" + i + "':1}~").collect(joining()))
            .memory(128 << 20));
    run(load("{'late':1.10}~{'later':2}"));
    assertThat(box.columns()).containsExactly("record JSON");
    assertThat(box.rows()).hasSize(5_002).endsWith("{\"late\":1.10}", "{\"later\":2}");
  }

  private static String members(int count, String value) {
    return IntStream.range(0, count)
        .mapToObj(i -> "'k" + i + "':" + value)
        .collect(joining(",", "{", "}"));
  }

  @Test
  void marksAmongNumbersAreNullAndANulInAKeyIsReplaced() {
    run(load("[{'x':'NA','s':'NA','m':'NA','a\\u0000b':1},{'x':1.5,'s':'DE','m':[1]}]"));
    assertThat(box.columns())
        .containsExactly("x DECIMAL(18,4)", "s VARCHAR", "m JSON", "a_b BIGINT");
    assertThat(box.rows()).containsExactly("NULL|NA|\"NA\"|1", "1.5000|DE|[1]|NULL");
  }
}
