package dev.waybill.rest;

import static dev.waybill.rest.Api.records;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.options.RestOptions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which replies are all of an API's records, and which may not be. */
class PagingRulesTest extends RestTestBase {
  private void serveThreeRecordsWith(String members) {
    api.serve(call -> call.ok("{'data':" + records(0, 3) + "," + members + "}"));
  }

  /** Twelve records, three to a page. */
  private static String page(int number) {
    return records(Math.min(12, 3 * number - 3), Math.min(12, 3 * number));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'recordsTotal':12",
        "'totalRecordCount':12",
        "'total_number_of_records':12",
        "'row_count':12",
        "'meta':{'result_count':12}",
        "'hits':12",
        "'matches':12",
        "'numFound':12",
        "'nbHits':12",
        "'totalSize':12",
        "'@odata.count':12",
        "'number_of_pages':4",
        "'Count':3,'LastEvaluatedKey':{'id':{'N':'1'}}",
        "'total':3,'LastEvaluatedKey':'abc'",
        "'LastEvaluatedKey':'2031-01-01T00:00:00Z'",
        "'truncated':false,'bookmark':'g1AAAA'",
        "'exceededTransferLimit':true",
        "'pagingState':'0004abcd'",
        "'paging':{'cursors':{'end_cursor':'a b'}}",
        "'search_after':[7,'a']",
        "'remaining':9",
        "'limit':3",
        "'limit':3,'result_count':3",
        "'has_more':false,'total':12",
        "'has_more':false,'resultsTruncated':true"
      })
  void aLonePageWithASignOfMoreIsRefused(String members) {
    serveThreeRecordsWith(members);

    assertRefused(load("/items", options()), ErrorCode.INVALID_OPTION, "--single-page");
  }

  // Any one member that is taken for a sign refuses the page, so a row holds several.
  @ParameterizedTest
  @ValueSource(
      strings = {
        "'_links':{'self':{'href':'/items'}},'odata.metadata':'/$metadata#x','href':'/items','metadata':{'url':'/items'},'range':'Sheet1!A1:B3'",
        "'isSuccess':true,'succeeded':true,'livemode':true,'base':'USD','last_update':1700000000,'limit':100,'account':'acme','count':3",
        "'total_amount':950,'total_price':40,'totalValue':70,'row_total':15,'discount':20,'number':7,'row_number':9",
        "'pagination':{'page':1},'cursor':{'self':'a','next':null},'next':{'href':null},'next_offset':-1,'rate_limit':{'remaining':9},'nextSyncToken':'x'",
        "'has_more':false,'cursor':'a','next_cursor':'b','bookmark':'c','last_id':'d'",
        "'pageInfo':{'hasNextPage':false,'endCursor':'a'}",
        "'total':3,'limit':3"
      })
  void whatOnlyDescribesAReplyIsNoSign(String members) {
    serveThreeRecordsWith(members);

    load("/items", options()).run();
    assertThat(ids()).isEqualTo("0 1 2");
  }

  @ParameterizedTest
  @CsvSource({
    "header, 2, 2",
    "link, 2, 2",
    "link, 1, 1",
    "token, 2, 3",
    "number, 2, 3",
    "number, 4, 4",
    "offset, 2, 3",
    "offset, 1, 1"
  })
  void aPageWithoutItsArrayIsRefusedIfALaterOneHasIt(String way, int firstGap, int lastGap) {
    api.serve(
        call -> {
          int page = call.count("page", 1) + call.count("o", 0) / 3;
          String data = page >= firstGap && page <= lastGap ? "null" : page(page);
          String next = page < 4 ? "?page=" + (page + 1) : "";
          if (way.equals("header") && page < 4) {
            call.with("Link", "<" + next + ">; rel=next");
          }
          call.ok(
              "{'data':%s,'next':'%s','t':%d}"
                  .formatted(data, next, page + 1)
                  .replaceFirst(way.equals("link") ? "^" : ",'next':'.*?'", ""));
        });
    RestOptions.Builder paging =
        switch (way) {
          case "token" -> options().pageToken("page", "t");
          case "number" -> options().pageNumber("page");
          case "offset" -> options().pageOffset("o");
          default -> options();
        };

    assertRefused(
        load("/items?page=1", paging.records("data")),
        ErrorCode.MALFORMED_INPUT,
        "page " + firstGap + ": the reply has no array");
  }

  @Test
  void anApiThatLeavesOutWhatIsEmptyEndsItsTokensSo() {
    List<String> pages =
        List.of("{'items':[{'id':1}],'t':1}", "{'t':2}", "{'items':[{'id':2}],'t':3}", "{}");
    api.serve(call -> call.ok(pages.get(call.count("t", 0))));

    load("/items?t=2", options().pageToken("t", "t")).run();
    assertThat(ids()).isEqualTo("2");
    assertRefused(
        load("/items", options().pageToken("t", "t")),
        ErrorCode.MALFORMED_INPUT,
        "--allow-early-end");
    load("/items", options().pageToken("t", "t").allowEarlyEnd(true)).run();
    assertThat(ids()).isEqualTo("1 2");
  }

  @Test
  void nullForEveryPagePastTheEndIsTheEnd() {
    api.serve(call -> call.ok("{'data':%s}".formatted(call.number() == 1 ? page(1) : "null")));

    load("/items", options().pageOffset("o")).run();
    assertThat(ids()).isEqualTo("0 1 2");
    assertThat(api.calls).hasSize(12);
  }

  /** Two pages that are linked, of an API that counts twelve records. */
  private void serveSixOfTwelve() {
    api.serve(
        call ->
            call.ok(
                "{'@odata.count':12,'value':%s%s}"
                    .formatted(
                        page(call.number()),
                        call.number() == 1 ? ",'@odata.nextLink':'?on=1'" : "")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"page=3", "offset=6", "$skip=6", "%24top=6", "cursor=abc"})
  void aUrlMayAskForAPartOfWhatIsCounted(String query) {
    serveSixOfTwelve();

    load("/items?" + query, options()).run();
    assertThat(ids()).isEqualTo("0 1 2 3 4 5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"page=1", "offset=0", "$skip=3", "$top=9", "limit=6", "from=2031-01-01"})
  void lessThanTheUrlAsksForIsRefused(String query) {
    serveSixOfTwelve();

    assertRefused(load("/items?" + query, options()), ErrorCode.COUNT_MISMATCH, "12 records");
  }

  private void serveOnePageThen(String empty, Api.Handler beyond) {
    api.serve(
        call -> {
          if (call.number() > 2) {
            beyond.answer(call);
          } else {
            call.ok("{'data':%s}".formatted(call.number() == 1 ? page(1) : empty));
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"[], 403", "[], 409", "[], 429", "null, 403"})
  void aPagePastAnEmptyOneMayBeTurnedDown(String empty, int status) {
    serveOnePageThen(empty, call -> call.send(status, "{'message':'page out of range'}"));

    load("/items?page=1", options().pageNumber("page")).run();
    assertThat(ids()).isEqualTo("0 1 2");
  }

  @ParameterizedTest
  @CsvSource({"[], 403, 0", "[], 500, ''", "null, 429, ''"})
  void aBusyServerConfirmsNoEnd(String empty, int status, String retryAfter) {
    serveOnePageThen(empty, call -> call.with("Retry-After", retryAfter).send(status, ""));

    assertRefused(
        load("/items?page=1", options().pageNumber("page").retries(0)),
        ErrorCode.SOURCE_FAILED,
        "page 3");
  }
}
