package dev.waybill.rest;

import dev.waybill.api.Texts;
import dev.waybill.files.format.json.value.JsonPath;
import dev.waybill.files.format.json.value.JsonSpan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place in a reply: {@code meta.next}, {@code data.-1.id}, {@code /meta/next} or {@code .}. */
record ReplyPath(String text) {
  static final ReplyPath WHOLE = new ReplyPath(JsonPath.WHOLE);

  /** The value there; null if there is none. */
  @Nullable JsonSpan find(JsonSpan reply) {
    return find(reply, JsonPath.parse(text), 0);
  }

  private static @Nullable JsonSpan find(JsonSpan value, JsonPath path, int from) {
    // Any dotted path below a null gives null.
    if (from == path.steps().size() || (value.isNull() && path.dotted() && from > 0)) {
      return value;
    }
    for (int end = path.furthest(from); end > from; end--) {
      JsonSpan inner = step(value, path.key(from, end));
      if (inner != null) {
        return find(inner, path, end);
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
