package dev.waybill.api.source;

import java.util.List;
import java.util.Map;

/**
 * What it takes to read the raw text of a file's row again.
 *
 * @param names those of the fields of delimited text; empty for JSON, which names its own
 * @param quote empty if there is none, like {@code escape}
 * @param fromPath the values that the file's path gives the row, by column
 */
public record RawLayout(
    List<String> names,
    String delimiter,
    String quote,
    String escape,
    Map<String, String> fromPath) {
  public static final RawLayout JSON = new RawLayout(List.of(), "", "", "", Map.of());

  public RawLayout withPath(Map<String, String> values) {
    return new RawLayout(names, delimiter, quote, escape, values);
  }
}
