package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.run.Task;
import dev.waybill.api.run.TaskRunner;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.PortableFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds where a large file can be split between records. A line break may stand inside quotes, so a
 * task guesses where its range starts, and reports where it ends. A guess counts only if the range
 * before it ends there; otherwise the range is read again from that end. The first range starts at
 * the first row, so every boundary is one that a single reader would have passed.
 */
final class SplitFinder {
  private static final long GUESS = -1;
  private static final long UNREADABLE = -2;
  private static final int MOST_ROUNDS = 8;

  /**
   * Whole records of a file.
   *
   * @param start 0 for the first row, wherever that is
   * @param line the one on which they start or, from a task, how many they take
   */
  record Span(long start, long end, long line) implements Serializable {}

  private SplitFinder() {}

  /** Whether records can be found by their bytes, and mean the same without their neighbours. */
  static boolean suits(TextLayout layout) {
    return layout.charset().equals(UTF_8)
        && layout.width() > 1
        && !layout.dialect().padded()
        && layout.file().seekable() != null;
  }

  /**
   * Splits files, all in the same jobs.
   *
   * @return by the index of each file, its spans; none for a file that has to be read whole
   */
  static Map<Integer, List<Span>> find(List<TextLayout> layouts, long bytes, TaskRunner cluster) {
    List<Search> searches = new ArrayList<>();
    for (TextLayout layout : layouts) {
      long size = layout.file().size();
      int count = TaskSplits.ranges(size, bytes);
      TextLayout unopened = layout.unopened();
      PortableFile file = requireNonNull(layout.file().portable());
      for (int i = 0; i < count; i++) {
        long limit = i == count - 1 ? size : size / count * (i + 1);
        searches.add(new Search(unopened, file, i == 0 ? 0 : GUESS, size / count * i, limit));
      }
    }
    List<Span> found = new ArrayList<>(cluster.run(searches));
    for (int round = 1; round < MOST_ROUNDS; round++) {
      List<Integer> wrong =
          IntStream.range(0, found.size())
              .filter(i -> !follows(searches, found, i) && found.get(i - 1).end() != UNREADABLE)
              .boxed()
              .toList();
      List<Span> again =
          cluster.run(wrong.stream().map(i -> searches.get(i).at(found.get(i - 1).end())).toList());
      IntStream.range(0, wrong.size()).forEach(i -> found.set(wrong.get(i), again.get(i)));
    }
    return proven(searches, found);
  }

  private static boolean follows(List<Search> searches, List<Span> found, int index) {
    return searches.get(index).start() == 0
        || found.get(index).start() == found.get(index - 1).end();
  }

  private static Map<Integer, List<Span>> proven(List<Search> searches, List<Span> found) {
    Map<Integer, List<Span>> spans = new HashMap<>();
    Set<Integer> unproven = new HashSet<>();
    long line = 0;
    for (int i = 0; i < found.size(); i++) {
      Span span = found.get(i);
      int file = searches.get(i).layout().index();
      boolean isLast = i == found.size() - 1 || searches.get(i + 1).start() == 0;
      if (span.end() == UNREADABLE
          || !follows(searches, found, i)
          || (isLast && span.end() != searches.get(i).limit())) {
        unproven.add(file);
      } else if (span.end() > span.start()) {
        spans
            .computeIfAbsent(file, key -> new ArrayList<>())
            .add(new Span(span.start(), span.end(), line));
        line = (span.start() == 0 ? 0 : line) + span.line();
      }
    }
    spans.keySet().removeAll(unproven);
    return spans;
  }

  /** Reads up to the first end of a record that is past the limit. */
  private record Search(TextLayout layout, PortableFile file, long start, long near, long limit)
      implements Task<Span> {
    Search at(long known) {
      return new Search(layout, file, known, near, limit);
    }

    @Override
    public Span run(LoadContext context) {
      TextLayout whole = layout.of(file.open(context));
      try {
        long from = start == GUESS ? nextLine(whole.file()) : start;
        return from > limit || from == whole.file().size()
            ? new Span(from, from, 0)
            : read(whole, from, context);
      } catch (IOException e) {
        throw LoadException.ofFile(
            ErrorCode.SOURCE_FAILED, "cannot read " + whole.file().name(), e);
      }
    }

    private long nextLine(InputFile whole) throws IOException {
      try (InputStream text =
          new BufferedInputStream(new PartialFile(whole, near, limit).open(bytes -> {}))) {
        long position = near + 1;
        for (int next = text.read(); next >= 0 && next != '\n'; next = text.read()) {
          position++;
        }
        return position;
      }
    }

    private Span read(TextLayout whole, long from, LoadContext context) throws IOException {
      TextLayout rest = PartialFile.of(whole, from, whole.file().size(), 0);
      long position = from == 0 ? markBytes(whole.file()) + whole.dataOffset() : from;
      long line = rest.dataLine();
      try (Chunker chunker =
          new Chunker(rest, ReadLimits.of(context), Integer.MAX_VALUE, bytes -> {})) {
        while (position <= limit) {
          context.cancellation().throwIfCancelled();
          try (Chunker.Chunk chunk = chunker.next()) {
            if (chunk == null) {
              break;
            }
            long base = position - chunk.from;
            RecordCursor records =
                new RecordCursor(
                    whole.dialect(), chunk.bytes, chunk.from, chunk.to, chunk.firstLine, 0);
            while (position <= limit && records.skip()) {
              position = base + records.position();
              line = records.nextLine();
            }
          }
        }
        return new Span(from, position, line);
      } catch (LoadException e) {
        // After a wrong guess a quote may never close. If it really does not, reading will say so.
        if (e.code() == ErrorCode.LIMIT_EXCEEDED) {
          return new Span(from, UNREADABLE, 0);
        }
        throw e;
      }
    }

    private static long markBytes(InputFile whole) throws IOException {
      byte[] mark = "\uFEFF".getBytes(UTF_8);
      try (InputStream first = new PartialFile(whole, 0, mark.length).open(bytes -> {})) {
        return Arrays.equals(first.readAllBytes(), mark) ? mark.length : 0;
      }
    }
  }
}
