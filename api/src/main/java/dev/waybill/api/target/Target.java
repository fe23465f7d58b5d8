package dev.waybill.api.target;

import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An open target. The engine calls {@link #describe} and {@link #plan} for each table, which write
 * nothing, then {@link #begin}; a dry run stops before that. A method that belongs to an {@link
 * Ability} is called only if the connector has declared it.
 */
public interface Target extends AutoCloseable {
  /** The longest name of a table or column, in UTF-8 bytes. The engine shortens longer ones. */
  default int maxNameBytes() {
    return Integer.MAX_VALUE;
  }

  /** The dialect whose native types new columns can keep, if any. */
  default @Nullable String dialect() {
    return null;
  }

  /** The name under which the target keeps a table, such as one without a schema if it has none. */
  default TableName localName(TableName name) {
    return name;
  }

  /** The schema that a table's name means where it has none; null if that is no schema at all. */
  default @Nullable String schemaOf(String table) {
    return "main";
  }

  /** The name of the one table that the target can hold, as a file does; null if it holds many. */
  default @Nullable TableName onlyTable() {
    return null;
  }

  /** Whether a replace gives a table the new rows' columns, as files have no definition to keep. */
  default boolean replacesColumns() {
    return false;
  }

  /** Whether a rollback undoes CREATE, ALTER and DROP. If not, each commits what came before it. */
  default boolean hasTransactionalDdl() {
    return true;
  }

  /** Refuses a target that is not there, for a command that would otherwise find it empty. */
  default void requireExists() {}

  /** The table of this name, or null if there is none. */
  @Nullable ExistingTable describe(TableName name);

  /** Those of a load's tables that exist, by the names given. A server is asked for all at once. */
  default Map<TableName, ExistingTable> describeAll(List<TableName> names) {
    Map<TableName, ExistingTable> found = new HashMap<>();
    names.forEach(name -> found.computeIfAbsent(name, this::describe));
    return found;
  }

  /**
   * Whether this name is that of files or of a view, which say what they hold only to a reader of
   * {@link #openTable}.
   */
  default boolean isKnownOnlyByReading(TableName name) {
    return false;
  }

  /**
   * The tables that inherit from a table, and whose rows a load into it leaves alone. The answer
   * holds once all of a load's tables have been described.
   */
  default List<TableName> childTables(TableName table) {
    return List.of();
  }

  /**
   * Opens a table that exists as a source, without its {@link #childTables}.
   *
   * @param withChildren those to read with it all the same, matched by name without the schema
   */
  Source openTable(TableName table, List<TableName> withChildren);

  /**
   * Opens a query that has no source, and may name the target's tables.
   *
   * @return null to leave it to the embedded DuckDB, which sees only files
   */
  default @Nullable Source openQuery(SourceRequest request) {
    return null;
  }

  /** For {@link Ability#REMOTE}: opens files as a source whose tables plan {@link RemoteScan}s. */
  default Source openRemote(SourceRequest request) {
    throw Ability.REMOTE.notDeclared();
  }

  /** For {@link Ability#HISTORY}. */
  default LoadHistory history() {
    throw Ability.HISTORY.notDeclared();
  }

  /** For {@link Ability#PUBLISH}. */
  default Publisher publisher() {
    throw Ability.PUBLISH.notDeclared();
  }

  /**
   * For {@link Ability#RESUME}: what is kept for a table, which is this load's alone until the
   * target is closed. From now on, the table's stage keeps each split that is finished.
   *
   * @throws LoadException with {@link ErrorCode#TARGET_LOCKED} if a running load has claimed it
   */
  default KeptSplits claim(TableName table) {
    throw Ability.RESUME.notDeclared();
  }

  /**
   * For {@link Ability#MIGRATE}: has the new tables that are planned from now on made as a schema
   * defines them. It writes nothing.
   */
  default Migration migrate(MigrationRequest request) {
    throw Ability.MIGRATE.notDeclared();
  }

  /** A name as near to this one as SQL can have it without quotes. */
  default String plainName(String name) {
    if (name.matches("[\\p{L}_][\\p{L}\\p{Nd}_]*")) {
      return name;
    }
    String words = name.replaceAll("[^\\p{L}\\p{Nd}_]+", " ").strip().replace(' ', '_');
    return words.isEmpty() || Character.isDigit(words.codePointAt(0)) ? "_" + words : words;
  }

  /** Maps each column to the target's types, and says what DDL the load needs. */
  TablePlan plan(TableRequest request);

  /** Starts a load, and clears what dead ones left. May be called again after one was closed. */
  Transaction begin();

  @Override
  void close();
}
