package dev.waybill.rest;

import dev.waybill.api.Texts;
import dev.waybill.files.format.json.value.JsonSpan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place in a reply: {@code meta.next}, {@code data.-1.id}, {@code /meta/next} or {@code .}. */
record ReplyPath(String text) {
  static final ReplyPath WHOLE = new ReplyPath(".");

  /** The value there; null if there is none. */
  @Nullable JsonSpan find(JsonSpan reply) {
    if (!text.startsWith("/")) {
      return findDotted(
          reply,
          text.replaceFirst("^\\$?\\.|^\\$$", "").replaceAll("\\[(-?\\d+)](?=\\.|\\[|$)", ".$1"));
    }
    JsonSpan value = reply;
    for (String step : text.substring(1).split("/", -1)) {
      value = value == null ? null : step(value, step.replace("~1", "/").replace("~0", "~"));
    }
    return value;
  }

  /** A key may hold dots itself, as {@code @odata.nextLink} does. */
  private static @Nullable JsonSpan findDotted(JsonSpan value, String path) {
    if (path.isEmpty()) {
      return value;
    }
    for (int end = path.length(); end > 0; end = path.lastIndexOf('.', end - 1)) {
      JsonSpan inner = step(value, path.substring(0, end));
      if (inner != null) {
        // Any path below a null gives null.
        return inner.isNull()
            ? inner
            : findDotted(inner, path.substring(Math.min(end + 1, path.length())));
      }
    }
    return null;
  }

  private static @Nullable JsonSpan step(JsonSpan value, String step) {
    if (!value.isArray() || !step.matches("-?\\d{1,9}")) {
      return value.members().get(step);
    }
    List<JsonSpan> items = value.items();
    int index = Integer.parseInt(step) + (step.startsWith("-") ? items.size() : 0);
    return index >= 0 && index < items.size() ? items.get(index) : null;
  }

  /** Whether a value says nothing: it is missing, null, false or empty. */
  static boolean isBlank(@Nullable JsonSpan value) {
    if (value == null || value.isNull()) {
      return true;
    }
    return (value.isArray() || value.isObject())
        ? value.items().isEmpty() && value.members().isEmpty()
        : value.text().isEmpty() || value.text().equals("false");
  }

  @Override
  public String toString() {
    return Texts.quote(text);
  }
}
