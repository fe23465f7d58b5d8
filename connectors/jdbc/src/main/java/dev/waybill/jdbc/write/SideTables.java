package dev.waybill.jdbc.write;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.JdbcStageNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a load creates outside its transaction, because the database commits at each DDL statement.
 * All of it is dropped if the load fails.
 */
final class SideTables {
  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final TargetSessions sessions;

  /** The stages that the commit renames, with their final names. */
  private final Map<TableName, TableName> renames = new LinkedHashMap<>();

  /** The tables that make way for new ones, with the names that they get. */
  private final Map<TableName, TableName> dropped = new LinkedHashMap<>();

  private final Map<TableName, JdbcTable> tablesOfStages = new HashMap<>();
  private final Set<TableName> stages = new LinkedHashSet<>();
  private final Set<TableName> published = new LinkedHashSet<>();
  private final Set<TableName> createdEmpty = new LinkedHashSet<>();
  private final Set<String> newSchemas = new LinkedHashSet<>();
  private @Nullable JdbcSession session;
  private boolean hasMarker;

  SideTables(TargetDialect dialect, TargetSessions sessions) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.sessions = sessions;
  }

  /** The session for DDL, which commits each statement. */
  JdbcSession session() {
    if (session == null) {
      session = sessions.open();
    }
    return session;
  }

  /** Creates a table's schema, and returns false if it is there already. */
  boolean createSchemaOf(TableName table) throws SQLException {
    String schema = table.schema();
    boolean created = schema != null && Ddl.createSchemaOf(dialect, session(), table);
    if (created) {
      newSchemas.add(schema);
    }
    return created;
  }

  /** Creates a stage or a scratch table, which does not outlast the load under that name. */
  void createStage(TableName stage, List<String> statements) throws SQLException {
    stages.add(stage);
    session().execute(statements);
  }

  /** Creates a table under its own name, for the transaction to fill. */
  void createEmpty(TableName table, List<String> statements) throws SQLException {
    // If the first one fails, a table of that name is somebody else's.
    session().execute(statements.get(0));
    createdEmpty.add(table);
    session().execute(statements.subList(1, statements.size()));
  }

  /**
   * @param mayCopy whether the dialect may make the table anew from its plan instead
   */
  void renameAtCommit(TableName stage, JdbcTable table, boolean mayCopy) {
    renames.put(stage, table.name());
    if (mayCopy) {
      tablesOfStages.put(stage, table);
    }
  }

  /** The name that a table has until the commit. */
  TableName stageOf(TableName table) {
    return renames.entrySet().stream()
        .filter(name -> name.getValue().equals(table))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(table);
  }

  /** Has the commit's one step give a table a stage's name, under which it is then dropped. */
  void dropAtCommit(TableName table, String stageName) {
    dropped.put(table, new TableName(table.schema(), stageName));
  }

  boolean hasRenames() {
    return !renames.isEmpty();
  }

  /** Refuses to go on if another load has created one of the new tables. */
  void requireFreeNames() throws SQLException {
    for (TableName name : renames.values()) {
      if (!dropped.containsKey(name) && dialect.exists(session(), name)) {
        throw new LoadException(
            ErrorCode.CONFLICT,
            "another load created table %s first, so this one loaded nothing; run it again"
                .formatted(name));
      }
    }
  }

  /**
   * Adds an empty table to those that are renamed, whose name then marks the load as published.
   * Returns that name.
   */
  String addMarker() throws SQLException {
    String loadId = database.context().loadId();
    TableName stage = new TableName(null, JdbcStageNames.of(loadId, 0));
    TableName marker = new TableName(null, "_waybill_done_" + loadId);
    createStage(
        stage,
        List.of(
            "CREATE TABLE %s (id INTEGER NOT NULL PRIMARY KEY)".formatted(database.quote(stage))));
    renames.put(stage, marker);
    hasMarker = true;
    return marker.name();
  }

  boolean hasMarker() {
    return hasMarker;
  }

  /** Commits a batch through the session for DDL, which writers without their own take in turn. */
  synchronized void writeInTurn(BisectingWriter writer, Batch batch) throws SQLException {
    Connection connection = session().connection();
    connection.setAutoCommit(false);
    writer.write(batch);
    session().commit();
    connection.setAutoCommit(true);
  }

  /** Gives the stages their names. */
  void publish() throws SQLException {
    if (renames.isEmpty()) {
      return;
    }
    JdbcSession ddl = session();
    ddl.ignoreCancellation();
    if (!dropped.isEmpty()) {
      Map<TableName, TableName> swaps = new LinkedHashMap<>(dropped);
      swaps.putAll(renames);
      ddl.execute(dialect.rename(swaps));
      stages.removeAll(renames.keySet());
      stages.addAll(dropped.values());
      return;
    }
    List<Map<TableName, TableName>> steps =
        dialect.renamesAtOnce()
            ? List.of(renames)
            : renames.entrySet().stream()
                .map(name -> Map.of(name.getKey(), name.getValue()))
                .toList();
    for (Map<TableName, TableName> step : steps) {
      List<JdbcTable> tables =
          step.keySet().stream()
              .filter(tablesOfStages::containsKey)
              .map(tablesOfStages::get)
              .toList();
      ddl.execute(dialect.publish(ddl, step, tables));
      stages.removeAll(step.keySet());
      published.addAll(step.values());
    }
  }

  /** Whether a failure means that the session for DDL is gone. */
  boolean isLost(SQLException failure) {
    return session != null && session.isLost(failure);
  }

  void close(CommitOutcome outcome) {
    if (session == null) {
      return;
    }
    try (JdbcSession ddl = session) {
      ddl.ignoreCancellation();
      if (outcome != CommitOutcome.UNKNOWN) {
        stages.forEach(stage -> drop(ddl, stage));
      }
      if (outcome == CommitOutcome.NOT_COMMITTED) {
        undo(ddl);
      }
    } catch (SQLException e) {
      // An empty table or schema stays.
    }
  }

  private void undo(JdbcSession ddl) throws SQLException {
    published.forEach(table -> drop(ddl, table));
    for (TableName table : createdEmpty) {
      // Another load may have found the table and filled it.
      if (ddl.number(database.countOf(database.quote(table))) == 0) {
        drop(ddl, table);
      }
    }
    for (String schema : newSchemas) {
      dialect.dropEmptySchema(ddl, schema);
    }
  }

  private void drop(JdbcSession ddl, TableName table) {
    try {
      ddl.execute("DROP TABLE " + database.quote(table));
    } catch (SQLException e) {
      // It was never created, or is left to the next load.
    }
  }
}
