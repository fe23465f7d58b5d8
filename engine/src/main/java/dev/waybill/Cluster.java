package dev.waybill;

import dev.waybill.api.run.ClusterConnection;

/**
 * Runs a load's tasks in other processes. It needs to know nothing of loads: it gives a job's bytes
 * to {@link dev.waybill.engine.cluster.Job#read}, runs each task there, and brings back the result.
 */
public interface Cluster {
  /**
   * Called when a load first has tasks.
   *
   * @param mostTasks how many may run at once; 0 for as many as there is room for
   */
  ClusterConnection connect(int mostTasks);
}
