package dev.waybill.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.testkit.storage.S3Server;
import dev.waybill.testkit.storage.StoreSuite;
import dev.waybill.testkit.storage.TestBucket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class S3Test extends StoreSuite {
  private S3Server.Bucket s3;

  @Override
  protected TestBucket newBucket() {
    s3 = S3Server.shared().newBucket();
    return s3;
  }

  @AfterEach
  void leavesNoUploadUnfinished() {
    assertThat(s3.unfinishedUploads()).isZero();
  }

  @Test
  void survivesLostRepliesAtBothEndsOfAnUploadInParts() throws IOException {
    bucket.proxy().loseReply("^POST .*\\?uploads", 1);
    bucket.proxy().loseReply("^POST .*uploadId", 1);
    try (ObjectStore store = open(bucket.url(""))) {
      assertThat(store.uploadIfAbsent(file(noise(LARGE)), "a")).isTrue();
    }
    assertThat(bucket.get("a")).hasSize(LARGE);
  }

  @Test
  void namesAWrongKey() {
    try (ObjectStore store = open(bucket.url("") + "x")) {
      assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> store.stat("a")))
          .contains("403 SignatureDoesNotMatch; check access_key_id and secret_access_key");
    }
  }

  @Test
  void aPublicBucketNeedsNoCredentials() {
    bucket.put("a.csv", "id\n1\n");
    String url = bucket.url("a.csv").replaceFirst("access_key_id.*", "anonymous=true");
    assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> run(Load.from(url)))).contains("not public");
    s3.makePublic();
    assertThat(run(Load.from(url)).rowsLoaded()).isOne();
  }

  @Test
  void handsOnItsEndpointAndKeys() {
    try (ObjectStore store = open(bucket.url(""))) {
      assertThat(store.access().settings())
          .containsEntry("endpoint", bucket.proxy().endpoint().substring("http://".length()))
          .containsEntry("url_style", "path")
          .containsEntry("use_ssl", "false");
      assertThat(store.access().secrets())
          .isEqualTo(Map.of("key_id", S3Server.KEY_ID, "secret", S3Server.SECRET));
      assertThat(store.access().toString()).doesNotContain(S3Server.SECRET);
    }
  }

  @Test
  void listsAgainWhileAnObjectHasNoTagYet() throws IOException {
    Iterator<String> tags = List.of("", "<ETag>1</ETag>").iterator();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          byte[] listing =
              "<ListBucketResult><Contents><Key>a</Key><Size>1</Size>%s</Contents></ListBucketResult>"
                  .formatted(tags.next())
                  .getBytes(UTF_8);
          exchange.sendResponseHeaders(200, listing.length);
          exchange.getResponseBody().write(listing);
          exchange.close();
        });
    server.start();
    String endpoint = "http://127.0.0.1:" + server.getAddress().getPort();
    try (ObjectStore store = open("s3://bucket/?" + S3Server.settings(endpoint))) {
      assertThat(store.list("").map(StoredObject::version)).containsExactly("\"1\"");
    } finally {
      server.stop(0);
    }
  }
}
