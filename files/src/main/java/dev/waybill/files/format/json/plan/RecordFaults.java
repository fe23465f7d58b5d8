package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.DataType;
import dev.waybill.files.format.json.value.JsonBuffer;
import dev.waybill.files.format.json.value.JsonRecords;
import org.jspecify.annotations.Nullable;

/** What the writers found wrong with the record in hand. */
final class RecordFaults {
  /** Whether the record would have changed the plan. */
  boolean misled;

  /** The first refused value, what is wrong with it and a remedy. */
  @Nullable String reason;

  /** The outermost member that holds the refused value. */
  @Nullable String column;

  void refuse(String why) {
    if (reason == null) {
      reason = why;
    }
  }

  void refuseKind(JsonRecords records, int value, DataType type) {
    refuse(
        JsonBuffer.quote(records, value)
            + " is "
            + records.kind(value).phrase
            + ", which "
            + type
            + " does not hold; use a JSON column, or set such rows aside with --rejects");
  }
}
