package dev.waybill.engine.rejects;

import dev.waybill.api.Rejection;
import dev.waybill.api.TableName;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where bad rows are set aside. Thread-safe. */
public interface Rejects {
  /** Throws if there are too many. */
  void add(TableName table, Rejection rejection);

  /** Where a table's rows go; null in a cluster's task, which hands them to the driver. */
  default @Nullable Path fileOf(TableName table) {
    return null;
  }
}
