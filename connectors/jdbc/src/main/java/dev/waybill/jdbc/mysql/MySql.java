package dev.waybill.jdbc.mysql;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.api.net.WatchedSockets;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcDrivers;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.SessionProbe;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB server. */
public final class MySql extends JdbcDatabase {
  /** What follows the columns of each table that Waybill creates. */
  static final String TABLE_OPTIONS = " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4";

  /**
   * A condition that is always true, and makes a binary log of mixed format take a statement's
   * rows, not its text. That text names two tables, and would stop a replica whose filter lets only
   * one of them through.
   */
  static final String LOGGED_AS_ROWS = "(TRUE OR UUID() IS NULL)";

  private static final String ZERO_DATES = "zeroDates";

  /** What exactness and safety rest on, whatever the URL says. */
  private static final Map<String, String> FIXED =
      Map.of(
          // The text protocol prints a FLOAT with six digits.
          "useServerPrepStmts", "true",
          "cachePrepStmts", "false",
          "tinyInt1isBit", "false",
          "transformedBitIsBoolean", "false",
          "yearIsDateType", "false",
          // Keeps the driver from passing a DATETIME through the machine's zone.
          "connectionTimeZone", "UTC",
          "preserveInstants", "true",
          "forceConnectionTimeZoneToSession", "false",
          "allowMultiQueries", "false",
          "autocommit", "true");

  private static final int WEEK_SECONDS = 7 * 24 * 3600;
  private static final int NOT_IN_THIS_ENGINE = 1178;

  /** The server's limit, that on each user, and an account's own. */
  private static final Set<Integer> CONNECTION_LIMITS = Set.of(1040, 1203, 1226);

  /** Keeps other warnings from crowding out those that {@link LegacyText} looks for. */
  private static final String ALL_WARNINGS = "/*M! , max_error_count = 65535 */";

  /** Each server skips the other's comment. */
  private static final String NO_TIME_LIMITS =
      "/*M!100300 , max_statement_time = 0, idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0, idle_write_transaction_timeout = 0 */ /*!50708 , max_execution_time = 0 */";

  private final ServerUrl url;
  private final Watching watching;

  public MySql(Location location, LoadContext context) {
    super(location, context);
    url = ServerUrl.parse(location);
    boolean ownSockets =
        url.parameters().keySet().stream()
            .anyMatch(name -> name.matches("(?i)socketFactory|localSocket|pipe"));
    watching = ownSockets ? Watching.CALLS : Watching.SOCKETS;
    String zeroDates = url.parameters().get(ZERO_DATES);
    if (zeroDates != null && !zeroDates.equals("null")) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "zeroDates cannot be %s; write zeroDates=null, or leave it out"
              .formatted(Texts.quote(zeroDates)));
    }
  }

  /** The zone in which the load stores instants. */
  String zoneName() {
    ZoneId zone = context().timeZone();
    return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }

  boolean nullsZeroDates() {
    return url.parameters().containsKey(ZERO_DATES);
  }

  @Override
  protected Connection connect(Access access) throws SQLException {
    String ignored = TlsParameters.ignored(url.parameters());
    if (ignored != null) {
      throw ignoredTlsParameter(
          ignored,
          "to encrypt and check the server, write sslMode=verify-full, with serverSslCert=FILE for a private authority; to encrypt alone, write sslMode=trust");
    }
    Map<String, String> fixed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    fixed.putAll(FIXED);
    fixed.put("allowLocalInfile", String.valueOf(access != Access.READ));
    // A connection that the driver moves to another server would lose its settings and locks.
    fixed.put("permitRedirect", "false");
    if (watching() == Watching.SOCKETS) {
      fixed.put("socketFactory", WatchedSockets.class.getName());
    }
    if (!url.database().isEmpty()) {
      fixed.put("database", url.database());
    }
    Properties settings = settings(url, "MYSQL_PWD");
    settings.keySet().removeIf(fixed::containsKey);
    settings.putAll(fixed);
    return JdbcDrivers.connect(
        "org.mariadb.jdbc.Driver",
        "org.mariadb.jdbc:mariadb-java-client",
        "jdbc:mariadb://" + (url.hosts().isEmpty() ? "localhost" : url.hosts()) + "/",
        settings);
  }

  @Override
  protected Watching watching() {
    return watching;
  }

  @Override
  protected SessionProbe probe(JdbcSession session) throws SQLException {
    return ProcessProbe.of(session);
  }

  @Override
  protected void configure(JdbcSession session, Access access) throws SQLException {
    // Either side of a load may keep the other waiting for long.
    session.execute(
        "SET time_zone = '+00:00', sql_select_limit = 18446744073709551615, net_read_timeout = %1$s, net_write_timeout = %1$s, wait_timeout = %1$s %2$s %3$s"
            .formatted(WEEK_SECONDS, NO_TIME_LIMITS, ALL_WARNINGS));
    if (access != Access.READ) {
      session.execute(
          "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION,NO_ZERO_DATE,NO_ZERO_IN_DATE', sql_notes = 1, max_error_count = 64");
    }
  }

  /** With a stream to send, the driver never opens a file, whichever one a server asks for. */
  @Override
  protected void configure(Statement statement) throws SQLException {
    LoadDataSender.offer(statement, InputStream.nullInputStream());
  }

  /** A trigger may have written to a table of Aria, which has no savepoints. */
  @Override
  public @Nullable Savepoint savepoint(JdbcSession session) throws SQLException {
    try {
      return super.savepoint(session);
    } catch (SQLException e) {
      if (e.getErrorCode() == NOT_IN_THIS_ENGINE) {
        return null;
      }
      throw e;
    }
  }

  @Override
  protected boolean isConnectionLimit(SQLException failure) {
    return CONNECTION_LIMITS.contains(failure.getErrorCode());
  }

  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  /** For a session that writes, where backslashes escape. */
  @Override
  public String literal(String text) {
    return super.literal(text.replace("\\", "\\\\"));
  }

  @Override
  public @Nullable ErrorCode classify(SQLException failure) {
    return switch (failure.getErrorCode()) {
      case 1044, 1045, 1142, 1143, 1227, 1356, 1698 -> ErrorCode.ACCESS_DENIED;
      case 1053, 1927 -> ErrorCode.CONNECTION_FAILED;
      case 1205, 1213 -> ErrorCode.TARGET_LOCKED;
      case 1021, 1114 -> ErrorCode.DISK_FULL;
      case 1050 -> ErrorCode.TABLE_EXISTS;
      // A column without a value, a trigger's SIGNAL, and MySQL's CHECK.
      case 1364, 1644, 3819 -> ErrorCode.CONSTRAINT_VIOLATED;
      default -> super.classify(failure);
    };
  }
}
