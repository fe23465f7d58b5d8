package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.DataType;
import dev.waybill.files.format.json.value.JsonBuffer;
import dev.waybill.files.format.json.value.JsonRecords;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the writers of one batch share: the records, and what is wrong with them. They go a column
 * at a time, so faults are put back into the order of the text here.
 */
final class Conversion {
  /**
   * The first refused value of a record.
   *
   * @param column the outermost member that holds it
   * @param reason what is wrong with it, and a remedy
   */
  record Refusal(int value, @Nullable String column, String reason) {}

  final JsonRecords records;

  /** By record. */
  final SortedMap<Integer, Refusal> refusals = new TreeMap<>();

  /** The table's column that is being written. */
  @Nullable String column;

  // By the number of a key: the struct that last looked it up, and the member that it found.
  private final StructPlan[] structs;
  private final int[] positions;

  private int misleading = Integer.MAX_VALUE;

  Conversion(JsonRecords records) {
    this.records = records;
    structs = new StructPlan[records.keyCount()];
    positions = new int[structs.length];
  }

  /** {@link StructPlan#positionOf} for a member's key, which is looked up only once. */
  int position(StructPlan struct, int member) {
    int key = records.keyNumber(member);
    if (structs[key] != struct) {
      structs[key] = struct;
      positions[key] = struct.positionOf(records.key(member));
    }
    return positions[key];
  }

  /** Notes that a value would have changed the plan. */
  void mislead(int value) {
    misleading = Math.min(misleading, value);
  }

  /** The first record with such a value, or {@link JsonRecords#NONE}. */
  int misleadingRecord() {
    return misleading == Integer.MAX_VALUE ? JsonRecords.NONE : records.recordOf(misleading);
  }

  void refuse(int value, String reason) {
    refusals.merge(
        records.recordOf(value),
        new Refusal(value, column, reason),
        (one, other) -> one.value() <= other.value() ? one : other);
  }

  void refuseKind(int value, DataType type) {
    refuse(
        value,
        JsonBuffer.quote(records, value)
            + " is "
            + records.kind(value).phrase
            + ", which "
            + type
            + " does not hold; use a JSON column, or set such rows aside with --rejects");
  }
}
