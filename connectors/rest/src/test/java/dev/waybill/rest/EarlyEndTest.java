package dev.waybill.rest;

import static dev.waybill.rest.Api.records;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.options.RestOptions;
import dev.waybill.testkit.WaitLog;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Paging that seems to end before the API's records do. */
class EarlyEndTest extends RestTestBase {
  private void servePages(String parameter, int step, String... pages) {
    api.serve(
        call -> {
          int page = call.count(parameter, 0) / step;
          call.send(page < pages.length ? 200 : 404, page < pages.length ? pages[page] : "");
        });
  }

  private static String data(int from, int to) {
    return "{'data':" + records(from, to) + "}";
  }

  @Test
  void fewerRecordsThanTheApiCountsReplaceNothing() {
    api.serve(call -> call.ok(data(0, 12)));
    load("/items", options()).run();

    for (String count : List.of("'total':12", "'hits':{'total':{'value':12}}", "'total_pages':4")) {
      api.serve(
          call ->
              call.ok(
                  "{%s,'next':null,'data':%s}"
                      .formatted(count, records(Math.min(3, 3 * call.count("p", 0)), 3))));
      for (RestOptions.Builder paging :
          List.of(
              options().pageOffset("p"), options().pageNumber("p"), options().nextUrl("next"))) {
        assertRefused(
            load("/items?p=0", paging), ErrorCode.COUNT_MISMATCH, "counts", "--allow-early-end");
      }
    }
    assertThat(ids().split(" ")).hasSize(12);

    assertThat(
            load("/items", options().pageOffset("p").allowEarlyEnd(true))
                .run()
                .tables()
                .get(0)
                .notices())
        .contains("the API counts 4 pages, but its pages ended after 1 page");
    assertThat(ids()).isEqualTo("0 1 2");
  }

  @Test
  void aRemovalThatShiftsTheOffsetsIsRefused() {
    // Record 0 goes after the first page, so record 2 is on none.
    servePages(
        "o",
        2,
        "{'total':5,'data':" + records(0, 2) + "}",
        "{'total':4,'data':" + records(3, 5) + "}",
        "{'total':4,'data':[]}");

    assertRefused(load("/items", options().pageOffset("o")), ErrorCode.COUNT_MISMATCH, "removed");
  }

  @Test
  void recordsThatTheUrlPassesOverAreNotMissed() {
    api.serve(
        call -> {
          int from = Math.min(5, call.count("o", 0) + 2 * call.count("p", 0));
          call.ok("{'total':5,'data':%s}".formatted(records(from, Math.min(from + 2, 5))));
        });

    load("/items?o=1", options().pageOffset("o")).run();
    assertThat(ids()).isEqualTo("1 2 3 4");
    load("/items?p=2", options().pageNumber("p")).run();
    assertThat(ids()).isEqualTo("4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'data':null}", "{}"})
  void aPageWithoutItsArrayIsTheEndOnlyIfNoneFollows(String gap) {
    servePages("p", 1, data(0, 2), gap, data(4, 6));
    assertRefused(
        load("/items?p=0", options().pageNumber("p")), ErrorCode.MALFORMED_INPUT, "page 2");
    servePages("o", 2, data(0, 2), gap, data(4, 6));
    assertRefused(load("/items", options().pageOffset("o")), ErrorCode.MALFORMED_INPUT, "page 2");

    servePages("o", 2, data(0, 2), gap, gap);
    load("/items", options().pageOffset("o")).run();
    assertThat(ids()).isEqualTo("0 1");
    servePages("p", 1, data(0, 3), gap);
    load("/items?p=0", options().pageNumber("p")).run();
    assertThat(ids()).isEqualTo("0 1 2");
  }

  @Test
  void anEmptyNumberedPageIsPassedOver() {
    servePages("p", 1, data(0, 2), data(0, 0), data(4, 6), data(0, 0));

    load("/items?p=0", options().pageNumber("p")).run();
    assertThat(ids()).isEqualTo("0 1 4 5");
  }

  @Test
  void aLinkThatLeadsToNullMustSayThatItIsTheEnd() {
    String first = "{'data':[{'id':1}],'next':'?p=1','more':true}";
    servePages("p", 1, first, "{'data':null}");
    assertRefused(load("/items", options()), ErrorCode.MALFORMED_INPUT, "--allow-early-end");
    assertRefused(load("/items", options().morePages("more")), ErrorCode.MALFORMED_INPUT, "page 2");
    load("/items", options().allowEarlyEnd(true)).run();

    servePages("p", 1, first, "{'data':null,'next':null}");
    load("/items", options()).run();
    assertThat(ids()).isEqualTo("1");
  }

  @Test
  void aLastPageThatIsNotDoneIsRefused() {
    servePages("p", 1, "{'data':[{'id':1}],'next':'?p=1'}", "{'data':[{'id':2}],'done':false}");
    assertRefused(load("/items", options()), ErrorCode.SOURCE_FAILED, "page 2", "done");

    api.serve(
        call ->
            call.ok("{'data':%s,'c':'same','has_more':true}".formatted(records(call.number(), 2))));
    assertRefused(
        load("/items", options().pageToken("c", "c")), ErrorCode.SOURCE_FAILED, "has_more");
  }

  @Test
  void aRepeatedKeyHidesNoLink() {
    api.serve(call -> call.ok("{'data':[{'id':1}],'paging':{'n':1,'n':1,'next':'?p=1'}}"));

    assertRefused(load("/items", options()), ErrorCode.MALFORMED_INPUT, "stands twice");
    load("/items", options().singlePage(true)).run();
  }

  @Test
  void aWaitIsToldWithItsReason() {
    api.serve(
        call -> call.with("Retry-After", "1.5").send(call.number() == 1 ? 429 : 200, data(0, 1)));
    try (WaitLog log = new WaitLog(2)) {
      load("/items", options()).run();

      assertThat(log.lines()).anyMatch(line -> line.matches("waiting for rest:.*page 1.*429.*"));
    }
  }
}
