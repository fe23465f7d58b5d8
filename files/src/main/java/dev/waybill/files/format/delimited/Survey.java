package dev.waybill.files.format.delimited;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.delimited.TableChunks.Position;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.ColumnProfile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides how much of a table's text to look at for each column's type. Whatever it leaves unseen
 * is guarded while the rows are read, so the choice changes only the time that a load takes.
 */
final class Survey {
  /** Text of up to so many samples is cheap enough to observe whole. */
  private static final int FEW_SAMPLES = 16;

  /**
   * How far to look on from a late value, against the text before it. Each attempt that fails then
   * gets several times as far as the last, and all of them cost little more than one.
   */
  private static final int LOOK_AHEAD = 3;

  final Profiler.Scope scope;
  final Origins origins;
  private final ReadLimits limits;
  private final LoadContext context;
  private final @Nullable ClusterSplitter cluster;
  private final List<ColumnProfile> profiles = new ArrayList<>();

  /** The columns of which every value has been observed. */
  private final BitSet complete = new BitSet();

  private List<TextLayout> layouts;
  private Evidence seen = Evidence.SAMPLE;
  private int rowBytes;

  /** How much text, from the start, has been observed or has passed the guards. */
  private long bytesKnown;

  private @Nullable Position late;

  Survey(
      List<TextLayout> layouts,
      Profiler.Scope scope,
      ReadLimits limits,
      @Nullable ClusterSplitter cluster,
      LoadContext context) {
    this.layouts = layouts;
    this.scope = scope;
    this.limits = limits;
    this.cluster = cluster;
    this.context = context;
    origins = new Origins(layouts.stream().map(layout -> layout.file().name()).toList(), "line");
  }

  List<TextLayout> layouts() {
    return layouts;
  }

  Evidence seen() {
    return seen;
  }

  /** About the length of a record; 0 if unknown. */
  int rowBytes() {
    return rowBytes;
  }

  boolean hasValues(int column) {
    return profiles.get(column).hasValues();
  }

  ColumnPlan plan(int column) {
    return profiles.get(column).decide(complete.get(column) ? Evidence.EVERYTHING : seen, origins);
  }

  void observeEverything() {
    Profiler all = new Profiler(layouts, scope, limits, context);
    if (cluster == null || !cluster.observe(all)) {
      all.observeEverything();
    }
    adopt(all, Evidence.EVERYTHING);
  }

  /**
   * @param foresees whether to observe all of a column that later values will likely widen
   */
  void sample(boolean foresees) {
    Profiler sample = new Profiler(layouts, scope, limits, context);
    boolean whole = sample.sample();
    rowBytes = sample.rowBytes;
    adopt(sample, whole ? Evidence.EVERYTHING : Evidence.SAMPLE);
    if (!whole) {
      settle(column -> foresees && profiles.get(column).isLikelyToWiden());
    }
  }

  private void adopt(Profiler profiler, Evidence evidence) {
    layouts = profiler.layouts;
    profiles.clear();
    profiles.addAll(profiler.profiles);
    seen = evidence;
  }

  /** Observes all values of some columns, or of all if the meaning of any is open. */
  private void settle(IntPredicate wanted) {
    BitSet open = new BitSet();
    IntStream.range(0, profiles.size())
        .filter(column -> !complete.get(column))
        .filter(wanted)
        .forEach(open::set);
    if (profiles.stream().anyMatch(ColumnProfile::needsEverything)
        || (!open.isEmpty() && hasPads())) {
      observeEverything();
    } else if (!open.isEmpty()) {
      complete(open);
    }
  }

  private void complete(BitSet columns) {
    BitSet others = (BitSet) columns.clone();
    others.flip(0, profiles.size());
    Profiler some = new Profiler(layouts, scope.without(others), limits, context);
    try {
      if (cluster == null || !cluster.observe(some)) {
        some.observeEverything();
      }
    } catch (LoadException e) {
      if (e.code().category() != ErrorCode.Category.DATA) {
        throw e;
      }
      // The reading will come to this row, or to an earlier one that is wrong in another column.
      return;
    }
    columns.stream().forEach(column -> profiles.set(column, some.profiles.get(column)));
    complete.or(columns);
  }

  /** A pad may turn out to be none, which changes the values of all columns. */
  private boolean hasPads() {
    return layouts.stream().anyMatch(layout -> layout.dialect().padded());
  }

  /**
   * Takes note that all values before this position fit the plan, and one soon after it does not.
   *
   * @return whether {@link #mend} is then better than observing everything
   */
  synchronized boolean noteLateValue(Position position) {
    long stored = layouts.stream().mapToLong(layout -> layout.file().size()).sum();
    if (stored <= fewBytes() || hasPads() || position.bytesBefore() < bytesKnown) {
      return false;
    }
    late = position;
    return true;
  }

  private long fewBytes() {
    return (long) FEW_SAMPLES * limits.sample();
  }

  /** Observes the late value and what follows it. The text before it has nothing new to show. */
  synchronized void mend() {
    Position from = late;
    if (from == null) {
      return;
    }
    late = null;
    List<TextLayout> rest = new ArrayList<>(layouts.subList(from.file(), layouts.size()));
    rest.set(0, rest.get(0).startingAt(from.offset(), from.line()));
    Profiler more = new Profiler(rest, scope.without(complete), limits, context);
    long bytes = Math.max(fewBytes(), LOOK_AHEAD * from.bytesBefore());
    boolean toEnd = more.observeFirst(bytes);
    bytesKnown = toEnd ? Long.MAX_VALUE : from.bytesBefore() + bytes;

    BitSet turnedText = new BitSet();
    for (int column = 0; column < profiles.size(); column++) {
      ColumnProfile earlier = profiles.get(column);
      ColumnProfile both = more.profiles.get(column);
      both.merge(earlier);
      profiles.set(column, both);
      turnedText.set(column, isText(both) && !isText(earlier));
    }
    // A notice says why a column is text if most of its values are not, and that takes a count.
    settle(
        column ->
            profiles.get(column).isLikelyToWiden()
                || (turnedText.get(column) && (!toEnd || plan(column).notices().isEmpty())));
  }

  private static boolean isText(ColumnProfile profile) {
    return profile.type().kind() == TypeKind.VARCHAR;
  }
}
