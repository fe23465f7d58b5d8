package dev.waybill.compat.lakexpress.credentials;

import dev.waybill.api.TableName;
import org.jspecify.annotations.Nullable;

/** A kind of database server, and the little SQL that an export writes for it. */
public enum ServerDialect {
  POSTGRESQL,
  SQLSERVER,
  MYSQL,
  ORACLE;

  /** By a {@code ds_type}; null for any other. */
  static @Nullable ServerDialect named(String type) {
    return switch (type) {
      case "postgres", "postgresql" -> POSTGRESQL;
      case "mssql", "sqlserver" -> SQLSERVER;
      case "mysql", "mariadb" -> MYSQL;
      case "oracle" -> ORACLE;
      default -> null;
    };
  }

  public String identifier(String name) {
    return switch (this) {
      case POSTGRESQL, ORACLE -> '"' + name.replace("\"", "\"\"") + '"';
      case SQLSERVER -> '[' + name.replace("]", "]]") + ']';
      case MYSQL -> '`' + name.replace("`", "``") + '`';
    };
  }

  public String table(TableName name) {
    return (name.schema() == null ? "" : identifier(name.schema()) + ".") + identifier(name.name());
  }

  /** The server's clock, some seconds ago. */
  public String secondsAgo(long seconds, boolean zoned) {
    if (seconds > 0 && !zoned) {
      return localSecondsAgo(seconds);
    }
    return switch (this) {
      case POSTGRESQL, MYSQL -> "CURRENT_TIMESTAMP(6) - INTERVAL '%s' SECOND".formatted(seconds);
      case ORACLE -> "SYSTIMESTAMP - NUMTODSINTERVAL(%s, 'SECOND')".formatted(seconds);
      case SQLSERVER ->
          "DATEADD(SECOND, -%s, SYSDATETIME%s())".formatted(seconds, zoned ? "OFFSET" : "");
    };
  }

  /**
   * A time without a zone may be in UTC or in the server's zone. By the earlier of the two, a row
   * may wait longer than was asked, but never less.
   */
  private String localSecondsAgo(long seconds) {
    String sql =
        switch (this) {
          // A session's own zone hides the server's, which the log is written in too.
          case POSTGRESQL ->
              """
              LEAST(now() AT TIME ZONE 'UTC', now() AT TIME ZONE coalesce(
                (SELECT substr(setting, 10) FROM pg_db_role_setting, unnest(setconfig) setting
                 WHERE setrole = 0 AND starts_with(setting, 'TimeZone=')
                   AND setdatabase = (SELECT oid FROM pg_database WHERE datname = current_database())),
                current_setting('log_timezone'))) - INTERVAL '%s' SECOND""";
          case MYSQL ->
              "LEAST(UTC_TIMESTAMP(6), CONVERT_TZ(UTC_TIMESTAMP(6), '+00:00', @@global.time_zone)) - INTERVAL '%s' SECOND";
          case ORACLE ->
              "LEAST(SYS_EXTRACT_UTC(SYSTIMESTAMP), CAST(SYSTIMESTAMP AS TIMESTAMP)) - NUMTODSINTERVAL(%s, 'SECOND')";
          case SQLSERVER ->
              "DATEADD(SECOND, -%s, IIF(SYSDATETIME() < SYSUTCDATETIME(), SYSDATETIME(), SYSUTCDATETIME()))";
        };
    return sql.formatted(seconds);
  }
}
