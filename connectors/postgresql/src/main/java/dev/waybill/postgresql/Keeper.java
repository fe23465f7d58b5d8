package dev.waybill.postgresql;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import java.sql.SQLException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The connections of a load with {@code --resume}: one whose open transaction holds its claims, so
 * that they end with the process, and one for each part in progress.
 */
final class Keeper implements AutoCloseable {
  /** Time for the server to notice that the load before this one is dead. */
  private static final String PATIENCE = "2s";

  private final ConnectionSettings settings;
  private final LoadContext context;
  private final Lane claims;
  private final Queue<Lane> idle = new ConcurrentLinkedQueue<>();

  Keeper(ConnectionSettings settings, LoadContext context) {
    this.settings = settings;
    this.context = context;
    claims = take();
    claims.execute("cannot start the load", "BEGIN; SET LOCAL lock_timeout = '" + PATIENCE + "'");
  }

  LoadContext context() {
    return context;
  }

  void claim(TableName table, KeptTables kept) {
    claims.call(
        CopyTable.cannotLoad(table),
        session -> {
          try {
            return session.execute("SELECT pg_advisory_xact_lock(" + kept.key() + ")");
          } catch (SQLException e) {
            if (!ServerErrors.is(e, "55P03")) {
              throw e;
            }
            throw new LoadException(
                ErrorCode.TARGET_LOCKED,
                "another load into table %s is running, and holds its kept parts; wait until that ends"
                    .formatted(Texts.quote(table.toString())),
                e);
          }
        });
  }

  /** A lane for the caller to give back, or to close if it has failed. */
  Lane take() {
    Lane lane = idle.poll();
    return lane != null
        ? lane
        : new Lane(Session.open(settings, context.timeZone()), context, true);
  }

  void giveBack(Lane lane) {
    idle.add(lane);
  }

  @Override
  public void close() {
    idle.forEach(Lane::close);
    claims.close();
  }
}
