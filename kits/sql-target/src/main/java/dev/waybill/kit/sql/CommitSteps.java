package dev.waybill.kit.sql;

import dev.waybill.api.LoadException;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The work that a load leaves to its commit. Tables add to it from several threads. */
final class CommitSteps {
  private final boolean defersWrites;
  private final Deque<Runnable> childrenFirst = new ArrayDeque<>();
  private final List<Runnable> tables = new ArrayList<>();
  private final List<Runnable> afterTables = new ArrayList<>();
  private final List<Runnable> afterCommit = new ArrayList<>();

  CommitSteps(boolean defersWrites) {
    this.defersWrites = defersWrites;
  }

  /** See {@link DatabaseTransaction#defersWrites}. */
  boolean defersWrites() {
    return defersWrites;
  }

  /**
   * Runs a step within the transaction: now, or in the commit if the transaction begins only there.
   */
  void write(Runnable step) {
    if (defersWrites) {
      finishTable(step);
    } else {
      step.run();
    }
  }

  /** Adds a step that runs after those of the tables that come later, which may be its children. */
  synchronized void afterChildren(Runnable step) {
    childrenFirst.push(step);
  }

  synchronized void runChildrenFirst() {
    childrenFirst.forEach(Runnable::run);
  }

  synchronized void finishTable(Runnable step) {
    tables.add(step);
  }

  synchronized void afterTables(Runnable step) {
    afterTables.add(step);
  }

  /** Adds a step that tidies up. If it fails, a later load does the same. */
  synchronized void afterCommit(Runnable step) {
    afterCommit.add(step);
  }

  /** Runs the tables' own steps that have not run yet. */
  synchronized void finishTables() {
    tables.forEach(Runnable::run);
    tables.clear();
  }

  synchronized void runBeforeCommit() {
    finishTables();
    afterTables.forEach(Runnable::run);
  }

  synchronized void runAfterCommit() {
    for (Runnable step : afterCommit) {
      try {
        step.run();
      } catch (LoadException e) {
        // The rows are published, so the load has succeeded.
      }
    }
  }
}
