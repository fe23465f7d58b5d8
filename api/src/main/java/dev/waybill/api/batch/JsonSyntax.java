package dev.waybill.api.batch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;

/** Checks text before it enters a batch as JSON. Some databases keep any text in a JSON column. */
public final class JsonSyntax {
  private static final JsonFactory JSON =
      factory().disable(JsonFactory.Feature.INTERN_FIELD_NAMES).build();

  private JsonSyntax() {}

  /**
   * The settings for parsing data in UTF-8. The caller bounds its size, and with that every length
   * that Jackson would.
   */
  public static JsonFactoryBuilder factory() {
    return new JsonFactoryBuilder()
        .disable(JsonFactory.Feature.CHARSET_DETECTION)
        .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxStringLength(Integer.MAX_VALUE)
                .maxNumberLength(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .maxNestingDepth(Integer.MAX_VALUE)
                .build());
  }

  /** Whether bytes that are {@linkplain Utf8#isValid valid UTF-8} are one value of RFC 8259. */
  public static boolean isValid(byte[] bytes, int from, int to) {
    try (JsonParser parser = JSON.createParser(bytes, from, to - from)) {
      if (parser.nextToken() == null) {
        return false;
      }
      parser.skipChildren();
      return parser.nextToken() == null;
    } catch (IOException e) {
      return false;
    }
  }
}
