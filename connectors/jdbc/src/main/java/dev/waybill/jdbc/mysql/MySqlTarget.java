package dev.waybill.jdbc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.StageNames;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.write.Ddl;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.RepeatingDialect;
import dev.waybill.jdbc.write.RowSender;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes MySQL and MariaDB through LOAD DATA LOCAL. */
public final class MySqlTarget implements RepeatingDialect {
  private static final int LONGEST_NAME = 64;

  private static final int MOST_KEY_PARTS = 8;
  private static final int KEY_PREFIX = 64;
  private static final int LOCK_WAIT_SECONDS = 3600;
  private static final String IN_TABLE = "table_schema = ? AND table_name = ?";

  /**
   * Makes a binary log of mixed format take a statement's rows, not its text. That text names two
   * tables, and would stop a replica whose filter lets only one of them through.
   */
  private static final String LOGGED_AS_ROWS = "WHERE UUID() IS NOT NULL";

  private final MySql database;
  private String defaultSchema = "";
  private boolean mariaDb;
  private String keyCollation = "";
  private boolean foldsNames;
  private @Nullable List<Map.Entry<TableName, TableName>> cascades;

  public MySqlTarget(MySql database) {
    this.database = database;
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public SourceDialect reader() {
    return new MySqlSource(database);
  }

  @Override
  public void inspect(JdbcSession session) throws SQLException {
    defaultSchema = session.text("SELECT DATABASE()");
    mariaDb = session.text("SELECT VERSION()").contains("MariaDB");
    // The plain binary collation, which alone old servers have, ignores trailing spaces.
    keyCollation =
        session.text(
            "SELECT coalesce(max(collation_name), 'utf8mb4_bin') FROM information_schema.collations WHERE collation_name IN ('utf8mb4_nopad_bin', 'utf8mb4_0900_bin')");
    foldsNames = session.number("SELECT @@lower_case_table_names") != 0;
    if (defaultSchema.isEmpty()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "%s names no database; write it as mysql://USER@HOST/DATABASE"
              .formatted(database.location()));
    }
    if (session.number("SELECT @@local_infile") == 0) {
      throw new LoadException(
          ErrorCode.ACCESS_DENIED,
          "%s does not allow LOAD DATA LOCAL, through which rows are sent; have an administrator run SET GLOBAL local_infile = 1"
              .formatted(database.location()));
    }
  }

  @Override
  public int maxNameBytes() {
    return LONGEST_NAME;
  }

  private String schemaOf(TableName table) {
    return requireNonNullElse(table.schema(), defaultSchema);
  }

  @Override
  public List<JdbcColumn> describe(JdbcSession session, TableName table) throws SQLException {
    List<String> engines =
        session.query(
            "SELECT coalesce(engine, '') FROM information_schema.tables WHERE " + IN_TABLE,
            row -> row.getString(1),
            schemaOf(table),
            table.name());
    if (engines.isEmpty()) {
      return List.of();
    }
    String engine = engines.get(0);
    if (session.number(
            "SELECT count(*) FROM information_schema.engines WHERE engine = ? AND transactions = 'YES' AND savepoints = 'YES'",
            engine)
        == 0) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          engine.isEmpty()
              ? "%s is a view; load into a table".formatted(table)
              : "table %s has the engine %s, which cannot undo a failed load; convert it with ALTER TABLE ... ENGINE=InnoDB"
                  .formatted(table, engine));
    }
    return session.query(
        "SELECT column_name, column_type, is_nullable, column_default, extra, column_comment FROM information_schema.columns WHERE "
            + IN_TABLE
            + " ORDER BY ordinal_position",
        row -> {
          String extra = row.getString(5).toUpperCase(Locale.ROOT);
          boolean counts = extra.contains("AUTO_INCREMENT");
          return JdbcColumn.of(
              row.getString(1),
              MySqlTypes.of(row.getString(2), MySqlComments.zoneIn(row.getString(6)), zoneName()),
              row.getString(3).equals("YES") && !counts,
              row.getString(4) != null || counts,
              extra.matches(".*(VIRTUAL|STORED) GENERATED.*"));
        },
        schemaOf(table),
        table.name());
  }

  @Override
  public TableName storedName(JdbcSession session, TableName table) {
    if (!foldsNames) {
      return table;
    }
    String schema = table.schema();
    if (schema != null) {
      schema = otherSchema(table) == null ? defaultSchema : schema.toLowerCase(Locale.ROOT);
    }
    return new TableName(schema, table.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public List<TableName> cascadesTo(JdbcSession session, TableName table) throws SQLException {
    if (cascades == null) {
      cascades =
          session.query(
              "SELECT unique_constraint_schema, referenced_table_name, constraint_schema, table_name FROM information_schema.referential_constraints WHERE delete_rule NOT IN ('RESTRICT', 'NO ACTION')",
              row ->
                  Map.entry(
                      new TableName(row.getString(1), row.getString(2)),
                      new TableName(row.getString(3), row.getString(4))));
    }
    String parent = new TableName(schemaOf(table), table.name()).toString();
    return cascades.stream()
        .filter(
            key ->
                key.getKey().toString().equalsIgnoreCase(parent)
                    && !key.getValue().equals(key.getKey()))
        .map(Map.Entry::getValue)
        .map(
            child ->
                schemaOf(table).equals(child.schema()) ? new TableName(null, child.name()) : child)
        .toList();
  }

  @Override
  public JdbcColumnType typeFor(DataType source, boolean key, TableRequest table) {
    return MySqlTypes.forNew(source, key, table, mariaDb, keyCollation);
  }

  @Override
  public DataType delivered(DataType source, JdbcColumn column) {
    return MySqlTypes.delivered(source, column);
  }

  @Override
  public @Nullable String notice(DataType source, JdbcColumn column) {
    return source.kind() == TypeKind.TIMESTAMPTZ
        ? "is a DATETIME that holds the time in %s, as a TIMESTAMP ends in 2038"
            .formatted(zoneName())
        : null;
  }

  private String zoneName() {
    ZoneId zone = database.context().timeZone();
    return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }

  @Override
  public @Nullable String createSchema(JdbcSession session, String schema) throws SQLException {
    return session.number(
                "SELECT count(*) FROM information_schema.schemata WHERE schema_name = ?", schema)
            > 0
        ? null
        : "CREATE DATABASE IF NOT EXISTS " + database.quote(schema);
  }

  @Override
  public List<String> createTable(TableName name, List<JdbcColumn> columns, TableRequest request) {
    return List.of(
        Ddl.createTable(database, name, columns, request, column -> comment(commentOf(column)))
            + " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4"
            + comment(request.comment()));
  }

  private String comment(@Nullable String text) {
    return text == null ? "" : " COMMENT " + database.literal(MySqlComments.stored(text));
  }

  private @Nullable String commentOf(Column column) {
    return column.type().kind() == TypeKind.TIMESTAMPTZ
        ? MySqlComments.withZone(column.comment(), zoneName())
        : column.comment();
  }

  @Override
  public boolean keepsComment(String text) {
    return MySqlComments.stored(text).equals(text);
  }

  @Override
  public boolean hasTransactionalDdl() {
    return false;
  }

  @Override
  public TableName createScratch(JdbcSession session, String name, JdbcTable load)
      throws SQLException {
    TableName scratch = new TableName(load.name().schema(), name);
    session.execute(
        "CREATE TEMPORARY TABLE %s %s ENGINE=InnoDB SELECT %s FROM %s %s LIMIT 0"
            .formatted(
                database.quote(scratch),
                load.merges() ? mergeDefinitions(load) : "",
                database.quote(load.columnNames()),
                database.quote(load.name()),
                LOGGED_AS_ROWS));
    return scratch;
  }

  /** The index keeps a join with a table that has none from comparing every pair of rows. */
  private String mergeDefinitions(JdbcTable load) {
    String parts =
        load.columns().stream()
            .filter(column -> load.request().mergeKey().contains(column.name()))
            .filter(
                column -> !column.typeName().matches("(?i)json|geom.*|.*(point|string|polygon)"))
            .limit(MOST_KEY_PARTS)
            .map(
                column ->
                    database.quote(column.name()) + (isLong(column) ? "(" + KEY_PREFIX + ")" : ""))
            .collect(joining(", "));
    return "(%s TINYINT NOT NULL DEFAULT 0%s)"
        .formatted(MARK, parts.isEmpty() ? "" : ", KEY (" + parts + ")");
  }

  private static boolean isLong(JdbcColumn column) {
    Matcher sized =
        Pattern.compile("(?i)(?:var)?(?:char|binary)\\((\\d+)\\).*").matcher(column.typeName());
    return sized.matches()
        ? Integer.parseInt(sized.group(1)) > KEY_PREFIX
        : column.typeName().matches("(?i)[a-z]*(text|blob).*");
  }

  @Override
  public boolean hasTemporaryScratch() {
    return true;
  }

  /** A load holds a named lock, which the server frees when the load's connection ends. */
  @Override
  public void claim(JdbcSession session) throws SQLException {
    session.number("SELECT GET_LOCK(?, 0)", lockOf(database.context().loadId()));
    for (TableName table :
        session.query(
            "SELECT table_schema, table_name FROM information_schema.tables WHERE table_name LIKE 'waybill%'",
            row -> new TableName(row.getString(1), row.getString(2)))) {
      String owner = StageNames.loadId(table.name());
      if (owner != null && session.number("SELECT IS_FREE_LOCK(?)", lockOf(owner)) == 1) {
        try {
          session.execute("DROP TABLE IF EXISTS " + database.quote(table));
        } catch (SQLException e) {
          // Another user's, who will clear it.
        }
      }
    }
  }

  private static String lockOf(String loadId) {
    return "waybill_" + loadId;
  }

  @Override
  public List<String> rename(Map<TableName, TableName> tables) {
    return List.of(
        tables.entrySet().stream()
            .map(
                table -> database.quote(table.getKey()) + " TO " + database.quote(table.getValue()))
            .collect(joining(", ", "RENAME TABLE ", "")));
  }

  /**
   * A replica that takes tables by name has no stage to rename, and would stop. So where there are
   * replicas a table is created from its stage. Only a rename publishes several at once.
   */
  @Override
  public List<String> publish(
      JdbcSession session, Map<TableName, TableName> tables, List<JdbcTable> loads)
      throws SQLException {
    if (loads.size() != 1 || !sendsRowsToReplicas(session)) {
      return rename(tables);
    }
    JdbcTable load = loads.get(0);
    Map<TableName, TableName> witness = new LinkedHashMap<>(tables);
    TableName stage = tables.keySet().iterator().next();
    witness.remove(stage);
    // The server runs a block to its end, even if this process is killed.
    StringJoiner block = new StringJoiner("; ", "BEGIN NOT ATOMIC ", "; END");
    block.add(
        "%s SELECT * FROM %s %s"
            .formatted(
                createTable(load.name(), load.columns(), load.request()).get(0),
                database.quote(stage),
                LOGGED_AS_ROWS));
    if (!witness.isEmpty()) {
      rename(witness).forEach(block::add);
    }
    return List.of(block.add("DROP TABLE IF EXISTS " + database.quote(stage)).toString());
  }

  private boolean sendsRowsToReplicas(JdbcSession session) throws SQLException {
    return mariaDb
        && session.number(
                "SELECT count(*) FROM information_schema.global_status WHERE @@log_bin AND @@binlog_format <> 'STATEMENT' AND variable_name IN ('SLAVE_CONNECTIONS', 'SLAVES_CONNECTED') AND variable_value > 0")
            > 0;
  }

  @Override
  public void dropEmptySchema(JdbcSession session, String schema) throws SQLException {
    if (session.number(
            "SELECT (SELECT count(*) FROM information_schema.tables WHERE table_schema = ?) + (SELECT count(*) FROM information_schema.routines WHERE routine_schema = ?)",
            schema,
            schema)
        == 0) {
      session.execute("DROP DATABASE " + database.quote(schema));
    }
  }

  @Override
  public boolean renamesAtOnce() {
    return true;
  }

  @Override
  public int maxWriters() {
    return database.context().jobs();
  }

  @Override
  public RowSender sender(JdbcSession session, TableName into, JdbcTable load) {
    return new LoadDataSender(database, session, into, load);
  }

  /** The count of a DELETE leaves out the rows that go by a foreign key of the table to itself. */
  @Override
  public long deleteAll(JdbcSession session, TableName table) throws SQLException {
    TableName whole = new TableName(schemaOf(table), table.name());
    long counted =
        requireNonNull(cascades).contains(Map.entry(whole, whole))
            ? session.number("SELECT count(*) FROM %s FOR UPDATE".formatted(database.quote(table)))
            : 0;
    return Math.max(counted, RepeatingDialect.super.deleteAll(session, table));
  }

  @Override
  public List<String> primaryKey(JdbcSession session, TableName table) throws SQLException {
    return session.query(
        "SELECT column_name FROM information_schema.statistics WHERE "
            + IN_TABLE
            + " AND index_name = 'PRIMARY' ORDER BY seq_in_index",
        row -> row.getString(1),
        schemaOf(table),
        table.name());
  }

  @Override
  public String equal(String stored, String staged) {
    return stored + " <=> " + staged;
  }

  /** The bytes alone would not do: those of a FLOAT are six digits of text. */
  @Override
  public String identical(String stored, String staged) {
    return "%1$s <=> %2$s AND CAST(%1$s AS BINARY) <=> CAST(%2$s AS BINARY)"
        .formatted(stored, staged);
  }

  @Override
  public String update(
      String table, String alias, String other, String on, Map<String, String> values) {
    String assignments =
        values.entrySet().stream()
            .map(value -> alias + "." + value.getKey() + " = " + value.getValue())
            .collect(joining(", "));
    return "UPDATE %s AS %s JOIN %s ON %s SET %s".formatted(table, alias, other, on, assignments);
  }

  @Override
  public void lock(JdbcSession session, String name) throws SQLException {
    String shortName = lockOf(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString());
    if (session.number("SELECT GET_LOCK('%s', %s)".formatted(shortName, LOCK_WAIT_SECONDS)) != 1) {
      database.context().cancellation().throwIfCancelled();
      throw new LoadException(
          ErrorCode.TARGET_LOCKED,
          "another load has held the %s for an hour; load again when it is done"
              .formatted(Texts.printable(name)));
    }
  }

  @Override
  public String identity(TableName table) {
    String name = new TableName(schemaOf(table), table.name()).toString();
    return foldsNames ? name.toLowerCase(Locale.ROOT) : name;
  }

  @Override
  public boolean sharesHistory() {
    return true;
  }

  @Override
  public @Nullable String otherSchema(TableName table) {
    return identity(table).equals(identity(new TableName(null, table.name())))
        ? null
        : table.schema();
  }

  @Override
  public String createLoads() {
    return """
        CREATE TABLE IF NOT EXISTS _waybill_loads (
          number BIGINT AUTO_INCREMENT PRIMARY KEY, load_id VARBINARY(3000) NOT NULL UNIQUE,
          committed_at DATETIME(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6), waybill LONGTEXT NOT NULL,
          witness VARCHAR(64), KEY (witness)) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4""";
  }

  @Override
  public String createStates(TableName states) {
    return """
        CREATE TABLE IF NOT EXISTS %s (
          table_name VARBINARY(600) PRIMARY KEY, version BIGINT NOT NULL,
          state LONGTEXT NOT NULL) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4"""
        .formatted(database.quote(states));
  }
}
