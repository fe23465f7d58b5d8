package dev.waybill.engine.stage;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.run.Task;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.TaskSplit;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.Shortcuts;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.TablePlan;
import dev.waybill.engine.plan.Evolution;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.plan.RowFilter;
import dev.waybill.engine.plan.TextParsers;
import dev.waybill.engine.rejects.Rejects;
import dev.waybill.engine.resume.SplitAccount;
import dev.waybill.engine.transfer.Ledger;
import dev.waybill.engine.transfer.Transfer;
import dev.waybill.engine.transfer.ValueCheck;
import dev.waybill.sql.BatchShape;
import java.io.Serializable;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Loads one split of a table in another process, by the steps that load a table in this one. */
record SplitTask(Table table, int number, TaskSplit split) implements Task<SplitTask.Result> {
  /** What the tasks of a table share: the part of its plan that is plain data. */
  record Table(
      SourceName source,
      BatchShape scanned,
      BatchShape declared,
      @Nullable RowFilter filter,
      TablePlan target,
      TextParsers text,
      boolean verifiesValues,
      @Nullable Evolution evolution,
      SplitWriter.Opener opener,
      long maxRejects)
      implements Serializable {
    static Table of(PlannedTable table, SplitWriter.Opener opener, long maxRejects) {
      return new Table(
          table.source(),
          table.scanned(),
          table.declared(),
          table.filter(),
          table.target(),
          table.text(),
          table.verifiesValues(),
          table.evolution(),
          opener,
          maxRejects);
    }

    private PlannedTable reading(Scan scan) {
      return new PlannedTable(
          source,
          scan,
          scanned,
          declared,
          filter,
          null,
          null,
          null,
          null,
          null,
          target,
          text,
          verifiesValues,
          null,
          evolution,
          null,
          List.of());
    }
  }

  /** How an attempt ended. */
  sealed interface Result extends Serializable {}

  /** The receipt for a split, whose counts and checksums have been checked. */
  record Written(SplitAccount account, Receipt receipt) implements Result {}

  /** A value did not fit a column that {@code --evolve} may widen. */
  record TooNarrow(String need) implements Result {}

  /** This split alone has more bad rows than the load allows. */
  record TooManyRejects(List<Rejection> rejections) implements Result {}

  @Override
  public Result run(LoadContext context) {
    List<Rejection> rejections = Collections.synchronizedList(new ArrayList<>());
    Rejects rejects =
        (name, rejection) -> {
          rejections.add(rejection);
          if (rejections.size() > table.maxRejects()) {
            throw new LoadException(ErrorCode.TOO_MANY_REJECTS, rejection.message());
          }
        };
    // Only the driver could start again.
    Shortcuts.of(context).ruleOutAll();
    PlannedTable own = table.reading(split.open(context));
    Ledger ledger = Ledger.ofSplit(own, context.keepsRawText() ? rejects : null);
    ValueCheck values = table.verifiesValues() ? new ValueCheck(own, context) : null;
    try (SplitWriter writer = table.opener().open(table.target(), number, newName(), context)) {
      long rows =
          new Transfer(own, ledger, context, new FirstFailure())
              .fill(List.of(writer), values, context.jobs())
              .get(0);
      if (values != null) {
        values.compare(writer.readBack());
      }
      return new Written(ledger.takeAccount(rows, List.of()), writer.finish(""));
    } catch (Evolution.TooNarrowException e) {
      return new TooNarrow(e.need);
    } catch (LoadException e) {
      if (e.code() == ErrorCode.TOO_MANY_REJECTS) {
        return new TooManyRejects(List.copyOf(rejections));
      }
      throw e;
    }
  }

  private String newName() {
    return String.format(
        Locale.ROOT, "%06d%019d", number, new SecureRandom().nextLong(Long.MAX_VALUE));
  }
}
