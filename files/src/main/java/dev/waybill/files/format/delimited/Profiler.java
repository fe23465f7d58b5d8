package dev.waybill.files.format.delimited;

import dev.waybill.api.LoadContext;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.ParseAhead;
import dev.waybill.files.format.delimited.Chunker.Chunk;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.TypingRules;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Observes the values of a table's files, from a sample or from all of them. Used once. */
final class Profiler {
  /**
   * What is observed, and by which rules.
   *
   * @param unused the columns that are passed over
   */
  record Scope(TableColumns columns, BitSet unused, TypingRules rules, FileOptions options)
      implements Serializable {}

  /** The profiles of one file's fields over some of its rows, and whether those lack its pad. */
  private record Findings(List<ColumnProfile> fields, boolean lacksPad) {}

  /** Each file's layout, corrected where its rows showed more than its head. */
  final List<TextLayout> layouts;

  final List<ColumnProfile> profiles = new ArrayList<>();
  final Scope scope;
  private final TableColumns columns;
  private final TypingRules rules;
  private final FileOptions options;
  private final ReadLimits limits;
  private final LoadContext context;

  Profiler(List<TextLayout> layouts, Scope scope, ReadLimits limits, LoadContext context) {
    this.layouts = new ArrayList<>(layouts);
    this.scope = scope;
    this.columns = scope.columns;
    this.rules = scope.rules;
    this.options = scope.options;
    this.limits = limits;
    this.context = context;
    for (int column = 0; column < columns.size(); column++) {
      profiles.add(rules.profile(columns.name(column)));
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
    BitSet seen = new BitSet();
    for (TextLayout layout : List.copyOf(layouts)) {
      int known = seen.cardinality();
      for (int column : columns.of(layout)) {
        seen.set(column);
      }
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
          Findings findings = observe(layout, chunk);
          if (findings.lacksPad) {
            observeAll(dropPadding(layout));
          } else {
            add(layout, findings.fields);
          }
        }
      }
    }
    return everything;
  }

  void observeEverything() {
    List.copyOf(layouts).forEach(this::observeAll);
  }

  private void observeAll(TextLayout layout) {
    List<ColumnProfile> fields = emptyProfiles(layout);
    boolean lacksPad = false;
    try (Chunker chunker = new Chunker(layout, limits, Integer.MAX_VALUE, consumed -> {});
        ParseAhead<Chunk, Findings> ahead =
            new ParseAhead<>(
                context, chunker::next, chunk -> observe(layout, chunk), unused -> {})) {
      for (Findings next = ahead.next(); next != null; next = lacksPad ? null : ahead.next()) {
        lacksPad = next.lacksPad;
        for (int field = 0; field < fields.size(); field++) {
          fields.get(field).merge(next.fields.get(field));
        }
      }
    }
    if (lacksPad) {
      observeAll(dropPadding(layout));
    } else {
      add(layout, fields);
    }
  }

  private TextLayout dropPadding(TextLayout layout) {
    // A task has only some of the table's files.
    int position = layout.index() - layouts.get(0).index();
    layouts.set(position, layout.withoutPadding());
    return layouts.get(position);
  }

  private Findings observe(TextLayout layout, Chunk chunk) {
    try (chunk) {
      List<ColumnProfile> fields = emptyProfiles(layout);
      RowCursor rows =
          new RowCursor(layout, chunk, options, context.keepsRawText(), reportedLater -> {});
      int[] used = usedFields(layout);
      while (rows.next()) {
        if (rows.record.lacksPad) {
          return new Findings(fields, true);
        }
        observeRow(rows, used, fields);
      }
      return new Findings(fields, false);
    }
  }

  private int[] usedFields(TextLayout layout) {
    int[] targets = columns.of(layout);
    return IntStream.range(0, targets.length).filter(i -> !scope.unused.get(targets[i])).toArray();
  }

  private static void observeRow(RowCursor rows, int[] used, List<ColumnProfile> fields) {
    RecordCursor record = rows.record;
    long origin = rows.origin();
    for (int i = 0, count = rows.fields(); i < used.length && used[i] < count; i++) {
      int field = used[i];
      record.select(field);
      fields.get(field).observe(record.value, record.valueFrom, record.valueTo, origin);
    }
  }

  private List<ColumnProfile> emptyProfiles(TextLayout layout) {
    List<ColumnProfile> fields = new ArrayList<>();
    for (int column : columns.of(layout)) {
      fields.add(rules.profile(columns.name(column)));
    }
    return fields;
  }

  private void add(TextLayout layout, List<ColumnProfile> fields) {
    int[] targets = columns.of(layout);
    for (int field = 0; field < targets.length; field++) {
      profiles.get(targets[field]).merge(fields.get(field));
    }
  }
}
