package dev.waybill.api.legacy;

import dev.waybill.api.target.TablePlan;

/** A target of files that the tasks of a cluster can write. */
public interface ClusterTarget extends OldTarget {
  /**
   * Takes the place of {@link OldTransaction#stage}, in a transaction of this target. All of its
   * tables may be open at once. Closing it also removes what tasks have written.
   */
  SharedStage share(OldTransaction transaction, TablePlan plan);
}
