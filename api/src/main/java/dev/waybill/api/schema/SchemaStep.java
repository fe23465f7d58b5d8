package dev.waybill.api.schema;

import dev.waybill.api.LeftBehind;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * SQL that makes one object of a migration. It has the names that the objects will end up with.
 *
 * @param kind such as {@code index}
 * @param table the loaded table that it makes, or whose rows it waits for
 * @param touched the tables that it makes or locks, each with its schema
 * @param undo for a step before the tables, what drops its object again
 * @param optional whether the migration goes on, and lists the object, if the target refuses it
 */
public record SchemaStep(
    Phase phase,
    String kind,
    String name,
    String sql,
    @Nullable TableName table,
    List<TableName> touched,
    @Nullable String undo,
    boolean optional) {

  /** When a step runs. */
  public enum Phase {
    /** What tables need, such as their types; and tables that need each other. */
    BEFORE_TABLES,
    TABLE,
    /** A primary or unique key, which has its table to itself. */
    KEY,
    INDEX,
    FOREIGN_KEY,
    AFTER_TABLES,
    /** What must wait for the last row: triggers, and the values of sequences. */
    CUT_OVER
  }

  /** A step that belongs to no table. */
  public static SchemaStep of(Phase phase, String kind, String name, String sql) {
    return new SchemaStep(phase, kind, name, sql, null, List.of(), null, false);
  }

  public SchemaStep on(@Nullable TableName loaded, List<TableName> tables) {
    return new SchemaStep(phase, kind, name, sql, loaded, tables, undo, optional);
  }

  public SchemaStep undoneBy(@Nullable String statement) {
    return new SchemaStep(phase, kind, name, sql, table, touched, statement, optional);
  }

  public SchemaStep asOptional() {
    return new SchemaStep(phase, kind, name, sql, table, touched, undo, true);
  }

  /** How the message of its failure begins. */
  public String cannotMake() {
    return "cannot make the %s %s".formatted(kind, Texts.printable(name));
  }

  public LeftBehind leftBehind(String reason) {
    return new LeftBehind(kind, name, sql, reason);
  }
}
