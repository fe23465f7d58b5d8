package dev.waybill.testkit.connector;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Any target, with a fault: {@code lostreply://LOCATION} commits and does not say so, {@code
 * lostrequest://LOCATION} never gets the commit, and a load into {@code cancelled://LOCATION} is
 * cancelled while it writes.
 */
public final class FaultConnector extends WrappingConnector {
  private static final long MILLIS_BEFORE_CANCELLING = 50;

  @Override
  public boolean serves(Location location) {
    return Set.of("lostreply", "lostrequest", "cancelled").contains(location.scheme());
  }

  @Override
  Target wrap(Target target, String scheme, LoadContext context) {
    if (scheme.equals("cancelled")) {
      return withWriters(
          target,
          (writer, plan) -> {
            CompletableFuture.delayedExecutor(MILLIS_BEFORE_CANCELLING, TimeUnit.MILLISECONDS)
                .execute(context.cancellation()::cancel);
            return writer;
          });
    }
    boolean commits = scheme.equals("lostreply");
    return overriding(Target.class, target, "begin", arguments -> losing(target.begin(), commits));
  }

  private static Transaction losing(Transaction transaction, boolean commits) {
    return overriding(
        Transaction.class,
        transaction,
        "commit",
        arguments -> {
          if (commits) {
            transaction.commit((HistoryEntry) arguments[0]);
          }
          throw new LoadException(ErrorCode.COMMIT_UNKNOWN, "the line broke during the commit");
        });
  }
}
