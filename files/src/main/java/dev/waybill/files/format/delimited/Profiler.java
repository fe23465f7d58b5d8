package dev.waybill.files.format.delimited;

import dev.waybill.api.LoadContext;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.delimited.Chunker.Chunk;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.TypingRules;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Observes the values of a table's files, from a sample or from all of them. Used once. */
final class Profiler {
  /**
   * What is observed, and by which rules.
   *
   * @param unused the columns that are passed over
   */
  record Scope(TableColumns columns, BitSet unused, TypingRules rules, FileOptions options)
      implements Serializable {
    /** One for each column; null for those that are passed over. */
    @Nullable ColumnProfile[] emptyProfiles() {
      @Nullable ColumnProfile[] profiles = new ColumnProfile[columns.size()];
      for (int i = unused.nextClearBit(0); i < profiles.length; i = unused.nextClearBit(i + 1)) {
        profiles[i] = rules.profile(columns.name(i));
      }
      return profiles;
    }

    /** The same, passing over these columns too. */
    Scope without(BitSet more) {
      BitSet all = (BitSet) unused.clone();
      all.or(more);
      return new Scope(columns, all, rules, options);
    }
  }

  /** As {@link ChunkProfiler#observe} gives them. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Findings(@Nullable ColumnProfile @Nullable [] profiles) {}

  /** Each file's layout, corrected where its rows showed more than its head. */
  final List<TextLayout> layouts;

  final List<ColumnProfile> profiles = new ArrayList<>();
  final Scope scope;

  /** The average length of the sampled records; 0 without a sample. */
  int rowBytes;

  private final ReadLimits limits;
  private final LoadContext context;

  Profiler(List<TextLayout> layouts, Scope scope, ReadLimits limits, LoadContext context) {
    this.layouts = new ArrayList<>(layouts);
    this.scope = scope;
    this.limits = limits;
    this.context = context;
    for (int column = 0; column < scope.columns.size(); column++) {
      profiles.add(scope.rules.profile(scope.columns.name(column)));
    }
  }

  /**
   * Observes the start of the input, and of each file that brings a new column.
   *
   * @return whether that was all of the input
   */
  boolean sample() {
    long left = limits.sample();
    boolean everything = true;
    BitSet seen = (BitSet) scope.unused.clone();
    int[] lastColumns = null;
    for (int file = 0; file < layouts.size(); file++) {
      TextLayout layout = layouts.get(file);
      int[] columns = scope.columns.of(layout);
      int known = seen.cardinality();
      for (int i = 0; columns != lastColumns && i < columns.length; i++) {
        seen.set(columns[i]);
      }
      lastColumns = columns;
      if (left <= 0 && seen.cardinality() == known) {
        everything = false;
        continue;
      }
      context.cancellation().throwIfCancelled();
      ReadLimits once = new ReadLimits(limits.sample(), limits.sample(), limits.record());
      try (Chunker chunker = new Chunker(layout, once, Integer.MAX_VALUE, consumed -> {})) {
        Chunk chunk = chunker.next();
        if (chunk != null) {
          left -= chunk.to - chunk.from;
          everything &= chunk.isLast;
          rowBytes = Math.max(rowBytes, (chunk.to - chunk.from) / chunk.records + 1);
          @Nullable ColumnProfile[] found = observe(List.of(chunk)).profiles;
          if (found == null) {
            observeWithoutPad(file);
          } else {
            add(found);
          }
        }
      }
    }
    return everything;
  }

  void observeEverything() {
    for (int from = 0, to = 1; from < layouts.size(); from = to++) {
      // A file with a pad is observed alone, as what it shows may have to be discarded.
      while (to < layouts.size() && !isPadded(from) && !isPadded(to)) {
        to++;
      }
      if (observe(layouts.subList(from, to), Long.MAX_VALUE) == End.MISSING_PAD) {
        observeWithoutPad(from);
      }
    }
  }

  /**
   * Observes about so many bytes from the start of files that have no pad.
   *
   * @return whether that was all of them
   */
  boolean observeFirst(long bytes) {
    return observe(layouts, bytes) == End.LAST_ROW;
  }

  private enum End {
    LAST_ROW,
    ENOUGH,
    MISSING_PAD
  }

  private End observe(List<TextLayout> files, long mostBytes) {
    @Nullable ColumnProfile[] all = scope.emptyProfiles();
    End end = End.LAST_ROW;
    try (TableChunks<Findings> chunks =
        new TableChunks<>(
            files, limits, Integer.MAX_VALUE, bytes -> {}, context, this::observe, unused -> {})) {
      for (Findings next = chunks.next(); next != null; next = chunks.next()) {
        if (next.profiles == null) {
          return End.MISSING_PAD;
        }
        for (int column = 0; column < all.length; column++) {
          if (all[column] != null) {
            all[column].merge(Objects.requireNonNull(next.profiles[column]));
          }
        }
        if (Objects.requireNonNull(chunks.position()).bytesBefore() > mostBytes) {
          end = End.ENOUGH;
          break;
        }
      }
    }
    add(all);
    return end;
  }

  private Findings observe(List<Chunk> chunks) {
    return new Findings(ChunkProfiler.observe(chunks, scope, context.keepsRawText()));
  }

  private boolean isPadded(int file) {
    return layouts.get(file).dialect().padded();
  }

  private void observeWithoutPad(int file) {
    layouts.set(file, layouts.get(file).withoutPadding());
    observe(layouts.subList(file, file + 1), Long.MAX_VALUE);
  }

  private void add(@Nullable ColumnProfile[] found) {
    for (int column = 0; column < found.length; column++) {
      if (found[column] != null) {
        profiles.get(column).merge(found[column]);
      }
    }
  }
}
