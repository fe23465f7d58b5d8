package dev.waybill.jdbc.sqlserver;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.net.Watch;
import dev.waybill.api.net.WatchedSockets;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcDrivers;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.SessionProbe;
import dev.waybill.jdbc.session.TransactionMark;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A SQL Server or Azure SQL database. */
public final class SqlServer extends JdbcDatabase {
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
      for (String name : url.parameters().keySet()) {
        if (name.matches("(?i)(?!sslProtocol$).*(ssl|tls).*")) {
          throw ignoredTlsParameter(
              name,
              "the connection is encrypted and checked by default. Name a private authority with trustStore=FILE&trustStorePassword=PASSWORD");
        }
      }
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
    if (watching() == Watching.SOCKETS) {
      settings.put("socketFactoryClass", WatchedSockets.class.getName());
    }
    return JdbcDrivers.connect(
        "com.microsoft.sqlserver.jdbc.SQLServerDriver",
        "com.microsoft.sqlserver:mssql-jdbc",
        address,
        settings);
  }

  @Override
  protected void configure(JdbcSession session, Access access) throws SQLException {
    if (access == Access.WRITE) {
      // Too long a text is then an error, and an error ends only its statement.
      session.execute("SET ANSI_WARNINGS ON; SET XACT_ABORT OFF; SET NOCOUNT OFF");
    }
  }

  /** The driver passes a factory over when it tries several subnets at once. */
  @Override
  protected Watching watching() {
    String url = location().text().toLowerCase(Locale.ROOT);
    return url.contains("socketfactory") || url.contains("multisubnetfailover")
        ? Watching.CALLS
        : Watching.SOCKETS;
  }

  /** Only a user with VIEW SERVER STATE sees the request of another session. */
  @Override
  protected SessionProbe probe(JdbcSession session) throws SQLException {
    long id = session.number("SELECT @@SPID");
    return other -> {
      long holder =
          other.number(
              "SELECT max(blocking_session_id) FROM sys.dm_exec_requests WHERE session_id = " + id);
      return new Watch.Finding(
          holder > 0 ? "session " + holder + " holds a lock" : "it has not answered yet", false);
    };
  }

  /** The server starts a transaction only when it needs one, as it does for a savepoint. */
  @Override
  protected TransactionMark mark(JdbcSession session) throws SQLException {
    session.connection().setSavepoint();
    return TransactionMark.ofValue(session, "SELECT CURRENT_TRANSACTION_ID()");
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
  public String countOf(String rows) {
    return "SELECT count_big(*) FROM " + rows;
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
