package dev.waybill.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.History;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class StoreRepeatingTest extends TargetTestBase {
  private final S3Server.Bucket bucket = S3Server.shared().newBucket();
  @TempDir Path copies;

  @AfterEach
  void closeBucket() {
    bucket.close();
  }

  @Override
  protected BucketFolder target() {
    return new BucketFolder(bucket, copies);
  }

  @Test
  void ofTwoLoadsWithOneCursorTheSecondIsRefusedAndLeavesNothing() throws IOException {
    load("id\n1\n", Mode.APPEND).cursor("id").run();
    Load load = load("id\n1\n2\n", Mode.APPEND).cursor("id");
    bucket.proxy().before("^PUT .*\\.turn", 1, load("id\n1\n2\n", Mode.APPEND).cursor("id")::run);

    assertThat(refusal(load).code()).isEqualTo(ErrorCode.CONFLICT);
    assertThat(values("id")).containsExactly("1", "2");
    assertThat(bucket.keys()).as("two files and two notes").hasSize(4);
  }

  @Test
  void theNoteOfALoadThatDiesBeforeItsCommitNeverCounts() throws IOException {
    load("id\n1\n", Mode.APPEND).cursor("id").run();
    Map<String, byte[]> left = new ConcurrentHashMap<>();
    bucket
        .proxy()
        .before(
            "^PUT .*\\.outcome",
            1,
            () -> bucket.keys().forEach(key -> left.put(key, bucket.get(key))));
    load("id\n1\n2\n", Mode.APPEND).cursor("id").run();
    left.forEach(bucket::put);
    String note =
        bucket.keys().stream().filter(key -> key.endsWith(".load")).findFirst().orElseThrow();
    bucket.put(
        note,
        new String(bucket.get(note), UTF_8)
            .replace("\"lease_seconds\":600", "\"lease_seconds\":0"));

    assertThat(History.of(target().location(), 10)).hasSize(1);
    load("id\n1\n2\n3\n", Mode.APPEND).cursor("id").run();

    assertThat(values("id")).containsExactly("1", "2", "3");
    assertThat(History.of(target().location(), 10)).hasSize(2);
  }
}
