package dev.waybill.files.commit;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import org.jspecify.annotations.Nullable;

/** Spells JSON without a mapper, which takes long to start. */
public final class JsonText {
  private JsonText() {}

  /** A JSON string, or {@code null}. */
  public static String string(@Nullable String text) {
    return text == null
        ? "null"
        : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
