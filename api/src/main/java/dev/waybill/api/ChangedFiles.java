package dev.waybill.api;

/** What a load of new files does with one that has changed since it was loaded. */
public enum ChangedFiles {
  /** Takes back the rows of its earlier version, and loads it. */
  REPLACE,
  /** Loads it again, and leaves the rows of its earlier version. */
  APPEND,
  /** Leaves it out. */
  SKIP
}
