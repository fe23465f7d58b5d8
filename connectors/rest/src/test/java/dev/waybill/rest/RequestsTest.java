package dev.waybill.rest;

import static dev.waybill.rest.Api.records;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.RestOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class RequestsTest extends RestTestBase {
  private static RestOptions.Builder credentials() {
    return options()
        .tokenVariable(TOKEN_VARIABLE)
        .headerVariable("X-Key", TOKEN_VARIABLE)
        .header("Accept", "application/x-v2");
  }

  @Test
  void credentialsStayWithTheirOrigin() {
    try (Api other = new Api()) {
      api.serve(
          call -> {
            switch (call.number()) {
              case 1 -> call.with("Location", "/moved/items").send(301, "");
              case 2 -> call.with("Link", "<second>; rel=next").ok(records(0, 1));
              case 3 -> call.with("Location", other.url("/redirected")).send(302, "");
              default -> call.ok(records(3, 4));
            }
          });
      other.serve(
          call ->
              call.with(
                      "Link",
                      "<" + (call.number() == 1 ? "linked" : api.url("/back")) + ">; rel=next")
                  .ok(records(call.number(), call.number() + 1)));
      load("/items?key=in-the-query", credentials()).run();
      assertThat(ids()).isEqualTo("0 1 2 3");
      assertThat(api.calls.get(2).exchange().getRequestURI()).hasToString("/moved/second");
      assertThat(api.calls)
          .hasSize(4)
          .allSatisfy(
              call ->
                  assertThat(Stream.of("Authorization", "X-Key", "Accept").map(call::header))
                      .containsExactly("Bearer " + TOKEN, TOKEN, "application/x-v2"));
      assertThat(other.calls)
          .hasSize(2)
          .allSatisfy(
              call -> {
                assertThat(call.exchange().getRequestHeaders().keySet())
                    .doesNotContain("Authorization", "X-key", "Referer");
                assertThat(call.query()).isEmpty();
              });

      api.serve(
          call -> call.with("Link", "<" + other.url("/linked") + ">; rel=next").ok(records(0, 1)));
      other.serve(call -> call.send(401, ""));
      Load withLogin =
          Load.from("rest:" + api.url("/items").replace("//", "//ann:p%40ss@"))
              .to(copy().location())
              .table("t");
      assertRefused(withLogin, ErrorCode.ACCESS_DENIED, "another origin");
      assertThat(api.calls.get(0).header("Authorization")).isEqualTo("Basic YW5uOnBAc3M=");
      assertThat(other.calls.get(0).header("Authorization")).isNull();
    }
  }

  @Test
  void aLinkToAFileIsNotFollowed() throws IOException {
    Path file = Files.writeString(folder.resolve("local.json"), "[{\"id\":9}]");
    api.serve(call -> call.with("Link", "<" + file.toUri() + ">; rel=next").ok(records(0, 1)));
    assertRefused(
        load("/items", options()), ErrorCode.SOURCE_FAILED, "next link cannot be followed");
  }

  @Test
  void secretsStayOutOfMessagesAndHistory() throws IOException {
    String path = "/items?apikey=s3cr3t&state=open";
    api.serve(
        call -> {
          if (call.number() == 1) {
            call.with("Link", "<?ticket=n3xt-s3cr3t-link>; rel=next").ok(records(0, 1));
          } else {
            call.send(
                403,
                "{'message':'no %s, n3xt-s3cr3t-link or s3cr3t at /x?other=s3cond'}"
                    .formatted(TOKEN.replace("/", "\\/")));
          }
        });
    LoadException refusal = refusal(load(path, credentials()));
    StringWriter trace = new StringWriter();
    refusal.printStackTrace(new PrintWriter(trace));
    assertThat(refusal.code()).isEqualTo(ErrorCode.ACCESS_DENIED);
    assertThat(trace.toString())
        .contains("/items?*** page 2", "403", "no ***")
        .doesNotContain("s3c", "t0ken");

    api.serve(call -> call.ok("[{'id':1,'v':1},{'id':2,'v':'x'}]"));
    Waybill waybill = load(path, credentials().cursorParameter("since")).cursor("id").run();
    String stored =
        copy()
            .query(
                "SELECT l::VARCHAR FROM _waybill.loads l UNION ALL SELECT s::VARCHAR FROM _waybill.states s")
            .toString();
    assertThat(stored + waybill).contains("/items?***").doesNotContain("s3cr3t", "t0ken");
    assertThat(credentials().header("X", "s3cr3t").build().toString()).doesNotContain("s3cr3t");
  }

  @Test
  void badCredentialsAreRefusedWithoutBeingShown() {
    assertRefused(
        load("/items", options().tokenVariable("WAYBILL_UNSET")),
        ErrorCode.INVALID_OPTION,
        "WAYBILL_UNSET",
        "not set");
    assertThat(refusal(load("/items", options().tokenVariable("ghp_s3cr3t"))))
        .hasMessageNotContaining("s3cr3t");
    assertThat(refusal(load("/items", options().header("X", "s3cr3t\r\nY: z"))))
        .hasMessageContaining("line break")
        .hasMessageNotContaining("s3cr3t");
    assertRefused(
        load("/items", options().header("Origin", "a")),
        ErrorCode.INVALID_OPTION,
        "Origin cannot be set");
    assertThat(api.calls).isEmpty();
  }

  @Test
  void retryAfterIsHeededAsSecondsAndAsADate() {
    List<Long> times = new CopyOnWriteArrayList<>();
    api.serve(
        call -> {
          times.add(System.nanoTime());
          switch (call.number()) {
            case 1 -> call.with("Retry-After", "1").send(429, "");
            case 2 -> call.with("Retry-After", inSeconds(2)).send(403, "");
            default -> call.ok(records(0, 1));
          }
        });
    load("/items", options()).run();
    assertThat(ids()).isEqualTo("0");
    // Only least times: a busy machine cannot fail these. Without the header both are under 0.2 s.
    assertThat(List.of(times.get(1) - times.get(0), times.get(2) - times.get(1)))
        .allSatisfy(nanos -> assertThat(nanos).isGreaterThan(900_000_000L));
  }

  private static String inSeconds(long seconds) {
    return DateTimeFormatter.RFC_1123_DATE_TIME.format(
        ZonedDateTime.now(ZoneOffset.UTC).plusSeconds(seconds));
  }

  @Test
  void waitsAndRetriesAreBounded() {
    for (String wait : List.of("3600", inSeconds(3600))) {
      api.serve(call -> call.with("Retry-After", wait).send(429, ""));
      assertRefused(load("/items", options()), ErrorCode.SOURCE_FAILED, "asks for a wait of");
      assertThat(api.calls).hasSize(1);
    }
    api.serve(call -> call.send(503, "<html>busy</html>"));
    assertRefused(
        load("/items", options().retries(2)), ErrorCode.SOURCE_FAILED, "answered 503 (3 attempts)");
    assertThat(api.calls).hasSize(3);
    api.serve(call -> call.send(404, "{'detail':'no such thing'}"));
    assertRefused(load("/items", options()), ErrorCode.SOURCE_NOT_FOUND, "no such thing");
    assertThat(api.calls).hasSize(1);
  }

  @Test
  void aReplyThatIsCutOrStallsIsFetchedAgain() {
    api.serve(
        call -> {
          if (call.number() > 2) {
            call.ok(records(0, 2));
            return;
          }
          call.exchange().sendResponseHeaders(200, 100);
          call.exchange().getResponseBody().write("[{\"id\":0}]".getBytes(UTF_8));
          call.exchange().getResponseBody().flush();
          if (call.number() == 2) {
            new CountDownLatch(1).await();
          }
        });
    load("/items", options().timeout(Duration.ofMillis(300))).run();
    assertThat(ids()).isEqualTo("0 1");
  }

  @Test
  void aCancelledLoadDoesNotWaitForTheServer() {
    Cancellation cancellation = new Cancellation();
    api.serve(
        call -> {
          cancellation.cancel();
          new CountDownLatch(1).await();
        });
    Load load = load("/items", options().timeout(Duration.ofHours(1))).cancellation(cancellation);
    assertRefused(load, ErrorCode.CANCELLED, "nothing was loaded");
  }

  @Test
  void gzipIsAskedForAndUnpackedWithinALimit() {
    api.serve(
        call -> {
          call.with("Content-Encoding", "gzip").exchange().sendResponseHeaders(200, 0);
          try (OutputStream out = new GZIPOutputStream(call.exchange().getResponseBody())) {
            out.write("\uFEFF[{\"id\":\"é\"}]".getBytes(UTF_8));
            out.write(" ".repeat(call.count("padding", 0)).getBytes(UTF_8));
          }
        });
    load("/items", options()).run();
    assertThat(ids()).isEqualTo("é");
    assertThat(api.calls.get(0).header("Accept-Encoding")).isEqualTo("gzip");
    assertRefused(
        load("/items?padding=17000000", options()).memory(128 << 20),
        ErrorCode.LIMIT_EXCEEDED,
        "smaller pages");
  }

  @Test
  void aReplyThatIsNotJsonIsNamed() {
    Map.of(
            "<!DOCTYPE html>",
            "HTML",
            "[{'id':1},",
            "cut short",
            "",
            "empty",
            "{'id':1}\n{'id':2}",
            "JSON Lines")
        .forEach(
            (body, words) -> {
              api.serve(call -> call.ok(body));
              assertRefused(load("/items", options()), ErrorCode.MALFORMED_INPUT, "page 1", words);
            });
    api.serve(call -> call.send(200, new byte[] {'[', '"', (byte) 0xE9, '"', ']'}));
    assertRefused(load("/items", options()), ErrorCode.MALFORMED_INPUT, "--encoding");
    load("/items", options())
        .fileOptions(FileOptions.builder().encoding(Charset.forName("windows-1252")).build())
        .run();
    assertThat(copy().query("FROM items")).containsExactly("é");
  }
}
