package dev.waybill.gcs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.auth.oauth2.ServiceAccountCredentials;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Location;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.testkit.storage.S3Server;
import dev.waybill.testkit.storage.StoreSuite;
import dev.waybill.testkit.storage.TestBucket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GcsTest extends StoreSuite {
  private FakeGcs fake;

  @Override
  protected TestBucket newBucket() {
    try {
      fake = new FakeGcs();
      return fake;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected String downloads() {
    return "^GET .*alt=media";
  }

  @AfterEach
  void leavesNoUploadUnfinished() {
    assertThat(fake.unfinishedUploads()).isZero();
  }

  @Test
  void namesAWrongToken() {
    assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> run(Load.from(bucket.url("a.csv") + "x"))))
        .contains("401; check that access_token");
  }

  @Test
  void anHmacKeyGoesByTheS3Protocol() throws IOException {
    try (S3Server.Bucket s3 = S3Server.shared().newBucket()) {
      String url = s3.url("a.csv").replace("s3://", "gs://").replace("&region=us-east-1", "");
      try (ObjectStore store = open(url)) {
        store.upload(Files.writeString(folder.resolve("a.csv"), "id\n1\n"), "a.csv");
        assertThat(store.access().type()).isEqualTo("gcs");
        assertThat(store.access().secrets()).containsEntry("secret", S3Server.SECRET);
      }
      assertThat(run(Load.from(url)).rowsLoaded()).isOne();
    }
  }

  private static GcsLogin login(String url, Map<String, String> environment) {
    return GcsLogin.of(
        StoreUrl.parse(Location.of(url)),
        environment,
        () -> {
          throw new IOException("none found");
        });
  }

  @Test
  void withoutCredentialsOnlyPublicBucketsAreRead() {
    assertThat(login("gs://b/a", Map.of()).credentials()).isNull();
    assertThat(
            refusal(
                ErrorCode.INVALID_OPTION,
                () -> login("gs://b/a", Map.of("GOOGLE_APPLICATION_CREDENTIALS", "absent"))))
        .contains("names no readable file");
  }

  @Test
  void readsAServiceAccountsKey() throws Exception {
    byte[] key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    Path file =
        Files.writeString(
            folder.resolve("key.json"),
            """
            {"type": "service_account", "client_id": "1", "client_email": "loader@example.com",
             "private_key_id": "2", "token_uri": "%s/token",
             "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n"}
            """
                .formatted(bucket.proxy().endpoint(), Base64.getEncoder().encodeToString(key)));
    String url = "gs://b/a?credentials_file=" + file;
    assertThat(login(url, Map.of()).credentials()).isInstanceOf(ServiceAccountCredentials.class);
    Files.writeString(file, "{\"private_key\": " + FakeGcs.TOKEN);
    assertThat(refusal(ErrorCode.INVALID_OPTION, () -> login(url, Map.of())))
        .contains("is no service account's key");
  }
}
