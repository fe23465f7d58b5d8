package dev.waybill.files.source;

import java.util.List;
import java.util.regex.Pattern;

/** A pattern for a store's keys, which takes what the same pattern takes from a disk. */
final class KeyPattern {
  /** The keys that match are in this folder. */
  final String folder;

  /** The keys that match start with this. */
  final String prefix;

  private final List<String> steps;
  private final List<Pattern> names;
  private final boolean takesFolders;

  KeyPattern(String pattern) {
    int wildcard = Glob.firstWildcard(pattern);
    folder = pattern.substring(0, pattern.lastIndexOf('/', wildcard) + 1);
    prefix = pattern.substring(0, wildcard);
    steps = List.of(pattern.substring(folder.length()).split("/+", 0));
    names = steps.stream().map(Glob::compile).toList();
    // Spark writes "x.parquet" as a folder.
    takesFolders = steps.get(steps.size() - 1).contains(".") || !steps.contains(Glob.ANY_DEPTH);
  }

  boolean startsAtAnyDepth() {
    return steps.get(0).equals(Glob.ANY_DEPTH);
  }

  /** Whether a folder directly in {@link #folder}, with its slash, may hold a match. */
  boolean enters(String subfolder) {
    return names
        .get(0)
        .matcher(subfolder.substring(folder.length(), subfolder.length() - 1))
        .matches();
  }

  /**
   * How many of a key's steps below {@link #folder} the pattern takes: all, fewer if it names a
   * folder above the object, or -1.
   *
   * @param hidden whether wildcards take hidden names too
   */
  int match(List<String> path, boolean hidden) {
    return match(path, 0, 0, hidden);
  }

  private int match(List<String> path, int at, int step, boolean hidden) {
    if (step == steps.size()) {
      return at == path.size() || takesFolders ? at : -1;
    }
    if (at == path.size()) {
      return -1;
    }
    boolean visible = hidden || !Listing.isHidden(path.get(at));
    if (steps.get(step).equals(Glob.ANY_DEPTH)) {
      boolean last = step == steps.size() - 1;
      int here = last ? -1 : match(path, at, step + 1, hidden);
      if (here >= 0 || !visible) {
        return here;
      }
      return last && at == path.size() - 1 ? path.size() : match(path, at + 1, step, hidden);
    }
    return (visible || Listing.isHidden(steps.get(step)))
            && names.get(step).matcher(path.get(at)).matches()
        ? match(path, at + 1, step + 1, hidden)
        : -1;
  }
}
