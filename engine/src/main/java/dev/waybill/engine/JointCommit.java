package dev.waybill.engine;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Waybill;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.target.WaitingLoads;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs several loads and commits them as one. A load that is ready to commit runs the next from
 * within its commit, so that all are open when the last is ready, and a failure unwinds them all.
 */
public final class JointCommit {
  private final List<Function<JointCommit, Waybill>> loads;
  private final Map<Integer, Waybill> waybills = new TreeMap<>();
  private final List<Transaction> held = new ArrayList<>();
  private final List<AutoCloseable> resting = new ArrayList<>();
  private int started;
  private boolean sent;
  private @Nullable LoadException failure;

  private JointCommit(List<Function<JointCommit, Waybill>> loads) {
    this.loads = loads;
  }

  /** Returns the loads' waybills, in their order. */
  public static List<Waybill> run(List<Function<JointCommit, Waybill>> loads) {
    JointCommit joint = new JointCommit(loads);
    try {
      joint.runRest();
    } catch (LoadException e) {
      throw requireNonNullElse(joint.failure, e);
    }
    return List.copyOf(joint.waybills.values());
  }

  private void runRest() {
    while (started < loads.size()) {
      int index = started++;
      try {
        waybills.put(index, loads.get(index).apply(this));
      } catch (LoadException e) {
        throw stop(e, "load %s of %s: ".formatted(index + 1, loads.size()));
      }
    }
  }

  /** Ends the waiting loads with a failure after which none tries again. */
  private LoadException stop(LoadException cause, String place) {
    if (cause.code() == ErrorCode.COMMIT_UNKNOWN) {
      return cause;
    }
    if (failure == null) {
      failure =
          place.isEmpty()
              ? cause
              : new LoadException(cause.code(), place + cause.getMessage(), cause);
    }
    return new LoadException(ErrorCode.CANCELLED, "another load of the commit has failed");
  }

  /** Lets a load's source and target know of those that wait. */
  void introduce(LoadContext context) {
    context.shared(
        WaitingLoads.class, WaitingLoads.class, () -> new WaitingLoads(List.copyOf(held)));
  }

  /** Returns once this and all other loads are committed. */
  void commit(Transaction transaction, @Nullable HistoryEntry entry, LoadContext context) {
    if (failure != null) {
      throw stop(failure, "");
    }
    transaction.hold(entry);
    held.add(transaction);
    if (started < loads.size()) {
      resting.add(DuckDb.of(context).resting());
      runRest();
    }
    if (!sent) {
      sent = true;
      try {
        try (Closer waking = new Closer()) {
          resting.forEach(waking::add);
        }
        held.get(0).commitHeld(held.subList(1, held.size()));
      } catch (LoadException e) {
        throw stop(e, "");
      }
    }
  }
}
