package dev.waybill.jdbc.write;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.StageNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tables that a load makes outside its transaction, because the database commits at each DDL
 * statement. They bear a stage's name until they are published.
 */
final class SideTables {
  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final PlanningSession planning;
  private final Map<TableName, TableName> names = new LinkedHashMap<>();
  private final Set<TableName> discardable = new LinkedHashSet<>();
  private final Map<TableName, JdbcTable> loads = new HashMap<>();
  private final Set<String> newSchemas = new LinkedHashSet<>();
  private final Deque<JdbcSession> writers = new ArrayDeque<>();
  private @Nullable JdbcSession session;

  SideTables(TargetDialect dialect, PlanningSession planning) {
    this.planning = planning;
    this.dialect = dialect;
    this.database = dialect.database();
  }

  /** The session for DDL, which commits each statement. */
  JdbcSession session() {
    if (session == null) {
      session = planning.openWriter();
    }
    return session;
  }

  /** Creates the stage of a new table, and returns its name. */
  TableName create(String stageName, JdbcTable load) throws SQLException {
    String schema = load.name().schema();
    String missingSchema = schema == null ? null : dialect.createSchema(session(), schema);
    // In any other schema, the stage would have that one's readers.
    if (schema != null && missingSchema != null) {
      session().execute(missingSchema);
      newSchemas.add(schema);
    }
    TableName stage = new TableName(schema, dialect.spell(stageName));
    discardable.add(stage);
    session().execute(dialect.createTable(stage, load.columns(), load.request()));
    names.put(stage, load.name());
    loads.put(stage, load);
    return stage;
  }

  TableName createScratch(String stageName, JdbcTable load) throws SQLException {
    TableName scratch = dialect.createScratch(session(), stageName, load);
    discardable.add(scratch);
    return scratch;
  }

  boolean hasNewTables() {
    return !names.isEmpty();
  }

  /** Refuses to go on if another load has created one of the new tables. */
  void requireFreeNames() throws SQLException {
    for (TableName name : names.values()) {
      if (!dialect.describe(session(), name).isEmpty()) {
        throw new LoadException(
            ErrorCode.CONFLICT,
            "another load created table %s first, so this one loaded nothing; run it again"
                .formatted(name));
      }
    }
  }

  /** Adds an empty table to those that are published together, and returns the name it will get. */
  String addWitness() throws SQLException {
    String loadId = database.context().loadId();
    TableName stage = new TableName(null, StageNames.of(loadId, 0));
    TableName witness = new TableName(null, "_waybill_done_" + loadId);
    discardable.add(stage);
    session().execute("CREATE TABLE %s (id INTEGER PRIMARY KEY)".formatted(database.quote(stage)));
    names.put(stage, witness);
    return witness.name();
  }

  /**
   * A session to fill a stage through, which commits only when told to; null if the server allows
   * no more.
   */
  @Nullable JdbcSession takeWriter() throws SQLException {
    synchronized (writers) {
      if (!writers.isEmpty()) {
        return writers.remove();
      }
    }
    JdbcSession writer = database.openIfAllowed(JdbcDatabase.Access.WRITE);
    if (writer != null) {
      writer.connection().setAutoCommit(false);
    }
    return writer;
  }

  /** Commits a batch through the session for DDL, which writers without their own take in turn. */
  synchronized void writeInTurn(BisectingWriter writer, Batch batch) throws SQLException {
    Connection connection = session().connection();
    connection.setAutoCommit(false);
    writer.write(batch);
    session().commit();
    connection.setAutoCommit(true);
  }

  void release(JdbcSession writer) {
    synchronized (writers) {
      writers.add(writer);
    }
  }

  /** Gives the stages their names. They are still dropped unless {@link #keepPublished} follows. */
  void publish() throws SQLException {
    if (names.isEmpty()) {
      return;
    }
    JdbcSession ddl = session();
    ddl.ignoreCancellation();
    List<Map<TableName, TableName>> steps =
        dialect.renamesAtOnce()
            ? List.of(names)
            : names.entrySet().stream()
                .map(name -> Map.of(name.getKey(), name.getValue()))
                .toList();
    for (Map<TableName, TableName> step : steps) {
      ddl.execute(
          dialect.publish(
              ddl,
              step,
              step.keySet().stream().filter(loads::containsKey).map(loads::get).toList()));
      discardable.removeAll(step.keySet());
      discardable.addAll(step.values());
    }
  }

  /** Whether a failure means that the session for DDL is gone. */
  boolean isLost(SQLException failure) {
    return session != null && session.isLost(failure);
  }

  void keepPublished() {
    names.values().forEach(discardable::remove);
    newSchemas.clear();
  }

  void close(boolean discard) {
    synchronized (writers) {
      writers.forEach(JdbcSession::close);
    }
    if (session == null) {
      return;
    }
    try (JdbcSession ddl = session) {
      ddl.ignoreCancellation();
      for (TableName table : discard ? discardable : Set.<TableName>of()) {
        try {
          ddl.execute("DROP TABLE " + database.quote(table));
        } catch (SQLException e) {
          // It was never created, or is left to the next load.
        }
      }
      for (String schema : discard ? newSchemas : Set.<String>of()) {
        dialect.dropEmptySchema(ddl, schema);
      }
    } catch (SQLException e) {
      // An empty schema stays.
    }
  }
}
