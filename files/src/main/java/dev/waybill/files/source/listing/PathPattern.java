package dev.waybill.files.source.listing;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A path with wildcards, on a disk or in a store. It is matched one name at a time, so that a walk
 * enters only the folders that may hold a match.
 */
final class PathPattern {
  /** The step that stands for any number of folders. */
  private static final String ANY_DEPTH = "**";

  /** What matches is in this folder, which is empty or ends in a slash. */
  final String folder;

  /** What matches starts with this. */
  final String prefix;

  /** Whether a folder that matches stands for all the files in it. */
  final boolean takesFolders;

  private final List<String> steps;
  private final Map<String, Pattern> compiled = new ConcurrentHashMap<>();

  PathPattern(String pattern) {
    int wildcard = Glob.firstWildcard(pattern);
    folder = pattern.substring(0, pattern.lastIndexOf('/', wildcard) + 1);
    prefix = pattern.substring(0, wildcard);
    List<String> given = List.of(pattern.substring(folder.length()).split("/+", 0));
    String last = given.get(given.size() - 1);
    steps = last.equals(ANY_DEPTH) ? Stream.concat(given.stream(), Stream.of("*")).toList() : given;
    // Spark writes "x.parquet" as a folder.
    takesFolders = last.contains(".") || !given.contains(ANY_DEPTH);
  }

  boolean hasAnyDepth() {
    return steps.contains(ANY_DEPTH);
  }

  boolean startsAtAnyDepth() {
    return steps.get(0).equals(ANY_DEPTH);
  }

  /** The state at {@link #folder}. */
  State start() {
    State start = new State();
    start.add(0);
    return start;
  }

  /**
   * How many of a file's steps below {@link #folder} the pattern takes: all, fewer if it names a
   * folder above the file, or -1.
   *
   * @param hidden whether wildcards take hidden names too
   */
  int match(List<String> path, boolean hidden) {
    State state = start();
    for (int taken = 1; taken <= path.size() && state.isOpen(); taken++) {
      state = state.after(path.get(taken - 1), hidden, true);
      if (state.isMatch() && (takesFolders || taken == path.size())) {
        return taken;
      }
    }
    return -1;
  }

  /** The steps of the pattern that may come next, after some names. */
  final class State {
    private final BitSet next = new BitSet();

    private void add(int step) {
      next.set(step);
      if (step < steps.size() && steps.get(step).equals(ANY_DEPTH)) {
        add(step + 1);
      }
    }

    /** Whether the names so far match the whole pattern. */
    boolean isMatch() {
      return next.get(steps.size());
    }

    /** Whether more names may lead to a match. */
    boolean isOpen() {
      return next.previousSetBit(steps.size() - 1) >= 0;
    }

    /** The next step, if there is no choice of step and it may be a plain name; else null. */
    @Nullable String plainName() {
      String step = next.cardinality() == 1 && isOpen() ? steps.get(next.nextSetBit(0)) : null;
      return step == null || step.contains("*") || step.contains("?") ? null : step;
    }

    /**
     * The state after one more name.
     *
     * @param hidden whether wildcards take hidden names too
     * @param deep whether the step for any depth takes the name
     */
    State after(String name, boolean hidden, boolean deep) {
      boolean visible = hidden || !Listing.isHidden(name);
      State after = new State();
      for (int at = next.nextSetBit(0);
          at >= 0 && at < steps.size();
          at = next.nextSetBit(at + 1)) {
        String step = steps.get(at);
        if (step.equals(ANY_DEPTH)) {
          if (visible && deep) {
            after.add(at);
          }
        } else if ((visible || Listing.isHidden(step)) && takes(step, name)) {
          after.add(at + 1);
        }
      }
      return after;
    }

    /** Whether a step would take this name if it were not hidden. */
    boolean skipsAsHidden(String name) {
      return Listing.isHidden(name)
          && !after(name, true, false).next.equals(after(name, false, false).next);
    }
  }

  private boolean takes(String step, String name) {
    return step.equals(name)
        || compiled.computeIfAbsent(step, Glob::compile).matcher(name).matches();
  }
}
