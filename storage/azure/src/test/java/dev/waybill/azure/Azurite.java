package dev.waybill.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.common.StorageSharedKeyCredential;
import dev.waybill.testkit.storage.FaultProxy;
import dev.waybill.testkit.storage.TestBucket;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Microsoft's emulator on the loopback interface. {@code WAYBILL_AZURITE} names its program. */
final class Azurite implements AutoCloseable {
  static final String ACCOUNT = "waybill";
  static final String KEY =
      Base64.getEncoder().encodeToString("the key of the test account>>>???".getBytes(UTF_8));

  private final Process process;
  private final int port;
  private final BlobServiceClient service;
  private int containers;

  private Azurite(String program) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            program,
            "--blobHost=127.0.0.1",
            "--blobPort=0",
            "--inMemoryPersistence",
            "--disableTelemetry",
            "--skipApiVersionCheck",
            "--silent");
    builder.environment().put("AZURITE_ACCOUNTS", ACCOUNT + ":" + KEY);
    process = builder.redirectErrorStream(true).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    port = awaitPort(process.inputReader(UTF_8));
    service =
        new BlobServiceClientBuilder()
            .endpoint("http://127.0.0.1:" + port + "/" + ACCOUNT)
            .credential(new StorageSharedKeyCredential(ACCOUNT, KEY))
            .buildClient();
  }

  static Azurite start() throws IOException {
    String program = System.getenv("WAYBILL_AZURITE");
    String missing = "WAYBILL_AZURITE is not set; ./run-tests installs Azurite and sets it";
    if (program == null && System.getenv("CI") != null) {
      throw new IllegalStateException(missing);
    }
    assumeTrue(program != null, missing);
    return new Azurite(program);
  }

  private static int awaitPort(BufferedReader output) throws IOException {
    StringBuilder said = new StringBuilder();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      Matcher listening = Pattern.compile("listens on http://127.0.0.1:(\\d+)").matcher(line);
      if (listening.find()) {
        return Integer.parseInt(listening.group(1));
      }
      said.append(line).append('\n');
    }
    throw new IOException("Azurite did not start: " + said);
  }

  Container newContainer() {
    return new Container(service.createBlobContainer("box" + ++containers), new FaultProxy(port));
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }

  record Container(BlobContainerClient client, FaultProxy proxy) implements TestBucket {
    String endpoint() {
      return proxy.endpoint() + "/" + ACCOUNT;
    }

    String url(String key, String credentials) {
      return "az://%s/%s?account=%s&endpoint=%s&retries=3&%s"
          .formatted(client.getBlobContainerName(), key, ACCOUNT, endpoint(), credentials);
    }

    @Override
    public String url(String key) {
      return url(key, "account_key=" + KEY);
    }

    @Override
    public String secret() {
      return KEY;
    }

    @Override
    public void put(String key, byte[] content) {
      client.getBlobClient(key).getBlockBlobClient().upload(BinaryData.fromBytes(content), true);
    }

    @Override
    public byte[] get(String key) {
      return client.getBlobClient(key).downloadContent().toBytes();
    }

    @Override
    public List<String> keys() {
      return client.listBlobs().stream().map(BlobItem::getName).sorted().toList();
    }

    @Override
    public void close() {
      proxy.close();
      client.delete();
    }
  }
}
