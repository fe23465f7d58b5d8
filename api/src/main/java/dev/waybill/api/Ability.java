package dev.waybill.api;

/** What not every connector can do. */
public enum Ability {
  /** Is a source. */
  READ,
  /** Has tables of its own, from which {@code --from-table} and {@code --query} choose. */
  TABLES,
  /** Reads files: several locations at once, and only the new ones with {@code --new-files}. */
  FILES,
  /** Takes {@code --query} as a filter of the chosen tables, not in their place. */
  FILTER_QUERY,
  /** Heeds {@code RestOptions}. */
  PAGING,
  /** Keeps its earlier versions: {@code --at}. */
  TIME_TRAVEL,
  /** Has a place for its files that {@code --data-path} names. */
  DATA_PATH,
  /** Gives the same rows to a later process, which {@code --resume} needs of a source. */
  REREAD,
  /** Has scans that a cluster's tasks can read: {@code --spark}. */
  CLUSTER_READ,
  /** Has a log of its changes: {@code --log}. */
  LOG,
  /** Tells its keys, indexes, defaults and views, as a migration needs of a source. */
  SCHEMA,
  /** Its records are whole, so that {@code --absent null} is the default. */
  WHOLE_RECORDS,

  /** Is a target, which creates, appends and replaces. */
  WRITE,
  /** Takes {@code Write.Merge}. */
  MERGE,
  /** Takes {@code Write.ReplaceRange} and {@code Write.ReplaceFiles}. */
  REPLACE_SOME,
  /** Makes a request's {@code changes} to a table's columns. */
  EVOLVE,
  /** Keeps finished splits beyond a load's end: {@code --resume}. */
  RESUME,
  /** Keeps a history, which {@code --cursor}, {@code --new-files} and {@code --load-id} need. */
  HISTORY,
  /** Holds a DuckDB database's views as views. */
  VIEWS,
  /** Makes another database's schema its own: {@code waybill migrate}. */
  MIGRATE,
  /** Runs the SQL steps of a pipeline. */
  SQL_STEPS,
  /** Makes Parquet files a view or a table: {@code --publish}. */
  PUBLISH,
  /** Holds the files that another target publishes: {@code --via}. */
  VIA,
  /** Reads files from a store by itself: {@code --remote}. */
  REMOTE,
  /** Writes files, and so heeds {@code OutputOptions}. */
  FILE_LAYOUT,
  /** Stores {@code --author} and {@code --message} with a commit. */
  COMMIT_MESSAGE,
  /** Commits several loads as one. */
  JOINT_COMMIT,

  /** Has stages that a cluster's tasks can fill: {@code --spark}. */
  CLUSTER_WRITE;

  /** What a method throws that belongs to this ability, where that is missing. */
  public UnsupportedOperationException notDeclared() {
    return new UnsupportedOperationException("the connector lacks the ability " + this);
  }
}
