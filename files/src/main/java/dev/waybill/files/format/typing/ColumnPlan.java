package dev.waybill.files.format.typing;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.io.Serializable;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;

/** How one column is read: its type, and the spelling of its values. Thread-safe. */
public final class ColumnPlan implements Serializable {
  final ColumnProfile profile;
  final Interpretation reading;
  final boolean guarded;
  private final Origins origins;

  ColumnPlan(ColumnProfile profile, Evidence seen, Origins origins) {
    this.profile = profile;
    this.reading = profile.reading();
    this.guarded = seen == Evidence.SAMPLE && !profile.isFinal();
    this.origins = origins;
  }

  public DataType type() {
    return reading.type();
  }

  public Column column() {
    return Column.of(profile.name, type());
  }

  /**
   * Whether a value that is written as ISO does, or with a decimal point, has its usual meaning.
   */
  public boolean readsCanonicalAsIs() {
    return switch (TypeFamily.of(type())) {
      case NUMBER -> reading.spelling() == NumberText.POINT && reading.openPairs() == 0;
      case TIME -> profile.rules.patterns.isEmpty();
      case BOOLEAN, TEXT, OTHER -> true;
    };
  }

  /** The remedy for a value that the type has no room for. */
  String widening() {
    return profile.declared
        ? "name a wider --type, or convert it in --select"
        : "widen the column (see --evolve)";
  }

  /** What the user may want to act on, such as why the column stays text. */
  public List<String> notices() {
    return new Explanation(profile, reading, origins).notices();
  }

  /** How the values were understood, where there was a choice. */
  public List<String> decisions() {
    return new Explanation(profile, reading, origins).decisions();
  }

  /**
   * Makes a vector for the column, which grows if the estimates are too low.
   *
   * @param mostBytes what the text of all the rows' values cannot exceed
   */
  public FieldVector newVector(BufferAllocator allocator, int rows, long mostBytes) {
    FieldVector vector = BatchLayout.field(profile.name, type()).createVector(allocator);
    if (vector instanceof VarCharVector text) {
      text.allocateNew(
          Math.min(mostBytes, (long) rows * profile.averageBytes()) + ColumnWriter.TEXT_SLACK,
          rows);
    } else {
      ((BaseFixedWidthVector) vector).allocateNew(rows);
    }
    return vector;
  }

  /** A writer into an empty vector of this type's {@link BatchLayout}, which the caller owns. */
  public ColumnWriter writer(FieldVector vector) {
    return switch (TypeFamily.of(type())) {
      case NUMBER -> new NumberWriter(this, (BaseFixedWidthVector) vector);
      case TIME -> new TimeWriter(this, (BaseFixedWidthVector) vector);
      case BOOLEAN -> new BooleanWriter(this, (BaseFixedWidthVector) vector);
      case TEXT, OTHER -> new TextWriter(this, (VarCharVector) vector);
    };
  }
}
