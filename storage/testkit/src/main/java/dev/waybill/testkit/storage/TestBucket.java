package dev.waybill.testkit.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** An empty bucket for one test. Its methods pass neither through Waybill nor through the proxy. */
public interface TestBucket extends AutoCloseable {
  /** A key's or a pattern's URL, through the proxy, with explicit credentials and three retries. */
  String url(String key);

  /** What no message may hold. */
  String secret();

  void put(String key, byte[] content);

  default void put(String key, String content) {
    put(key, content.getBytes(UTF_8));
  }

  byte[] get(String key);

  /** All keys, sorted. */
  List<String> keys();

  FaultProxy proxy();

  @Override
  void close();

  /** The same, without those of tables' histories. */
  default List<String> keysWithoutHistory() {
    return keys().stream().filter(key -> !key.contains("/_waybill_history/")).toList();
  }
}
