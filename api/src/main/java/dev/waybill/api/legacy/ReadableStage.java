package dev.waybill.api.legacy;

import dev.waybill.api.source.Scan;

/** A stage whose rows can be read back, which {@code --verify values} needs. */
public interface ReadableStage extends OldStage {
  /**
   * Reads the sealed rows from where they are stored; the request has said that they would be
   * inspected. The scan has the plan's columns in its order, in whatever types hold them exactly.
   */
  Scan readBack();
}
