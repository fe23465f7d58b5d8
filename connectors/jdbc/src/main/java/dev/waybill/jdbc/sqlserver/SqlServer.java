package dev.waybill.jdbc.sqlserver;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.jdbc.session.Database;
import dev.waybill.jdbc.session.Drivers;
import dev.waybill.jdbc.session.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A SQL Server or Azure SQL database. */
public final class SqlServer extends Database {
  public SqlServer(Location location, LoadContext context) {
    super(location, context);
  }

  @Override
  protected Connection connect(Access access) throws SQLException {
    String address = location().text();
    Properties settings = new Properties();
    if (!location().scheme().equals("jdbc")) {
      ServerUrl url = ServerUrl.parse(location());
      address = "jdbc:sqlserver://" + url.hosts();
      settings = settings(url, "SQLCMDPASSWORD");
      if (!url.database().isEmpty()) {
        settings.put("databaseName", url.database());
      }
    }
    // Rows are read from the socket as they are asked for.
    settings.put("responseBuffering", "adaptive");
    settings.put("sendTemporalDataTypesAsStringForBulkCopy", "true");
    // A connection that the driver renews in silence would have lost its transaction.
    settings.put("connectRetryCount", "0");
    return Drivers.connect(
        "com.microsoft.sqlserver.jdbc.SQLServerDriver",
        "com.microsoft.sqlserver:mssql-jdbc",
        address,
        settings);
  }

  @Override
  protected void configure(Session session, Access access) throws SQLException {
    if (access == Access.WRITE) {
      // Too long a text is then an error, and an error ends only its statement.
      session.execute("SET ANSI_WARNINGS ON; SET XACT_ABORT OFF; SET NOCOUNT OFF");
    }
  }

  @Override
  public String quote(String name) {
    return '[' + name.replace("]", "]]") + ']';
  }

  @Override
  public String literal(String text) {
    return "N" + super.literal(text);
  }

  @Override
  public boolean releasesSavepoints() {
    return false;
  }

  @Override
  public @Nullable ErrorCode classify(SQLException failure) {
    return switch (failure.getErrorCode()) {
      case 229, 230, 262, 916, 1088, 2760, 4060, 18456 -> ErrorCode.ACCESS_DENIED;
      case 515, 547, 2601, 2627 -> ErrorCode.CONSTRAINT_VIOLATED;
      case 220, 241, 242, 245, 2628, 4815, 4863, 4864, 8114, 8115, 8152, 8169 ->
          ErrorCode.VALUE_REFUSED;
      case 1205, 1222 -> ErrorCode.TARGET_LOCKED;
      case 1101, 1105, 9002 -> ErrorCode.DISK_FULL;
      case 2714 -> ErrorCode.TABLE_EXISTS;
      default -> super.classify(failure);
    };
  }
}
