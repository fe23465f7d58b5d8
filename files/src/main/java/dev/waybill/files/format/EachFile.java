package dev.waybill.files.format;

import dev.waybill.api.LoadContext;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Takes a short look at each of a table's files, on the load's workers. */
public final class EachFile {
  /** Handing a task to a worker costs about as much as a look at a small file. */
  private static final int MOST_FILES_PER_TASK = 32;

  /** A look may take some megabytes. */
  private static final int MOST_WORKERS = 16;

  private EachFile() {}

  /** How many files may be open together. */
  public static int atOnce(LoadContext context) {
    return Math.min(context.jobs(), MOST_WORKERS);
  }

  /** The results in the files' order. If several files fail, the first of them is reported. */
  public static <T> List<T> map(int files, IntFunction<T> look, LoadContext context) {
    if (files == 1) {
      return List.of(look.apply(0));
    }
    int workers = atOnce(context);
    int step = Math.max(1, Math.min(MOST_FILES_PER_TASK, files / (4 * workers)));
    Iterator<Integer> starts = IntStream.iterate(0, at -> at < files, at -> at + step).iterator();
    List<T> results = new ArrayList<>(files);
    try (ParseAhead<Integer, List<T>> ahead =
        new ParseAhead<>(
            context,
            workers,
            () -> starts.hasNext() ? starts.next() : null,
            from -> IntStream.range(from, Math.min(files, from + step)).mapToObj(look).toList(),
            unused -> {})) {
      for (List<T> some = ahead.next(); some != null; some = ahead.next()) {
        results.addAll(some);
      }
    }
    return results;
  }
}
