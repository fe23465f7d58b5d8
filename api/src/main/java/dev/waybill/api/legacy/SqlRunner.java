package dev.waybill.api.legacy;

/** A target that runs a user's own SQL, as the SQL steps of a pipeline need. */
public interface SqlRunner extends OldTarget {
  /**
   * Runs a statement, now or in the commit, in a transaction of this target, which then stages no
   * table. Names without a schema are those of the tables that a load makes. The rows of a result
   * are discarded.
   */
  void execute(OldTransaction transaction, String statement);

  /** Whether a rollback undoes CREATE, ALTER and DROP. If not, each commits what came before it. */
  default boolean hasTransactionalDdl() {
    return true;
  }
}
