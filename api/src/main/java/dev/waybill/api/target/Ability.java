package dev.waybill.api.target;

import dev.waybill.api.Mode;

/** What not every target can do. The engine refuses a load that needs one, before any row moves. */
public enum Ability {
  /** {@link Mode#MERGE}: the stage of an existing table is a {@link MergingStage}. */
  MERGE,
  /** {@link TableRequest#changes} are made in the load's own commit. */
  EVOLVE
}
