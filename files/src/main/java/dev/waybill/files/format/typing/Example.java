package dev.waybill.files.format.typing;

import dev.waybill.api.Texts;
import dev.waybill.api.source.Origins;
import dev.waybill.files.format.notation.ByteText;
import java.io.Serializable;

/** The earliest value of some kind, for a notice. */
final class Example implements Serializable {
  private long origin = Long.MAX_VALUE;
  private String text = "";

  void offer(byte[] bytes, int from, int to, long valueOrigin) {
    if (valueOrigin < origin) {
      origin = valueOrigin;
      text = ByteText.excerpt(bytes, from, to);
    }
  }

  void merge(Example other) {
    if (other.origin < origin) {
      origin = other.origin;
      text = other.text;
    }
  }

  boolean exists() {
    return origin != Long.MAX_VALUE;
  }

  String quoted() {
    return Texts.quote(text);
  }

  String text() {
    return text;
  }

  /** The value and its place: {@code "n/a" (orders.csv line 7)}. */
  String describe(Origins origins) {
    return quoted() + " (" + origins.place(origin) + ")";
  }
}
