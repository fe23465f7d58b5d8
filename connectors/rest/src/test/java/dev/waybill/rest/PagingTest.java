package dev.waybill.rest;

import static dev.waybill.rest.Api.records;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.RestOptions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PagingTest extends RestTestBase {
  @Test
  void linkHeadersAreFollowedThroughAnEmptyPage() {
    api.serve(
        call -> {
          switch (call.number()) {
            case 1 ->
                call.with("link", "<?p=2&ids=1,2>; title=\"a, <b>; rel=next\"; rel=\"next last\"")
                    .with("link", "<x>; rel=prev")
                    .ok(records(0, 2));
            case 2 -> call.with("Link", "</v1/first>; rel=first, <more?p=3>; REL=next").ok("[]");
            default -> call.with("Link", "<?p=2>; rel=\"prev\"").ok(records(2, 3));
          }
        });
    TableReport table = load("/v1/items.json", options()).run().tables().get(0);
    assertThat(ids()).isEqualTo("0 1 2");
    assertThat(api.calls.stream().map(call -> call.exchange().getRequestURI().toString()))
        .containsExactly("/v1/items.json", "/v1/items.json?p=2&ids=1,2", "/v1/more?p=3");
    assertThat(table.rowsRead()).isEqualTo(3);
    assertThat(table.decisions()).contains("pages follow the Link header");
  }

  @Test
  void aNextUrlEndsAsNullOrMissingOrEmpty() {
    for (String end :
        List.of(",'paging':{'go':null}", ",'paging':null", "", ",'paging':{'go':''}")) {
      api.serve(
          call ->
              call.ok(
                  call.number() == 1
                      ? "{'a':{'b':" + records(0, 2) + "},'paging':{'go':'\\/items?p=2'}}"
                      : "{'a':{'b':" + records(2, 3) + "}" + end + "}"));
      load("/items", options().records("/a/b").nextUrl("paging.go")).run();
      assertThat(ids()).isEqualTo("0 1 2");
    }
  }

  @Test
  void usualRecordsAndLinksNeedNoOption() {
    for (String link :
        List.of(
            "'@odata.nextLink':'%s'", "'_links':{'next':{'href':'%s'}}", "'count':3,'next':'%s'")) {
      api.serve(
          call ->
              call.ok(
                  call.number() == 1
                      ? "{"
                          + link.replace("%s", api.url("/items?p=2"))
                          + ",'value':"
                          + records(0, 2)
                          + "}"
                      : "{'value':" + records(2, 3) + "}"));
      assertThat(load("/items", options()).run().tables().get(0).decisions())
          .contains("the records are at \"value\"");
      assertThat(ids()).isEqualTo("0 1 2");
    }
  }

  @Test
  void aTokenKeepsItsCharactersAndItsDigits() {
    List<String> tokens = List.of("'a+b/c= &é'", "12345678901234567890123", "null");
    api.serve(
        call ->
            call.ok(
                "{'data':%s,'meta':{'c':%s}}"
                    .formatted(
                        records(call.number(), call.number() + 1), tokens.get(call.number() - 1))));
    load("/items?q=a%20b", options().pageToken("after", "meta.c")).run();
    assertThat(ids()).isEqualTo("1 2 3");
    assertThat(api.queries())
        .containsExactly(
            "q=a%20b",
            "q=a%20b&after=a%2Bb%2Fc%3D%20%26%C3%A9", "q=a%20b&after=12345678901234567890123");
  }

  @Test
  void aTokenMayBeTheLastRecordsIdAndAFlagMayEndThePages() {
    api.serve(
        call -> {
          int from = call.count("after", -1) + 1;
          call.ok("{'data':%s,'has_more':%s}".formatted(records(from, from + 2), from < 2));
        });
    load("/items", options().pageToken("after", "data[-1].id").morePages("has_more")).run();
    assertThat(ids()).isEqualTo("0 1 2 3");
    assertThat(api.calls).hasSize(2);
  }

  @Test
  void offsetsCountWhatCameFromAServerThatCapsItsPages() {
    api.serve(
        call -> call.ok(records(call.count("skip", 0), Math.min(5, call.count("skip", 0) + 2))));
    load("/items?limit=100", options().pageOffset("skip")).run();
    assertThat(ids()).isEqualTo("0 1 2 3 4");
    assertThat(api.queries())
        .containsExactly("limit=100", "limit=100&skip=2", "limit=100&skip=4", "limit=100&skip=5");
  }

  @Test
  void pageNumbersStartWhereTheUrlSaysAndOutlastAShortPage() {
    List<String> pages = List.of(records(0, 2), records(2, 3), records(3, 5));
    api.serve(
        call ->
            call.ok(
                call.count("page", -1) < 3
                    ? "{'kind':'list','items':" + pages.get(call.count("page", -1)) + "}"
                    : "{'kind':'list'}"));
    load("/items?page=0", options().pageNumber("page")).run();
    assertThat(ids()).isEqualTo("0 1 2 3 4");
    assertRefused(
        load("/items", options().pageNumber("page")), ErrorCode.INVALID_OPTION, "add page=1");
  }

  @Test
  void aFirstPageIsNeverTakenForAll() {
    for (String sign :
        List.of(
            "'has_more':true",
            "'meta':{'next_cursor':'abc'}",
            "'total':9",
            "'total_pages':2",
            "'nextPageToken':'/9j'")) {
      api.serve(call -> call.ok("{'data':" + records(0, 2) + "," + sign + "}"));
      assertRefused(
          load("/items", options()),
          ErrorCode.INVALID_OPTION,
          "more pages may follow",
          "--single-page");
    }
    assertRefused(
        load("/items", options().pageToken("t", "nextToken")),
        ErrorCode.INVALID_OPTION,
        "nextPageToken",
        "correct the path");
    assertRefused(
        load("/items", options().pageToken("t", "nextPageToken").morePages("more")),
        ErrorCode.INVALID_OPTION,
        "--more-pages");
    load("/items", options().singlePage(true)).run();
    api.serve(
        call ->
            call.ok(
                "{'data':"
                    + records(0, 3)
                    + ",'total':3,'offset':0,'next':null,'has_more':false,'nextSyncToken':'x'}"));
    assertThat(load("/items", options()).run().tables().get(0).decisions())
        .anySatisfy(decision -> assertThat(decision).startsWith("read one page"));
    assertThat(ids()).isEqualTo("0 1 2");
  }

  @Test
  void aHeaderMayShowThatAFirstPageIsNotAll() {
    Map.of(
            "X-Total-Count",
            "9",
            "X-WP-TotalPages",
            "2",
            "X-Next-Page",
            "2",
            "Content-Range",
            "0-1/9",
            "x-ms-continuation",
            "abc")
        .forEach(
            (header, value) -> {
              api.serve(call -> call.with(header, value).ok(records(0, 2)));
              assertRefused(
                  load("/items", options()),
                  ErrorCode.INVALID_OPTION,
                  "the header",
                  "--single-page");
            });
    api.serve(
        call ->
            call.with("X-Total-Count", "2")
                .with("X-Next-Page", "")
                .with("Content-Range", "0-1/*")
                .ok(records(0, 2)));
    assertThat(load("/items", options()).run().tables().get(0).notices()).isEmpty();
  }

  @Test
  void aListOfLinksIsFollowed() {
    api.serve(
        call ->
            call.ok(
                "{'items':%s,'links':[{'rel':'self','href':'?'},{'rel':'%s','href':'?p=%s'}]}"
                    .formatted(
                        records(call.number(), call.number() + 1),
                        call.number() < 3 ? "next" : "prev",
                        call.number())));
    load("/items", options()).run();
    assertThat(ids()).isEqualTo("1 2 3");
  }

  @Test
  void pagesThatEndWhileTheReplySaysMoreAreRefused() {
    api.serve(
        call ->
            call.ok(
                call.count("p", 0) == 0
                    ? "{'data':[{'id':1}],'c':1,'has_more':true}"
                    : "{'data':[],'c':null,'has_more':true}"));
    for (RestOptions.Builder paging :
        List.of(
            options().pageToken("p", "c"),
            options().pageNumber("p"),
            options().pageOffset("p").morePages("has_more"))) {
      assertRefused(load("/items?p=0", paging), ErrorCode.SOURCE_FAILED, "page 2", "has_more");
    }
  }

  @Test
  void loopsAreDetected() {
    api.serve(
        call ->
            call.with("Link", "<?p=" + (call.count("p", 0) % 5 + 1) + ">; rel=next")
                .ok(records(call.number(), call.number() + 1)));
    assertRefused(
        load("/items", options()), ErrorCode.SOURCE_FAILED, "loop", "address of an earlier");
    assertThat(api.calls.size()).isLessThan(20);

    api.serve(call -> call.ok(records(0, 2)));
    assertRefused(
        load("/items", options().pageOffset("ignored")),
        ErrorCode.SOURCE_FAILED,
        "page 2",
        "records of an earlier");

    api.serve(
        call ->
            call.ok(
                "{'data':%s,'c':'t%s'}"
                    .formatted(records(call.number() % 3, call.number() % 3 + 1), call.number())));
    assertRefused(
        load("/items", options().pageToken("c", "c")),
        ErrorCode.SOURCE_FAILED,
        "records of an earlier");

    api.serve(call -> call.ok("{'data':[],'c':'t" + call.number() + "'}"));
    assertRefused(
        load("/items", options().pageToken("c", "c")),
        ErrorCode.SOURCE_FAILED,
        "1,000 empty pages");
    assertThat(copy().tables()).isEmpty();
  }

  @Test
  void anEmptyPageThatLeadsToItselfIsTheEnd() {
    api.serve(
        call ->
            call.ok("{'data':%s,'c':'same'}".formatted(call.number() == 1 ? records(0, 2) : "[]")));
    load("/items", options().pageToken("c", "c")).run();
    assertThat(ids()).isEqualTo("0 1");
  }

  @Test
  void anErrorWithStatus200IsNotTheLastPage() {
    api.serve(call -> call.ok(records(7, 8)));
    load("/items", options()).run();
    for (String error :
        List.of(
            "{'error':{'text':'slow down'}}",
            "{'data':null,'errors':[{'message':'slow down'}]}",
            "{'ok':false,'data':[],'message':'slow down'}",
            "{'message':'slow down'}",
            "{'code':429,'msg':'slow down','data':null}",
            "'slow down'")) {
      api.serve(
          call ->
              call.ok(
                  call.number() == 1
                      ? "{'code':0,'errors':[],'data':" + records(0, 2) + "}"
                      : error));
      assertRefused(
          load("/items", options().pageOffset("o")),
          ErrorCode.SOURCE_FAILED,
          "page 2",
          "slow down");
    }
    assertThat(ids()).isEqualTo("7");
  }

  @Test
  void nullEndsPagesThatAreArraysAndNoOthers() {
    api.serve(call -> call.ok(call.number() == 1 ? records(0, 2) : "null"));
    load("/items", options().pageOffset("o")).run();
    assertThat(ids()).isEqualTo("0 1");
    api.serve(call -> call.ok(call.number() == 1 ? "{'data':[{'id':1}],'next':'?p=2'}" : "null"));
    assertRefused(load("/items", options()), ErrorCode.SOURCE_FAILED, "page 2", "but null");
  }

  @Test
  void optionsThatDoNotGoTogetherAreRefusedBeforeAnyRequest() {
    assertRefused(
        load("/items", options().nextUrl("a").pageOffset("b")),
        ErrorCode.INVALID_OPTION,
        "one way");
    assertRefused(
        load("/items", options().cursorParameter("since")), ErrorCode.INVALID_OPTION, "--cursor");
    assertRefused(
        load("/items", options()).fromTable("a"), ErrorCode.INVALID_OPTION, "for a database");
    assertRefused(load("/items", options()).resume(), ErrorCode.INVALID_OPTION, "--resume");
    assertRefused(
        Load.from("a.json").restOptions(options().records("a").build()),
        ErrorCode.INVALID_OPTION,
        "rest:https://");
    assertRefused(
        Load.from("rest:ftp://127.0.0.1/a").to(copy().location()),
        ErrorCode.UNSUPPORTED_LOCATION,
        "rest:https://");
    assertThat(api.calls).isEmpty();
  }
}
