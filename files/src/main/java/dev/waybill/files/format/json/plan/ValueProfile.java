package dev.waybill.files.format.json.plan;

import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.files.format.json.value.JsonRecords;
import java.io.Serializable;
import java.util.List;

/** What the values in one place of the records have shown so far: in a column, or inside one. */
interface ValueProfile {
  /** What turning profiles into plans needs, and what it has to tell. */
  record Planning(Evidence seen, Origins origins, List<String> decisions, List<String> notices)
      implements Serializable {}

  /** Takes note of a value that is not null. */
  void observe(JsonRecords records, int value, long origin);

  /** Whether the values leave their meaning open, so that all of them must be seen. */
  boolean needsEverything();

  /** Whether some numbers are doubles in full, so that later ones will have longer fractions. */
  default boolean isLikelyToWiden() {
    return false;
  }

  /** Takes note of a value's numbers where earlier values had numbers too, and of nothing else. */
  default void observeNumbers(JsonRecords records, int value, long origin) {}

  ValuePlan plan(Planning planning);
}
