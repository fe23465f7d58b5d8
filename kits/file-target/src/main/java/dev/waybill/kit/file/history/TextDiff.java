package dev.waybill.kit.file.history;

import java.util.HashMap;
import java.util.Map;

/**
 * The difference between two states' texts, as a list of steps. {@code =START,LENGTH;} copies from
 * the old text, and {@code +LENGTH;TEXT} adds new text.
 */
final class TextDiff {
  /** Copying less would take more room than it saves. */
  private static final int SHORTEST_COPY = 16;

  private TextDiff() {}

  static String between(String before, String after) {
    Map<String, Integer> starts = new HashMap<>();
    for (int at = 0; at < before.length(); ) {
      int end = itemEnd(before, at);
      starts.putIfAbsent(before.substring(at, end), at);
      at = end;
    }
    StringBuilder steps = new StringBuilder();
    int done = 0;
    for (int at = 0; at < after.length(); ) {
      int end = itemEnd(after, at);
      Integer start = starts.get(after.substring(at, end));
      int length = start == null ? 0 : commonItems(before, start, after, at);
      if (length < SHORTEST_COPY) {
        at = end;
        continue;
      }
      add(steps, after, done, at);
      steps.append('=').append(start).append(',').append(length).append(';');
      at += length;
      done = at;
    }
    add(steps, after, done, after.length());
    return steps.toString();
  }

  static String apply(String before, String steps) {
    StringBuilder after = new StringBuilder(before.length() + steps.length());
    for (int at = 0; at < steps.length(); ) {
      int end = steps.indexOf(';', at);
      if (steps.charAt(at) == '=') {
        int comma = steps.indexOf(',', at);
        int start = Integer.parseInt(steps, at + 1, comma, 10);
        after.append(before.substring(start, start + Integer.parseInt(steps, comma + 1, end, 10)));
        at = end + 1;
      } else {
        int length = Integer.parseUnsignedInt(steps, at + 1, end, 10);
        at = end + 1 + length;
        after.append(steps, end + 1, at);
      }
    }
    return after.toString();
  }

  /** A state is JSON whose lists are members, or lines of a string. Each of those is an item. */
  private static int itemEnd(String text, int start) {
    for (int at = start; at < text.length(); at++) {
      if (text.charAt(at) == ',') {
        return at + 1;
      }
      if (text.charAt(at) == '\\' && text.startsWith("n", at + 1)) {
        return at + 2;
      }
    }
    return text.length();
  }

  /** The length of the whole items that both texts have from these places on. */
  private static int commonItems(String before, int start, String after, int from) {
    int at = from;
    while (at < after.length()) {
      int end = itemEnd(after, at);
      if (!after.regionMatches(at, before, start + at - from, end - at)) {
        break;
      }
      at = end;
    }
    return at - from;
  }

  private static void add(StringBuilder steps, String text, int start, int end) {
    if (start < end) {
      steps.append('+').append(end - start).append(';').append(text, start, end);
    }
  }
}
