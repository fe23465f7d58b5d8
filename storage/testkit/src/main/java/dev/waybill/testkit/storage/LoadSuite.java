package dev.waybill.testkit.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Waybill;
import dev.waybill.api.net.Peer;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.testkit.WaitLog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What holds for loading one object, from any store or web server. */
public abstract class LoadSuite extends ReadSuite {
  private static final int ROWS = 30_000;

  /** Rows of 50 bytes, numbered from 1. */
  protected static String csv(int rows) {
    return IntStream.rangeClosed(1, rows)
        .mapToObj(id -> id + "," + ("row " + id + "x".repeat(48)).substring(0, 42) + "\n")
        .collect(Collectors.joining("", "id,note\n", ""));
  }

  protected Waybill run(Load load) {
    Waybill waybill =
        load.to(folder.resolve("test.duckdb")).jobs(2).cancellation(cancellation).run();
    assertThat(waybill.toString()).doesNotContain(bucket.secret().substring(4, 14));
    return waybill;
  }

  /** The first column of a query of what was loaded. */
  protected List<String> rows(String sql) {
    try (Connection database =
            DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("test.duckdb"));
        Statement statement = database.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(result.getString(1));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  protected void assertLoadsWhole(String url) {
    run(Load.from(url));
    assertThat(
            rows(
                "SELECT 'id,note\n' || string_agg(id || ',' || note || '\n', '' ORDER BY id) FROM orders"))
        .matches(whole -> whole.equals(List.of(csv(ROWS))));
  }

  protected void putOrders() {
    bucket.put("in/orders.csv", csv(ROWS));
  }

  @Test
  void loadsThroughBrokenConnections() {
    putOrders();
    bucket.proxy().cut(downloads(), 4, 70_001);
    assertLoadsWhole(bucket.url("in/orders.csv"));
  }

  @Test
  void aQueryNamesAPackedObject() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write("{\"id\":1}\n{\"id\":2}\n".getBytes(UTF_8));
    }
    bucket.put("events.jsonl.gz", packed.toByteArray());
    String url = bucket.url("events.jsonl.gz");
    run(Load.query("SELECT sum(events.id) AS total FROM '" + url + "'").table("t"));
    assertThat(rows("FROM t")).containsExactly("3");
    refusal(ErrorCode.INVALID_SQL, () -> run(Load.query("FROM t AS u '" + url + "'").table("u")));
  }

  @Test
  void refusesAnObjectThatChangesInMidLoad() {
    putOrders();
    int[] requests = {0};
    bucket
        .proxy()
        .before(
            downloads(),
            3,
            () -> {
              if (++requests[0] == 3) {
                bucket.put("in/orders.csv", csv(ROWS).replace('x', 'y'));
              }
            });
    assertThat(refusal(ErrorCode.SOURCE_FAILED, () -> run(Load.from(bucket.url("in/orders.csv")))))
        .contains("in/orders.csv changed while it was being read");
    assertThat(rows("SHOW TABLES")).isEmpty();
  }

  @Test
  void refusesAnErrorPageInTheFilesPlace() {
    bucket.put("a.csv", "\n  <!doctype HTML>\n<html><head><title>Sign in</title></head>");
    bucket.put("b.parquet", "<Error><Code>AccessDenied</Code></Error>");
    assertThat(refusal(ErrorCode.MALFORMED_INPUT, () -> run(Load.from(bucket.url("a.csv")))))
        .contains("a.csv is a web page that says \"Sign in\"", "; use the direct link");
    assertThat(refusal(ErrorCode.MALFORMED_INPUT, () -> run(Load.from(bucket.url("b.parquet")))))
        .contains("b.parquet is an XML document that says \"AccessDenied\"");
  }

  @Test
  void namesAMissingObject() {
    assertThat(refusal(ErrorCode.SOURCE_NOT_FOUND, () -> run(Load.from(bucket.url("no.csv")))))
        .contains("/no.csv", "; check the");
  }

  @Test
  @Timeout(value = 40, threadMode = SEPARATE_THREAD)
  void aStalledDownloadIsToldAndGoesOn() throws IOException {
    bucket.put("a", noise(500_000));
    try (WaitLog log = new WaitLog(3);
        ObjectStore store = open(bucket.url("a"))) {
      StoredObject object = requireNonNull(store.stat(store.url().key()));
      bucket.proxy().stallReply(downloads(), 1, 100_000);
      assertThat(store.read(object).readAllBytes()).isEqualTo(noise(500_000));
      assertThat(log.lines())
          .anyMatch(line -> line.matches("waiting for \\w+://.*: no answer to a request yet"))
          .noneMatch(line -> line.contains(bucket.secret().substring(4, 14)));
    }
  }

  @Test
  @Timeout(value = 40, threadMode = SEPARATE_THREAD)
  void aCancellationEndsAStalledDownload() throws IOException {
    bucket.put("a", noise(500_000));
    try (WaitLog log = new WaitLog(20);
        ObjectStore store = open(bucket.url("a"))) {
      StoredObject object = requireNonNull(store.stat(store.url().key()));
      bucket.proxy().stallReply(downloads(), 1, 100_000);
      long start = System.nanoTime();
      try (InputStream bytes = store.read(object)) {
        assertThat(bytes.readNBytes(10)).hasSize(10);
        CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS).execute(cancellation::cancel);
        refusal(ErrorCode.CANCELLED, bytes::readAllBytes);
      }
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Peer.timeout());
    }
  }
}
