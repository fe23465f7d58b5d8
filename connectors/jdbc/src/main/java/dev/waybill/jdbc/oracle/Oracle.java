package dev.waybill.jdbc.oracle;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.net.WatchedSockets;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcDrivers;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.TransactionMark;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** An Oracle database. */
public final class Oracle extends JdbcDatabase {
  public Oracle(Location location, LoadContext context) {
    super(location, context);
  }

  @Override
  protected Connection connect(Access access) throws SQLException {
    String address = location().text();
    Properties settings = new Properties();
    if (!location().scheme().equals("jdbc")) {
      ServerUrl url = ServerUrl.parse(location());
      for (String name : url.parameters().keySet()) {
        if (name.matches("(?i).*(ssl|tls).*")) {
          throw ignoredTlsParameter(
              name,
              "for TLS, write the URL as jdbc:oracle:thin:USER/PASSWORD@tcps://HOST:PORT/SERVICE");
        }
      }
      address = "jdbc:oracle:thin:@//" + url.hosts() + "/" + url.database();
      settings = settings(url, "ORACLE_PASSWORD");
    }
    // Otherwise a float is bound as a NUMBER, which has no NaN and a smaller range.
    settings.put("oracle.jdbc.SetFloatAndDoubleUseBinary", "true");
    // A server refuses to connect a machine whose zone it does not know by name.
    settings.put("oracle.jdbc.timezoneAsRegion", "false");
    WatchedSockets.KeepAlive keepAlive = WatchedSockets.KeepAlive.USUAL;
    settings.putIfAbsent("oracle.net.keepAlive", "true");
    settings.putIfAbsent("oracle.net.TCP_KEEPIDLE", String.valueOf(keepAlive.idleSeconds()));
    settings.putIfAbsent(
        "oracle.net.TCP_KEEPINTERVAL", String.valueOf(keepAlive.intervalSeconds()));
    settings.putIfAbsent("oracle.net.TCP_KEEPCOUNT", String.valueOf(keepAlive.count()));
    return JdbcDrivers.connect(
        "oracle.jdbc.OracleDriver", "com.oracle.database.jdbc:ojdbc17", address, settings);
  }

  /** The driver sets these from the machine's zone and locale. */
  @Override
  protected void configure(JdbcSession session, Access access) throws SQLException {
    session.execute(
        "ALTER SESSION SET TIME_ZONE = '+00:00' NLS_LANGUAGE = 'AMERICAN' NLS_TERRITORY = 'AMERICA'");
    session.execute("ALTER SESSION SET NLS_NCHAR_CONV_EXCP = 'TRUE'");
  }

  /** A transaction has no id before its first change, unless one is asked for in this way. */
  @Override
  protected TransactionMark mark(JdbcSession session) throws SQLException {
    session.execute(
        "DECLARE id VARCHAR2(200); BEGIN id := DBMS_TRANSACTION.LOCAL_TRANSACTION_ID(TRUE); END;");
    return TransactionMark.ofValue(
        session, "SELECT DBMS_TRANSACTION.LOCAL_TRANSACTION_ID FROM dual");
  }

  @Override
  public boolean releasesSavepoints() {
    return false;
  }

  @Override
  public @Nullable ErrorCode classify(SQLException failure) {
    return switch (failure.getErrorCode()) {
      case 1017, 1031, 1045, 1950, 28000, 41900 -> ErrorCode.ACCESS_DENIED;
      case 1, 1400, 2290, 2291, 2292 -> ErrorCode.CONSTRAINT_VIOLATED;
      case 1426, 1438, 1461, 1722, 12713, 12899, 14400 -> ErrorCode.VALUE_REFUSED;
      case 54, 60 -> ErrorCode.TARGET_LOCKED;
      case 1536, 1653, 1654 -> ErrorCode.DISK_FULL;
      case 955 -> ErrorCode.TABLE_EXISTS;
      case 28, 3113, 3114, 17002, 17008, 17410 -> ErrorCode.CONNECTION_FAILED;
      default -> super.classify(failure);
    };
  }
}
