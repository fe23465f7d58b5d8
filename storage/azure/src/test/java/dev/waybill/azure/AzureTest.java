package dev.waybill.azure;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.models.PublicAccessType;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.testkit.storage.StoreSuite;
import dev.waybill.testkit.storage.TestBucket;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class AzureTest extends StoreSuite {
  private static Azurite azurite;
  private Azurite.Container container;

  @BeforeAll
  static void start() throws IOException {
    azurite = Azurite.start();
  }

  @AfterAll
  static void stop() {
    if (azurite != null) {
      azurite.close();
    }
  }

  @Override
  protected TestBucket newBucket() {
    container = azurite.newContainer();
    return container;
  }

  private long load(String url, String table) {
    return run(Load.from(url).table(table)).rowsLoaded();
  }

  @Test
  void takesAConnectionStringOrASignature() {
    bucket.put("in/a.csv", "id\n1\n");
    String connection =
        "abfss://%s@waybill.dfs.core.windows.net/in?connection_string=DefaultEndpointsProtocol=http;AccountName=waybill;AccountKey=%s;BlobEndpoint=%s"
            .formatted(
                container.client().getBlobContainerName(), Azurite.KEY, container.endpoint());
    String signature =
        container
            .client()
            .generateSas(
                new BlobServiceSasSignatureValues(
                    OffsetDateTime.now(ZoneOffset.UTC).plusDays(1),
                    BlobContainerSasPermission.parse("rl")));
    assertThat(load(connection, "a")).isOne();
    assertThat(load(container.url("in/*.csv", signature), "b")).isOne();
    assertThat(
            refusal(
                ErrorCode.ACCESS_DENIED,
                () -> load(container.url("in/a.csv", signature.replace("sp=rl", "sp=r")), "c")))
        .contains("403", "shared access signature")
        .doesNotContain("sig=");
  }

  @Test
  void aPublicContainerNeedsNoCredentials() {
    bucket.put("a.csv", "id\n1\n");
    String url = container.url("a.csv", "anonymous=true");
    assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> load(url, "a"))).contains("not public");
    container.client().setAccessPolicy(PublicAccessType.BLOB, null);
    assertThat(load(url, "a")).isOne();
  }

  @Test
  void namesAWrongKey() {
    assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> load(bucket.url("a.csv") + "BBBB", "a")))
        .contains("403", "; check the account's name and key");
    assertThat(refusal(ErrorCode.INVALID_OPTION, () -> load(bucket.url("a.csv") + "!", "a")))
        .contains("not Base64");
  }
}
