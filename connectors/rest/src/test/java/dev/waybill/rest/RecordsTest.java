package dev.waybill.rest;

import static dev.waybill.rest.Api.records;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Absent;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class RecordsTest extends RestTestBase {
  private static final int PAGES = 50;
  private static final int PER_PAGE = 100;

  /** More text than a sample takes in, with a last page that does not fit it. */
  private void serveLongList(Api.Handler lastPage) {
    api.serve(
        call -> {
          if (call.number() == PAGES) {
            lastPage.answer(call);
          } else {
            int first = PER_PAGE * (call.number() - 1);
            call.with("Link", "<?p=" + call.number() + ">; rel=next")
                .ok(
                    records(first, first + PER_PAGE)
                        .replace("}", ",'n':1,'text':'" + "x".repeat(1000) + "'}"));
          }
        });
  }

  @Test
  void recordsAreTypedAsInAFile() throws IOException {
    String records =
        """
        [{"id": 1, "price": 12345678901234567890.123456789, "at": "2021-02-03T04:05:06+01:00", "zip": "007",
          "tags": ["a\\"]"], "who": {"name": "Zoë", "Name": "twin"}, "any": 3},
         {"id": 9007199254740993, "price": 1e2, "at": null, "tags": [], "any": "3", "late": true}]""";
    api.serve(call -> call.send(200, ("{\"data\": " + records + "}").getBytes(UTF_8)));
    load("/items", options()).run();
    Load.from(Files.writeString(folder.resolve("file.json"), records)).to(copy().location()).run();
    String dump = "SELECT typeof(t) || t::VARCHAR FROM %s t";
    assertThat(copy().query(dump.formatted("items")))
        .isEqualTo(copy().query(dump.formatted("file")));
    assertThat(copy().query("SELECT price FROM items"))
        .containsExactly("12345678901234567890.123456789000", "100.000000000000");
  }

  @Test
  void aMergeKeepsWhatARecordLacks() {
    api.serve(
        call ->
            call.ok("[{'id':1,'name':'ann','email':'a@x'},{'id':2,'name':'bob','email':'b@x'}]"));
    load("/items", options()).run();
    api.serve(call -> call.ok("[{'id':1,'name':'anne'},{'id':2,'email':null}]"));
    String rows = "SELECT concat_ws(' ', id, name, email) FROM items ORDER BY id";

    load("/items", options()).mode(Mode.MERGE).key("id").run();
    assertThat(copy().query(rows)).containsExactly("1 anne a@x", "2 bob");

    load("/items", options()).mode(Mode.MERGE).key("id").absent(Absent.NULL).run();
    assertThat(copy().query(rows)).containsExactly("1 anne", "2");
  }

  @Test
  void aMisledSampleFetchesNoPageAgain() {
    serveLongList(call -> call.ok("[{'id':-1,'n':0.5,'late':'here'}]"));
    load("/items", options()).run();
    assertThat(api.calls).hasSize(PAGES);
    assertThat(
            copy()
                .query(
                    "SELECT concat_ws(' ', count(*), count(DISTINCT id), sum(n), max(late)) FROM items"))
        .containsExactly("4901 4901 4900.5000 here");
  }

  @Test
  void aPageThatFailsHalfWayPublishesNothing() {
    api.serve(call -> call.ok(records(7, 8)));
    load("/items", options()).run();
    serveLongList(call -> call.send(500, ""));
    assertRefused(
        load("/items", options().retries(0)).evolve().mode(Mode.APPEND),
        ErrorCode.SOURCE_FAILED,
        "page 50",
        "500");
    assertThat(ids()).isEqualTo("7");
  }

  @Test
  void theSpoolKeepsToTheScratchBudget() {
    serveLongList(call -> call.ok("[]"));
    assertRefused(
        load("/items", options()).tempLimit(1 << 20),
        ErrorCode.LIMIT_EXCEEDED,
        "API's records",
        "--temp-limit");
  }

  @Test
  void aBadRecordIsNamedOrSetAside() throws IOException {
    api.serve(
        call ->
            call.ok(
                call.number() % 2 == 1
                    ? "[{'id':1},{'id':'two'},{'id':3,'id':4},{'id':5}]"
                    : "[]"));
    assertRefused(
        load("/items", options().pageOffset("o")).type("id", "INTEGER"),
        ErrorCode.VALUE_REFUSED,
        "/items record 2",
        "two");
    Path rejects = folder.resolve("bad.jsonl");
    TableReport table =
        load("/items", options().pageOffset("o"))
            .type("id", "INTEGER")
            .rejects(rejects)
            .run()
            .tables()
            .get(0);
    assertThat(List.of(table.rowsRead(), table.rowsRejected())).containsExactly(4L, 2L);
    assertThat(ids()).isEqualTo("1 5");
    assertThat(Files.readString(rejects)).contains("stands twice");
  }

  @Test
  void recordsInAnUnusualPlaceMustBeNamed() {
    api.serve(call -> call.ok("{'id':1,'lines':" + records(5, 7) + "}"));
    assertRefused(load("/items", options()), ErrorCode.INVALID_OPTION, "\"lines\"", "--records");
    assertRefused(
        load("/items", options().records("line")),
        ErrorCode.SOURCE_FAILED,
        "\"lines\"",
        "--records");
    load("/items", options().records(".")).run();
    assertThat(ids()).isEqualTo("1");
    load("/items", options().records("lines")).where("id > 5").run();
    assertThat(ids()).isEqualTo("6");
  }

  @Test
  void noRecordsMakeNoTableAndEmptyNoneUnasked() {
    api.serve(call -> call.send(204, ""));
    assertRefused(load("/items", options()), ErrorCode.NO_ROWS, "columns are unknown");
    api.serve(call -> call.ok(call.number() == 1 ? records(0, 1) : "[]"));
    load("/items", options()).run();
    assertRefused(load("/items", options()), ErrorCode.NO_ROWS, "--allow-empty");
    load("/items", options()).mode(Mode.APPEND).run();
    assertThat(ids()).isEqualTo("0");
  }

  @Test
  void theCursorIsSentAsAParameter() {
    String first = "{'id':1,'at':'2021-02-03T05:05:06.75+01:00'}";
    Function<String, Load> load =
        path ->
            load(path, options().cursorParameter("since"))
                .mode(Mode.APPEND)
                .select("id + 0 AS id, \"at\"")
                .cursor("at");
    api.serve(call -> call.ok("[" + first + "]"));
    load.apply("/items?since=2020-01-01&key=old").run();
    assertThat(api.queries()).containsExactly("since=2020-01-01&key=old");

    api.serve(call -> call.ok("[" + first + ",{'id':2,'at':'2021-02-04T00:00:00Z'}]"));
    load.apply("/items?since=2020-01-01&key=new").run();
    assertThat(api.queries()).containsExactly("key=new&since=2021-02-03T03%3A05%3A06Z");

    api.serve(call -> call.ok("[]"));
    assertThat(load.apply("/items?since=2020-01-01&key=new").run().tables().get(0).rowsLoaded())
        .isZero();
    assertThat(ids()).isEqualTo("1 2");
    assertRefused(load.apply("/items?state=closed"), ErrorCode.INVALID_OPTION, "--cursor-name");
  }

  @Test
  void filtersThatAreNamedAlmostLikeSecretsHaveCursorsOfTheirOwn() {
    api.serve(call -> call.ok(records(9 - call.number(), 10 - call.number())));
    for (String query :
        List.of("", "?assignee=ann", "?author=ann", "?project_key=A", "?access_token=x")) {
      load("/items" + query, options()).mode(Mode.MERGE).key("id").cursor("id").lookback("0").run();
    }
    assertThat(ids()).isEqualTo("8 7 6 5");
  }

  @Test
  void aCursorOfTextIsSentAsItIs() {
    api.serve(call -> call.ok("[{'id':'evt_" + call.number() + "'}]"));
    for (int run = 0; run < 2; run++) {
      load("/items", options().cursorParameter("after"))
          .mode(Mode.MERGE)
          .key("id")
          .cursor("id")
          .run();
    }
    assertThat(api.queries()).containsExactly("", "after=evt_1");
    assertThat(ids()).isEqualTo("evt_1 evt_2");
  }
}
