package dev.waybill.jdbc.mysql;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.jdbc.session.Database;
import dev.waybill.jdbc.session.Drivers;
import dev.waybill.jdbc.session.Session;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB server. */
public final class MySql extends Database {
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

  private final ServerUrl url;

  public MySql(Location location, LoadContext context) {
    super(location, context);
    url = ServerUrl.parse(location);
    String zeroDates = url.parameters().get(ZERO_DATES);
    if (zeroDates != null && !zeroDates.equals("null")) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "zeroDates cannot be %s; write zeroDates=null, or leave it out"
              .formatted(Texts.quote(zeroDates)));
    }
  }

  boolean nullsZeroDates() {
    return url.parameters().containsKey(ZERO_DATES);
  }

  @Override
  protected Connection connect(Access access) throws SQLException {
    Map<String, String> fixed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    fixed.putAll(FIXED);
    fixed.put("allowLocalInfile", String.valueOf(access == Access.WRITE));
    if (!url.database().isEmpty()) {
      fixed.put("database", url.database());
    }
    Properties settings = settings(url, "MYSQL_PWD");
    settings.keySet().removeIf(fixed::containsKey);
    settings.putAll(fixed);
    return Drivers.connect(
        "org.mariadb.jdbc.Driver",
        "org.mariadb.jdbc:mariadb-java-client",
        "jdbc:mariadb://" + (url.hosts().isEmpty() ? "localhost" : url.hosts()) + "/",
        settings);
  }

  @Override
  protected void configure(Session session, Access access) throws SQLException {
    // Either side of a load may keep the other waiting for long.
    session.execute(
        "SET time_zone = '+00:00', sql_select_limit = 18446744073709551615, net_read_timeout = %1$s, net_write_timeout = %1$s, wait_timeout = %1$s"
            .formatted(WEEK_SECONDS));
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
      // A trigger's SIGNAL, and MySQL's CHECK.
      case 1644, 3819 -> ErrorCode.CONSTRAINT_VIOLATED;
      default -> super.classify(failure);
    };
  }
}
