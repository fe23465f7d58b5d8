package dev.waybill.jdbc.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.source.View;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.read.Decoding;
import dev.waybill.jdbc.read.Decodings;
import dev.waybill.jdbc.read.JdbcListedTable;
import dev.waybill.jdbc.read.ListedColumn;
import dev.waybill.jdbc.read.ResultColumn;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.read.StandardTypes;
import dev.waybill.jdbc.read.UndecodableValueException;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads MySQL and MariaDB in one repeatable-read transaction. */
public final class MySqlSource implements SourceDialect {
  private static final String USERS_SCHEMAS =
      "NOT IN ('mysql', 'information_schema', 'performance_schema', 'sys')";
  private static final String ZERO_DATE_REMEDY =
      "; correct it, or add zeroDates=null to the source's URL to load such dates as NULL";

  /** Hears of the moment at which a source's view is taken. */
  public interface Observer {
    default void beforeView(JdbcSession session, List<TableName> tables) throws SQLException {}

    default void afterView(JdbcSession session) throws SQLException {}
  }

  private final MySql database;
  private final Observer observer;

  public MySqlSource(MySql database) {
    this(database, new Observer() {});
  }

  public MySqlSource(MySql database, Observer observer) {
    this.database = database;
    this.observer = observer;
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public @Nullable String defaultSchema(JdbcSession session) throws SQLException {
    String name = session.text("SELECT DATABASE()");
    return name.isEmpty() ? null : name;
  }

  @Override
  public boolean readsEverySchema() {
    return false;
  }

  @Override
  public List<JdbcListedTable> tables(JdbcSession session, boolean everySchema)
      throws SQLException {
    return session.query(
        """
        SELECT t.table_schema, t.table_name, t.table_type, t.data_length, t.table_comment, t.engine, e.transactions
        FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine
        WHERE (t.table_schema = DATABASE()%s) AND t.table_type NOT IN ('SEQUENCE', 'TEMPORARY')
        ORDER BY 1, 2"""
            .formatted(everySchema ? " OR t.table_schema " + USERS_SCHEMAS : ""),
        row -> {
          boolean view = row.getString(3).contains("VIEW");
          String notice =
              "NO".equals(row.getString(7))
                  ? "the table's engine, %s, has no transactions, so it is not read at the same moment as the load's other tables"
                      .formatted(row.getString(6))
                  : null;
          return new JdbcListedTable(
              new TableName(row.getString(1), row.getString(2)),
              view,
              row.getLong(4),
              view ? null : row.getString(5),
              notice);
        });
  }

  @Override
  public List<ListedColumn> columns(JdbcSession session, List<TableName> tables)
      throws SQLException {
    Map<TableName, List<ListedColumn>> columns = new HashMap<>();
    for (String schema :
        tables.stream().map(table -> requireNonNull(table.schema())).distinct().toList()) {
      columns.putAll(
          columns(session, "table_schema = ?", schema).stream()
              .collect(Collectors.groupingBy(ListedColumn::table)));
    }
    List<ListedColumn> wanted = new ArrayList<>();
    for (TableName table : tables) {
      List<ListedColumn> found = columns.getOrDefault(table, List.of());
      // A schema's listing can pass over a table that is being altered, and says nothing of it.
      wanted.addAll(
          found.stream().anyMatch(column -> column.keyPosition() > 0)
              ? found
              : columns(
                  session,
                  "table_schema = ? AND table_name = ?",
                  requireNonNull(table.schema()),
                  table.name()));
    }
    return wanted;
  }

  private static List<ListedColumn> columns(JdbcSession session, String condition, String... names)
      throws SQLException {
    record Key(TableName table, String column) {}
    // A server joins these two views by scanning one for each row of the other.
    Map<Key, Integer> keys =
        session
            .query(
                "SELECT table_schema, table_name, column_name, seq_in_index FROM information_schema.statistics WHERE index_name = 'PRIMARY' AND "
                    + condition,
                row ->
                    Map.entry(
                        new Key(
                            new TableName(row.getString(1), row.getString(2)), row.getString(3)),
                        row.getInt(4)),
                names)
            .stream()
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    return session
        .query(
            "SELECT table_schema, table_name, column_name, is_nullable = 'YES', column_comment, 0 FROM information_schema.columns WHERE %s ORDER BY ordinal_position"
                .formatted(condition),
            ListedColumn::of,
            names)
        .stream()
        .map(
            column ->
                new ListedColumn(
                    column.table(),
                    column.name(),
                    column.nullable(),
                    column.comment(),
                    keys.getOrDefault(new Key(column.table(), column.name()), 0)))
        .toList();
  }

  @Override
  public View begin(JdbcSession session, List<TableName> tables) throws SQLException {
    observer.beforeView(session, tables);
    join(session);
    observer.afterView(session);
    return new View(false, null);
  }

  @Override
  public void join(JdbcSession session) throws SQLException {
    session.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    session.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
  }

  @Override
  public boolean drainsOnClose() {
    return true;
  }

  @Override
  public DatabaseSchema schema(
      JdbcSession session,
      List<TableName> tables,
      TableSelection selection,
      @Nullable String targetSystem)
      throws SQLException {
    return new MySqlCatalog(database)
        .read(session, tables, defaultSchema(session), selection, targetSystem);
  }

  @Override
  public List<Decoding> decodings(ResultColumn column) {
    String name = column.typeName();
    boolean unsigned = name.contains("UNSIGNED");
    return switch (name.split(" ", -1)[0]) {
      case "TINYINT" -> List.of(Decodings.integer(unsigned ? TypeKind.UTINYINT : TypeKind.TINYINT));
      case "SMALLINT" ->
          List.of(Decodings.integer(unsigned ? TypeKind.USMALLINT : TypeKind.SMALLINT));
      case "YEAR" -> List.of(Decodings.integer(TypeKind.SMALLINT));
      case "MEDIUMINT" -> List.of(Decodings.integer(TypeKind.INTEGER));
      case "INT", "INTEGER" ->
          List.of(Decodings.integer(unsigned ? TypeKind.UINTEGER : TypeKind.INTEGER));
      case "BIGINT" ->
          List.of(
              unsigned
                  ? Decodings.integer(
                      TypeKind.UBIGINT,
                      Decodings.map(ResultSet::getBigDecimal, BigDecimal::longValue))
                  : Decodings.integer(TypeKind.BIGINT));
      case "BIT" ->
          List.of(
              column.precision() == 1
                  ? Decodings.bool(Decodings.unlessNull(ResultSet::getBoolean))
                  : Decodings.integer(
                      TypeKind.UBIGINT,
                      Decodings.map(
                          ResultSet::getBytes, bytes -> new BigInteger(1, bytes).longValue())));
      case "FLOAT" -> List.of(Decodings.real());
      case "DATE" -> List.of(dated(Decodings.date(unlessZero(LocalDate.class))));
      case "DATETIME" ->
          List.of(dated(Decodings.timestamp(DataType.TIMESTAMP, unlessZero(LocalDateTime.class))));
      case "TIMESTAMP" ->
          List.of(
              dated(Decodings.timestamp(DataType.TIMESTAMPTZ, unlessZero(LocalDateTime.class))));
      case "TIME" ->
          List.of(
              Decodings.time(DataType.MICROSECONDS, Decodings.as(Duration.class)),
              Decodings.interval(Decodings.as(Duration.class))
                  .noting(
                      "is read as INTERVAL, as it holds times that are negative or beyond 24 hours"));
      case "JSON" -> List.of(Decodings.utf8(DataType.JSON, LegacyText.GETTER));
      case "UUID" -> StandardTypes.uuid();
      // The server sends text as utf8mb4, which unlike UTF-8 may hold surrogates.
      case "CHAR", "VARCHAR", "ENUM", "SET" ->
          List.of(Decodings.utf8(StandardTypes.textType(column), LegacyText.GETTER));
      case "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT" ->
          List.of(Decodings.utf8(DataType.VARCHAR, LegacyText.GETTER));
      case "GEOMETRY",
          "POINT",
          "LINESTRING",
          "POLYGON",
          "MULTIPOINT",
          "MULTILINESTRING",
          "MULTIPOLYGON",
          "GEOMETRYCOLLECTION" ->
          List.of(
              Decodings.bytes(DataType.BLOB, ResultSet::getBytes)
                  .noting(
                      "is read as the server stores a geometry, four bytes of SRID and then WKB; use ST_AsText in --select for text"));
      default -> StandardTypes.decodings(column);
    };
  }

  @Override
  public UnaryOperator<String> guard(
      JdbcSession session,
      String query,
      List<ResultColumn> columns,
      boolean ordered,
      boolean stored)
      throws SQLException {
    return LegacyText.guard(database, session, query, columns, ordered, stored);
  }

  @Override
  public void checkWarnings(Statement statement) throws SQLException {
    LegacyText.checkWarnings(statement);
  }

  private Decoding dated(Decoding decoding) {
    return new Decoding(decoding.type(), decoding.decoder(), null, database.nullsZeroDates());
  }

  /** The driver gives null for a zero date, and throws for one that is partly zero. */
  private <T> Decodings.Getter<T> unlessZero(Class<T> javaType) {
    return (result, column) -> {
      String text;
      try {
        T value = result.getObject(column, javaType);
        text = value == null ? result.getString(column) : null;
        if (text == null) {
          return value;
        }
      } catch (DateTimeException | SQLDataException e) {
        text = "";
      }
      throw database.nullsZeroDates()
          ? UndecodableValueException.nulled("zero date")
          : UndecodableValueException.refused(
              text,
              (text.isEmpty()
                      ? "is a date whose month or day is zero or does not exist"
                      : "is a zero date, which no calendar has")
                  + ZERO_DATE_REMEDY);
    };
  }

  /** The session's zone is UTC. */
  @Override
  public String timeLiteral(ResultColumn column, TypeKind kind, String text) {
    return database.literal(text);
  }

  @Override
  public Instant clock(JdbcSession session) throws SQLException {
    return Instant.EPOCH.plus(
        session.number("SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))"),
        ChronoUnit.MICROS);
  }

  @Override
  public String checksum(List<ResultColumn> columns) {
    return columns.stream()
        .map(
            column ->
                "COALESCE(CONCAT(LENGTH(%s), ':', CAST(%<s AS BINARY)), 'N')"
                    .formatted(summed(column)))
        .collect(
            joining(", ", "BIT_XOR(CAST(CONV(LEFT(MD5(CONCAT(", ")), 15), 16, 10) AS UNSIGNED))"));
  }

  /** A FLOAT's text has six digits, and a text that is longer than a packet would be NULL. */
  private String summed(ResultColumn column) {
    String name = database.quote(column.name());
    return switch (column.jdbcType()) {
      case Types.REAL, Types.FLOAT -> "(" + name + " + 0e0)";
      case Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.VARBINARY,
          Types.LONGVARBINARY,
          Types.BLOB,
          Types.CLOB,
          Types.OTHER ->
          "IF(LENGTH(%s) > 1000, UNHEX(MD5(%<s)), CAST(%<s AS BINARY))".formatted(name);
      default -> name;
    };
  }
}
