package dev.waybill.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.KeptParts;
import dev.waybill.api.target.KeptStage;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.duckdb.DuckDbSql;
import dev.waybill.engine.resume.Notes;
import dev.waybill.engine.resume.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One attempt at a table that is loaded in parts, with the account of all of them. */
final class KeptTable {
  /** A part that no run has finished. */
  record Missing(KeptTable table, int number, Transfer transfer) {}

  private final PlannedTable table;
  private final Resumption resumption;
  private final Ledger total;
  private final Session session;
  private final List<Scan> parts;
  private final AtomicLong rows = new AtomicLong();
  private final @Nullable ValueCheck values;

  KeptTable(PlannedTable table, Ledger total, Session session) {
    this.table = table;
    this.total = total;
    this.session = session;
    resumption = requireNonNull(table.resumption());
    parts = resumption.start(table);
    values = table.verifiesValues() ? new ValueCheck(table, session) : null;
    resumption.notices(parts.size()).forEach(total::notice);
  }

  /** Accounts for the finished parts, sets their bad rows aside again, and lists the others. */
  List<Missing> missing(@Nullable Rejects rejects, FirstFailure failure) {
    Set<Integer> finished = resumption.kept().finished();
    List<Missing> missing = new ArrayList<>();
    for (int number = 0; number < parts.size(); number++) {
      if (finished.contains(number)) {
        Tally tally = Notes.read(resumption.kept().note(number), Tally.class, table.name());
        tally.rejections().forEach(row -> requireNonNull(rejects).add(table.name(), row));
        add(tally);
      } else {
        PlannedTable part = table.withScan(parts.get(number));
        Ledger ledger = Ledger.ofPart(part, rejects);
        missing.add(new Missing(this, number, new Transfer(part, ledger, session, failure)));
      }
    }
    return missing;
  }

  int maxOpen() {
    return resumption.kept().maxOpen();
  }

  /** Reads a part, and has the target keep it. */
  void fill(Missing missing, int jobs) {
    ValueCheck sent = values == null ? null : new ValueCheck(table, session);
    try (KeptParts.Part part = resumption.kept().open(table.target(), missing.number())) {
      Transfer transfer = missing.transfer();
      long staged = transfer.fill(part, sent, jobs);
      Tally tally = transfer.ledger().takeTally(staged, sent == null ? List.of() : sent.sums());
      part.keep(Notes.write(tally));
      add(tally);
    }
  }

  private void add(Tally tally) {
    rows.addAndGet(tally.rows());
    total.add(tally);
    if (values != null) {
      values.add(tally.checksums());
    }
  }

  KeptStage stage(Transaction transaction) {
    return resumption.kept().stage(transaction, table.target());
  }

  /** Holds the stored rows against the account of all parts, and returns their count. */
  long seal(KeptStage stage) {
    Divisible.verifyUnchanged(table.scan());
    long stored = stage.seal(List.of());
    if (stored != rows.get()) {
      throw Notes.cannotResume(
          ErrorCode.COUNT_MISMATCH,
          table.name(),
          "its parts had %s, and the target now holds %s"
              .formatted(Texts.count(rows.get(), "row"), stored));
    }
    if (values != null) {
      values.compare(stage);
    }
    List<String> key = table.target().request().mergeKey();
    if (parts.size() > 1 && !key.isEmpty() && !stage.holds(isUnique(key))) {
      throw resumption.keysRepeat();
    }
    return stored;
  }

  /** In standard SQL. A row of NULLs is counted, where a bare NULL would not be. */
  private static String isUnique(List<String> key) {
    return key.stream()
        .map(DuckDbSql::identifier)
        .collect(joining(", ", "count(*) = count(DISTINCT ROW(", "))"));
  }
}
