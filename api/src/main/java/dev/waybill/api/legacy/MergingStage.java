package dev.waybill.api.legacy;

import dev.waybill.api.MergeCounts;

/** The stage of a merge into an existing table. */
public interface MergingStage extends OldStage {
  /**
   * Merges the sealed rows into the table, for the commit to publish. No two have the same key. A
   * NULL in a key equals a NULL; a row whose values are all equal already is not written; columns
   * that the load lacks keep their values.
   *
   * @return the staged rows by what became of them
   */
  MergeCounts merge();
}
