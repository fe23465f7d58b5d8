package dev.waybill.api.target;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A database to be made anew in a target.
 *
 * @param origin the source, without secrets. A later run with the same one may resume this
 * @param names for each of the schema's tables, the name of its {@link TableRequest}
 * @param naming turns any other name of the source into the target's
 * @param retyped the columns to which the user has given a type, in lower case
 * @param setsAside whether rows that break a constraint are to be set aside
 */
public record MigrationRequest(
    DatabaseSchema schema,
    String origin,
    Map<TableName, TableName> names,
    UnaryOperator<String> naming,
    Set<String> retyped,
    Scope scope,
    boolean setsAside,
    boolean resumes,
    boolean dryRun) {

  /** How much of a migration one commit does. */
  public enum Scope {
    WHOLE,
    /** All but what must wait for the last row, as a sync will follow. */
    BEFORE_SYNC,
    /** Only that, in tables that exist. */
    CUT_OVER
  }
}
