package dev.waybill.engine.stage;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.plan.Resumption;
import dev.waybill.engine.rejects.Rejects;
import dev.waybill.engine.resume.SplitAccount;
import dev.waybill.engine.transfer.Ledger;
import dev.waybill.engine.transfer.Transfer;
import dev.waybill.engine.transfer.ValueCheck;
import dev.waybill.files.commit.ResumeNotes;
import dev.waybill.sql.scan.ResumableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** A table whose splits the target keeps, so that a later run need write only the missing ones. */
final class ResumedSplits implements Splits {
  /** A split that no run has finished. */
  record Missing(ResumedSplits table, int number, Transfer transfer) {}

  private final PlannedTable table;
  private final Resumption resumption;
  private final Ledger total;
  private final LoadContext context;
  private final List<Scan> splits;
  private final Map<Integer, Receipt> receipts = new ConcurrentSkipListMap<>();
  private final @Nullable ValueCheck values;
  private @Nullable Stage stage;

  /** Makes the target ready for the splits, which comes before its transaction begins. */
  ResumedSplits(PlannedTable table, Ledger total, LoadContext context) {
    this.table = table;
    this.total = total;
    this.context = context;
    resumption = requireNonNull(table.resumption());
    splits = resumption.start(table);
    values = table.verifiesValues() ? new ValueCheck(table, context) : null;
    resumption.notices(splits.size()).forEach(total::notice);
  }

  /** Accounts for the finished splits, sets their bad rows aside again, and lists the others. */
  List<Missing> missing(@Nullable Rejects rejects, FirstFailure failure) {
    Set<Integer> finished = resumption.kept().finished();
    List<Missing> missing = new ArrayList<>();
    for (int number = 0; number < splits.size(); number++) {
      if (finished.contains(number)) {
        SplitAccount account =
            ResumeNotes.read(resumption.kept().note(number), SplitAccount.class, table.name());
        account.rejections().forEach(row -> requireNonNull(rejects).add(table.name(), row));
        add(Receipt.of(number, account.rows()), account);
      } else {
        PlannedTable split = table.withScan(splits.get(number));
        missing.add(
            new Missing(
                this,
                number,
                new Transfer(split, Ledger.ofSplit(split, rejects), context, failure)));
      }
    }
    return missing;
  }

  /** Returns how many splits may be written at once. */
  int stageIn(Transaction transaction) {
    stage = transaction.stage(table.target());
    return stage.maxWriters();
  }

  /** Reads a split, and has the target keep it. */
  void write(Missing missing, int jobs) {
    ValueCheck sent = values == null ? null : new ValueCheck(table, context);
    try (SplitWriter writer = requireNonNull(stage).open(missing.number())) {
      Transfer transfer = missing.transfer();
      long rows = transfer.fill(List.of(writer), sent, jobs).get(0);
      SplitAccount account =
          transfer.ledger().takeAccount(rows, sent == null ? List.of() : sent.sums());
      add(writer.finish(ResumeNotes.write(account)), account);
    }
  }

  private void add(Receipt receipt, SplitAccount account) {
    receipts.put(receipt.split(), new Receipt(receipt.split(), account.rows(), receipt.files()));
    total.add(account);
    if (values != null) {
      values.add(account.checksums());
    }
  }

  @Override
  public StagedTable seal() {
    ResumableScan.verifyUnchanged(table.scan());
    StagedTable staged = requireNonNull(stage).seal(List.copyOf(receipts.values()));
    long rows = receipts.values().stream().mapToLong(Receipt::rows).sum();
    if (staged.rows() != rows) {
      throw ResumeNotes.cannotResume(
          ErrorCode.COUNT_MISMATCH,
          table.name(),
          "its parts had %s, and the target now holds %s"
              .formatted(Texts.count(rows, "row"), staged.rows()));
    }
    if (values != null) {
      values.compare(staged.readBack());
    }
    if (splits.size() > 1
        && !table.target().request().mergeKey().isEmpty()
        && staged.repeatsKeys()) {
      throw resumption.keysRepeat();
    }
    return staged;
  }
}
