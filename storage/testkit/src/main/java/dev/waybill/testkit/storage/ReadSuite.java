package dev.waybill.testkit.storage;

import static dev.waybill.testkit.storage.FaultProxy.ALWAYS;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** What holds for reading one object, from any store or web server. */
@SuppressWarnings("NullAway.Init") // JUnit sets the fields.
public abstract class ReadSuite {
  protected final Cancellation cancellation = new Cancellation();
  protected TestBucket bucket;
  @TempDir protected Path folder;

  protected abstract TestBucket newBucket();

  /** What the proxy knows a request for an object's content by. */
  protected String downloads() {
    return "^GET ";
  }

  @BeforeEach
  void createBucket() {
    bucket = newBucket();
  }

  @AfterEach
  void removeBucket() {
    if (bucket != null) {
      bucket.close();
    }
  }

  protected ObjectStore open(String url) {
    return ObjectStore.open(StoreUrl.parse(Location.of(url)), cancellation);
  }

  protected static byte[] noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  protected Path file(byte[] content) throws IOException {
    return Files.write(Files.createTempFile(folder, "upload", ""), content);
  }

  /** The message of a failure, which has this code and holds no secret, even in its causes. */
  protected String refusal(ErrorCode code, Executable action) {
    LoadException failure = assertThrows(LoadException.class, action);
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain(bucket.secret().substring(4, 14));
    assertThat(failure.code()).as(trace.toString()).isEqualTo(code);
    return failure.getMessage();
  }

  private byte[] download(String key) throws IOException {
    try (ObjectStore store = open(bucket.url(key));
        InputStream content = store.read(requireNonNull(store.stat(key)))) {
      return content.readAllBytes();
    }
  }

  @Test
  void readsRanges() throws IOException {
    byte[] content = noise(100_000);
    bucket.put("a.bin", content);
    try (ObjectStore store = open(bucket.url("a.bin"))) {
      StoredObject object = requireNonNull(store.stat("a.bin"));
      assertThat(object.size()).isEqualTo(content.length);
      assertThat(store.stat("missing.bin")).isNull();
      for (int[] range : new int[][] {{0, 1}, {70_000, 10}, {99_992, 8}, {5, 0}, {0, 100_000}}) {
        try (InputStream part = store.read(object, range[0], range[1])) {
          assertThat(part.readAllBytes())
              .isEqualTo(Arrays.copyOfRange(content, range[0], range[0] + range[1]));
        }
      }
    }
  }

  @Test
  void goesOnFromItsOffsetAfterMoreBreaksThanRetries() throws IOException {
    byte[] content = noise(600_000);
    bucket.put("a.bin", content);
    bucket.proxy().cut(downloads(), ALWAYS, 100_000);
    assertThat(download("a.bin")).isEqualTo(content);
    assertThat(bucket.proxy().bytesDownloaded()).isLessThan(content.length * 3L / 2);
  }

  @Test
  void outlastsABusyServer() throws IOException {
    bucket.put("a.bin", noise(1000));
    bucket.proxy().answer(downloads(), 2, 503);
    assertThat(download("a.bin")).isEqualTo(noise(1000));
  }

  @Test
  void refusesAnObjectThatChangesBetweenTwoConnections() throws IOException {
    bucket.put("a.bin", noise(300_000));
    try (ObjectStore store = open(bucket.url("a.bin"));
        InputStream content = store.read(requireNonNull(store.stat("a.bin")))) {
      bucket.proxy().cut(downloads(), 1, 100_000);
      content.readNBytes(10);
      bucket.put("a.bin", new byte[300_000]);
      assertThat(refusal(ErrorCode.SOURCE_FAILED, content::readAllBytes))
          .contains("a.bin changed while it was being read");
    }
  }

  @Test
  void namesAServerThatIsNotThere() {
    bucket.proxy().close();
    assertThat(refusal(ErrorCode.CONNECTION_FAILED, () -> download("a.bin")))
        .contains("accepts no connection", "; check the");
  }
}
