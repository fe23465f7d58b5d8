package dev.waybill.kit.sql.dialect;

/** A table that the load creates. */
public interface NewSqlTable extends SqlTable {
  /** How a new table gets its rows. */
  enum Creation {
    /** It is created in the transaction, and written directly. Kept splits are renamed. */
    IN_PLACE,
    /** A stage with the table's whole definition is filled, and renamed by the commit. */
    RENAME,
    /** A stage is filled, and then copied into the table. */
    COPY
  }

  Creation creation();

  /**
   * Creates the table in the transaction. A table of {@link Creation#RENAME} needs no such step.
   */
  default void create() {}

  /** Says that the rows have passed their checks, long before the commit. */
  default void filled(long rows) {}

  /** Drops {@link TableRequest#dropped}, right before the table is created or gets its name. */
  void dropOld();

  /** Makes a filled stage the new table. Called by the commit, in the order of the tables. */
  void rename(StageTable stage);
}
