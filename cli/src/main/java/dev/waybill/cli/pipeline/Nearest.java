package dev.waybill.cli.pipeline;

import dev.waybill.api.Texts;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;

/** Finds the name that was probably meant. */
final class Nearest {
  private static final int LONGEST_COMPARED = 60;

  private Nearest() {}

  /** There must be a candidate. */
  static String to(String written, Collection<String> candidates) {
    String plain =
        Texts.shorten(written, LONGEST_COMPARED)
            .toLowerCase(Locale.ROOT)
            .replace('_', '-')
            .replaceFirst("^-+(no-)?|^no-", "");
    return Collections.min(candidates, Comparator.comparingInt(name -> edits(plain, name)));
  }

  /** The characters to add and to remove, so that a changed one counts twice. */
  private static int edits(String from, String to) {
    int[] shared = new int[to.length() + 1];
    for (int i = 0; i < from.length(); i++) {
      int diagonal = 0;
      for (int j = 0; j < to.length(); j++) {
        int above = shared[j + 1];
        shared[j + 1] = from.charAt(i) == to.charAt(j) ? diagonal + 1 : Math.max(above, shared[j]);
        diagonal = above;
      }
    }
    return from.length() + to.length() - 2 * shared[to.length()];
  }
}
