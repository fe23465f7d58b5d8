package dev.waybill.testkit;

import dev.waybill.Load;
import java.util.List;

/** A fresh, empty source, with a way to fill it that shares no code with Waybill. */
public interface TestSource {
  /** What to give to {@code waybill load} for the only table that the source has. */
  String location(String table);

  /** A load that reads that table, and has no target yet. */
  default Load from(String table) {
    return Load.from(location(table));
  }

  /** Makes an empty table with the columns of some rows, if adding them would not. */
  default void create(String table, TestRows rows) {}

  /**
   * Adds rows to a table. Columns are INTEGER or VARCHAR, or have a type of {@link #edgeValues}.
   */
  void fill(String table, TestRows rows);

  /** Those of {@link EdgeValues#all} that the source can hold, or the values that it can. */
  List<EdgeValues> edgeValues();

  /** Whether a table has columns of its own. Otherwise only its rows tell them. */
  default boolean declaresColumns() {
    return true;
  }
}
