package dev.waybill.testkit.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class WebTest extends LoadSuite {
  private WebServer server;

  @Override
  protected TestBucket newBucket() {
    server = new WebServer();
    return server;
  }

  @Test
  void streamsFromAServerWithoutRangesOrTags() {
    server.ranges = false;
    server.tags = false;
    server.dates = true;
    putOrders();
    bucket.proxy().cut("", 4, 300_000);
    assertLoadsWhole(bucket.url("in/orders.csv"));
  }

  @Test
  void asksOnlyOnceForWhatHasNoVersionOrLength() {
    server.ranges = false;
    server.tags = false;
    server.lengths = false;
    putOrders();
    assertLoadsWhole(bucket.url("in/orders.csv"));
    assertThat(bucket.proxy().requests()).hasSize(1);
  }

  @Test
  void neverTakesHalfAFileForAWholeOne() {
    server.ranges = false;
    server.tags = false;
    putOrders();
    bucket.proxy().cut("", 2, 300_000);
    for (boolean lengths : new boolean[] {true, false}) {
      server.lengths = lengths;
      assertThat(
              refusal(ErrorCode.SOURCE_FAILED, () -> run(Load.from(bucket.url("in/orders.csv")))))
          .contains("the connection broke", "; load again");
    }
  }

  @Test
  void aLoginStaysWithItsOrigin() {
    try (WebServer other = new WebServer()) {
      other.put("blob", "id\n1\n");
      server.redirects.put("my é.csv", "moved");
      server.redirects.put("moved", other.url("blob"));
      run(Load.from(server.proxy().endpoint().replace("//", "//ann:p%40ss@") + "/my%20é.csv"));
      assertThat(rows("FROM \"my é\"")).containsExactly("1");
      assertThat(server.proxy().requests()).allMatch(head -> head.contains("Basic YW5uOnBAc3M="));
      assertThat(other.proxy().requests())
          .isNotEmpty()
          .noneMatch(head -> head.contains("Authorization"));
    }
  }

  @Test
  void twoQueryStringsAreTwoFiles() {
    bucket.put("page.csv", "id\n1\n");
    String url = bucket.url("page.csv");
    assertThat(run(Load.from(url, url.replace("?", "?page=2&")).table("t")).rowsLoaded())
        .isEqualTo(2);
  }

  @Test
  void namesAnExpiredLinkAndARedirectLoop() {
    assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> run(Load.from(bucket.url("a.csv") + "x"))))
        .contains("/a.csv: the server answered 403; check that the link");
    server.redirects.put("a.csv", bucket.url("a.csv"));
    assertThat(refusal(ErrorCode.SOURCE_FAILED, () -> run(Load.from(bucket.url("a.csv")))))
        .contains("redirects again and again");
  }

  @Test
  void aPlanDownloadsOnlyTheStart() {
    bucket.put("big.csv", csv(800_000));
    refusal(ErrorCode.INVALID_SQL, () -> run(Load.from(bucket.url("big.csv")).select("absent")));
    assertThat(bucket.proxy().bytesDownloaded()).isLessThan(bucket.get("big.csv").length / 3);
  }

  @Test
  void aCancellationDoesNotWaitForASilentServer() {
    putOrders();
    Semaphore ended = new Semaphore(0);
    bucket
        .proxy()
        .before(
            "bytes=[1-9]",
            1,
            () -> {
              cancellation.cancel();
              ended.acquireUninterruptibly();
            });
    refusal(ErrorCode.CANCELLED, () -> run(Load.from(bucket.url("in/orders.csv"))));
    ended.release();
  }
}
