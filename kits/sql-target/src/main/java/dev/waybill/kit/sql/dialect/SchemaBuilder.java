package dev.waybill.kit.sql.dialect;

import dev.waybill.api.TableName;

/** A database's side of what a migration does once all of its tables have their rows. */
public interface SchemaBuilder {

  /** The session that sees the new tables. */
  SqlSession session();

  /** For SQL in that session: a new table's own rows. */
  String rows(TableName table);

  /** Whether the checks were in place while the rows came. */
  default boolean hasChecked() {
    return true;
  }

  /**
   * Adds the foreign keys ahead of {@link #finish}, where that tests them more quickly than the kit
   * would.
   *
   * @return whether they are now known to hold
   */
  default boolean proveForeignKeys() {
    return false;
  }

  /** Runs the steps that are left, or has the commit do so. No row breaks a constraint by now. */
  void finish();
}
