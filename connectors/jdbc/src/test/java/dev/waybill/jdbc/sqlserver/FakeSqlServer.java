package dev.waybill.jdbc.sqlserver;

import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.Target;
import dev.waybill.jdbc.Proxies;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.TransactionMark;
import dev.waybill.jdbc.sqlite.Sqlite;
import dev.waybill.jdbc.sqlite.SqliteTarget;
import dev.waybill.jdbc.write.JdbcTarget;
import dev.waybill.jdbc.write.TargetDialect;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;
import org.sqlite.SQLiteCommitListener;
import org.sqlite.SQLiteConnection;

/**
 * The target {@code fakesqlserver:PATH}: an SQLite file that ends transactions as SQL Server and
 * its driver do, marked by the real dialect.
 */
public final class FakeSqlServer implements Connector {
  @Override
  public boolean serves(Location location) {
    return location.scheme().equals("fakesqlserver");
  }

  @Override
  public Abilities abilities(Location location) {
    return Abilities.of("SQL Server", Ability.WRITE, Ability.SQL_STEPS);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    throw Ability.READ.notDeclared();
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    Location location = request.location();
    Sqlite file = new Sqlite(Location.of("sqlite:" + location.afterScheme()), context);
    JdbcDatabase fake =
        new JdbcDatabase(location, context) {
          @Override
          protected Connection connect(Access access) throws SQLException {
            return imitation(DriverManager.getConnection("jdbc:sqlite:" + location.afterScheme()));
          }

          @Override
          protected TransactionMark mark(JdbcSession session) throws SQLException {
            return new SqlServer(location, context).mark(session);
          }

          @Override
          public boolean releasesSavepoints() {
            return false;
          }

          @Override
          public @Nullable ErrorCode classify(SQLException failure) {
            return file.classify(failure);
          }
        };
    SqliteTarget sql = new SqliteTarget(file);
    return JdbcTarget.open(
        Proxies.of(
            TargetDialect.class,
            (self, method, arguments) ->
                method.getName().equals("database") ? fake : Proxies.call(sql, method, arguments)),
        table -> openSource(SourceRequest.of(location, table), context));
  }

  private static Connection imitation(Connection real) throws SQLException {
    AtomicLong transaction = new AtomicLong();
    real.unwrap(SQLiteConnection.class)
        .addCommitListener(
            new SQLiteCommitListener() {
              @Override
              public void onCommit() {
                transaction.incrementAndGet();
              }

              @Override
              public void onRollback() {
                transaction.incrementAndGet();
              }
            });
    Function.create(
        real,
        "CURRENT_TRANSACTION_ID",
        new Function() {
          @Override
          protected void xFunc() throws SQLException {
            result(transaction.get());
          }
        });
    return Proxies.of(
        Connection.class,
        (self, method, arguments) -> {
          try {
            return Proxies.call(real, method, arguments);
          } catch (SQLException e) {
            if (!method.getName().equals("rollback") || arguments == null) {
              throw e;
            }
            // The driver sends IF @@TRANCOUNT > 0 ROLLBACK TRAN, and the next statement begins
            // anew.
            try (Statement statement = real.createStatement()) {
              statement.execute("BEGIN");
            }
            return null;
          }
        });
  }
}
