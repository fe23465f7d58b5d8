package dev.waybill.engine.transfer;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.engine.plan.Deduplication;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.rejects.Rejects;
import dev.waybill.engine.repeat.Cursor;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.repeat.ReadAgainException;
import dev.waybill.engine.resume.SplitAccount;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.GuardedSelect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts one table's rows at each step from source to target, and checks that they add up. */
public final class Ledger implements ReadAccount {
  /** Of a split's rejections, which wait in memory until it is kept. */
  private static final int MOST_REJECTED_TEXT = 8 << 20;

  /** What a rejection takes besides its texts. */
  private static final int REJECTION_OVERHEAD = 100;

  private final PlannedTable table;
  private final @Nullable Rejects rejects;
  private final Map<String, Long> skipped = Collections.synchronizedMap(new LinkedHashMap<>());
  private final Set<String> notices;
  private final AtomicLong rejected = new AtomicLong();
  private final AtomicLong weightDone = new AtomicLong();
  private final AtomicLong scanned = new AtomicLong();
  private final AtomicLong leftOut = new AtomicLong();
  private final AtomicLong handedOver = new AtomicLong();
  private final AtomicLong droppedByTarget = new AtomicLong();

  /** Of the rejected rows, those that did not fit a {@code --type}, before any filter. */
  private final AtomicLong refusedAsDeclared = new AtomicLong();

  /** Of the rejected rows, those that did not fit the target, behind any filter. */
  private final AtomicLong refusedByTarget = new AtomicLong();

  private final List<LongSupplier> acceptedByReaders = new CopyOnWriteArrayList<>();

  private volatile @Nullable Cursor cursor;
  private volatile long deletes;
  private volatile long sourceRows;
  private volatile long newKeys;

  /** Whether a good row was skipped, as one that an earlier load has appended is. */
  private volatile boolean skippedGoodRows;

  private volatile boolean hasSplits;
  private volatile boolean hasGoodSplit;

  private @Nullable List<String> decisions;

  /** Null unless this is the ledger of a split. */
  private @Nullable List<Rejection> splitRejections;

  private long rejectedText;

  public Ledger(PlannedTable table, @Nullable Rejects rejects) {
    this.table = table;
    this.rejects = rejects;
    notices = Collections.synchronizedSet(new LinkedHashSet<>(table.notices()));
  }

  /** A ledger that remembers its rejections, for {@link #takeAccount}. */
  public static Ledger ofSplit(PlannedTable split, @Nullable Rejects rejects) {
    Ledger ledger = new Ledger(split, rejects);
    ledger.notices.clear();
    ledger.splitRejections = new ArrayList<>();
    return ledger;
  }

  @Override
  public void reject(Rejection rejection) {
    if (rejects == null) {
      throw LoadException.of(rejection);
    }
    if (table.evolution() != null) {
      table.offerToWiden(LoadException.of(rejection));
    }
    rejects.add(table.name(), rejection);
    rejected.incrementAndGet();
    if (splitRejections != null) {
      remember(rejection, splitRejections);
    }
  }

  private synchronized void remember(Rejection rejection, List<Rejection> remembered) {
    rejectedText +=
        REJECTION_OVERHEAD
            + rejection.message().length()
            + String.valueOf(rejection.rawText()).length();
    if (rejectedText > MOST_REJECTED_TEXT) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          (table.resumption() == null
                  ? "%s: a task keeps at most 8 MB of rejected rows; mend them, or load without --spark"
                  : "%s: --resume keeps at most 8 MB of rejected rows for each file; mend them, or load without --resume")
              .formatted(Texts.printable(rejection.place().toString())));
    }
    remembered.add(rejection);
  }

  /** Ends a split's account. */
  public synchronized SplitAccount takeAccount(long rows, List<Long> checksums) {
    List<Rejection> rejections = requireNonNull(splitRejections);
    splitRejections = null;
    Cursor moved = cursor;
    return new SplitAccount(
        rows,
        new LinkedHashMap<>(skipped),
        rejections,
        List.copyOf(notices),
        checksums,
        moved == null ? null : LoadState.EMPTY.with("", moved).toJson(),
        hasGoodRows(rows));
  }

  /** Takes over the account of a split, whose rejections are in the file already. */
  public void add(SplitAccount split) {
    split.skipped().forEach(this::skip);
    hasSplits = true;
    if (split.hadGoodRows() || split.skipped().containsKey(Deduplication.LOADED_BEFORE)) {
      hasGoodSplit = true;
    }
    notices.addAll(split.notices());
    rejected.addAndGet(split.rejections().size());
    if (split.cursor() != null) {
      cursor = LoadState.parse(new TableState(table.name(), 1, split.cursor())).cursors().get("");
    }
  }

  @Override
  public void skip(String kind, long rows) {
    if (rows > 0) {
      skipped.merge(kind, rows, Long::sum);
    }
  }

  @Override
  public void notice(String notice) {
    notices.add(notice);
  }

  @Override
  public void countAccepted(LongSupplier rows) {
    acceptedByReaders.add(rows);
  }

  @Override
  public void advance(long weight) {
    weightDone.addAndGet(weight);
  }

  /** Skips rows that the scan gave. */
  public void leaveOut(String kind, long rows) {
    skipGood(kind, rows);
    leftOut.addAndGet(rows);
  }

  private void skipGood(String kind, long rows) {
    skip(kind, rows);
    if (rows > 0) {
      skippedGoodRows = true;
    }
  }

  /** Reports these in place of the scan's decisions. */
  public void decide(List<String> others) {
    decisions = others;
  }

  public void moveCursor(Cursor moved) {
    cursor = moved;
  }

  public @Nullable TableState nextState(TableReport report) {
    return requireNonNull(table.increment()).next(cursor, report);
  }

  public boolean hasRejected() {
    return rejected.get() > 0;
  }

  void countDeletes(long rows) {
    deletes = rows;
  }

  /** How many of the staged rows are deletes, which the source did not give. */
  public long deletes() {
    return deletes;
  }

  /** Notes how many of the staged keys the table lacks, by their exact values. */
  void countNewKeys(long keys) {
    newKeys = keys;
  }

  /** Notes how many rows the source has, read or not. */
  void countSource(long rows) {
    sourceRows = rows;
  }

  /** A merge's counts, with the source's rows that it did not need to read as unchanged. */
  public MergeCounts withUnread(MergeCounts merged) {
    long total = requireNonNull(table.increment()).total().orElse(sourceRows) - rejected.get();
    return new MergeCounts(
        merged.inserted(),
        merged.updated(),
        merged.unchanged() + Math.max(0, total - merged.total()),
        merged.deleted());
  }

  void countScanned(long rows) {
    scanned.addAndGet(rows);
  }

  public void countHandedOver(long rows) {
    handedOver.addAndGet(rows);
  }

  long weightDone() {
    return weightDone.get();
  }

  long rowsSoFar() {
    return Math.max(scanned.get(), handedOver.get());
  }

  GuardedSelect.Refusals guardRefusals(Conversions.Purpose purpose) {
    AtomicLong refused =
        purpose == Conversions.Purpose.DECLARED ? refusedAsDeclared : refusedByTarget;
    return (origin, key, column, reason, rawText) -> {
      reject(new Rejection(ErrorCode.VALUE_REFUSED, place(origin, key), column, reason, rawText));
      leftOut.incrementAndGet();
      refused.incrementAndGet();
    };
  }

  /** The account for writers. {@code refused} hears of each row that is set aside. */
  WriteAccount writeAccount(ObjIntConsumer<Batch> refused) {
    return new WriteAccount() {
      @Override
      public void reject(Batch batch, int row, int column, String reason) {
        BatchRow values = new BatchRow(batch, row, table.delivered().columns());
        Ledger.this.reject(
            new Rejection(
                ErrorCode.VALUE_REFUSED,
                place(
                    batch.origins() == null ? null : batch.origins().get(row),
                    values.key(table.scan().primaryKey())),
                column < 0 ? null : table.target().columns().get(column).name(),
                column < 0 ? reason : values.shown(column) + " " + reason,
                rejects == null ? null : values.rawText()));
        droppedByTarget.incrementAndGet();
        refusedByTarget.incrementAndGet();
        refused.accept(batch, row);
      }

      @Override
      public void skip(String kind, long rows) {
        skipGood(kind, rows);
        droppedByTarget.addAndGet(rows);
      }

      @Override
      public void notice(String notice) {
        Ledger.this.notice(notice);
      }
    };
  }

  private Place place(@Nullable Long origin, @Nullable String key) {
    Origins origins = table.scan().origins();
    if (origin != null && origins != null) {
      return origins.place(origin);
    }
    return Place.somewhereIn(
        table.source().description() + (key == null ? "" : " at " + Texts.printable(key)));
  }

  /** Checks the counts of every step up to the writers against each other. */
  void balanceWriters(long written) {
    OptionalLong fromSource =
        table.scan() instanceof SqlScan sql ? sql.rowCount() : OptionalLong.of(scanned.get());
    // A filter may drop or make rows, and a cursor drop them, so the count starts behind both.
    boolean hasCursor = table.deduplication() != null && table.deduplication().hasCursor();
    if (fromSource.isPresent() && table.filter() == null && !hasCursor) {
      requireEqual(
          fromSource.getAsLong() - leftOut.get() + deletes,
          "the source gave",
          handedOver.get(),
          "reached the target");
    }

    requireEqual(
        handedOver.get() - droppedByTarget.get(), "the writers took", written, "were written");
  }

  /** Checks the total of the receipts, each checked already, against the target's own count. */
  public void balance(List<Receipt> receipts, long staged) {
    requireEqual(
        receipts.stream().mapToLong(Receipt::rows).sum(),
        "the writers sent",
        staged,
        "are there by the target's count");
  }

  public void balance(long staged, MergeCounts merged) {
    requireEqual(staged, "the stage held", merged.total(), "were merged");
    if (merged.inserted() < newKeys - rejected.get()) {
      // The table may take a new key for one that was not read. With all rows, the merge can tell.
      requireNonNull(table.deletes()).onGap().run();
      throw new ReadAgainException();
    }
    if (merged.deleted() < deletes && requireNonNull(table.deletes()).logged() == null) {
      throw new LoadException(
          ErrorCode.CONFLICT,
          "table %s had %s to delete, but only %s could be found by their keys, so nothing was loaded; if another writer has deleted them, run the load again, and otherwise load once with --mode replace"
              .formatted(table.name(), Texts.count(deletes, "row"), merged.deleted()));
    }
  }

  private void requireEqual(long expected, String before, long actual, String after) {
    if (expected != actual) {
      throw new LoadException(
          ErrorCode.COUNT_MISMATCH,
          "table %s: %s %s, but %s %s, so nothing was loaded; check that nothing else changes the source or drops rows in the target"
              .formatted(table.name(), before, Texts.count(expected, "row"), actual, after));
    }
  }

  /**
   * Whether some rows were good both before and behind the filter. The staged rows alone do not
   * tell: a filter may leave none of good ones, and a sum makes one of none.
   */
  private boolean hasGoodRows(long staged) {
    boolean arrived = staged > 0 || skippedGoodRows;
    if (hasSplits) {
      return arrived || hasGoodSplit;
    }
    if (!arrived && refusedByTarget.get() > 0) {
      return false;
    }
    if (!(table.scan() instanceof SqlScan sql)) {
      return scanned.get() > refusedAsDeclared.get();
    }
    long accepted = acceptedByReaders.stream().mapToLong(LongSupplier::getAsLong).sum();
    boolean readersRejected = rejected.get() > refusedAsDeclared.get() + refusedByTarget.get();
    if (readersRejected && !acceptedByReaders.isEmpty() && accepted == 0) {
      return false;
    }
    if (refusedAsDeclared.get() == 0) {
      return arrived || accepted > 0 || sql.rowCount().orElse(0) > 0;
    }
    OptionalLong given = sql.rowCount();
    return given.isPresent() ? given.getAsLong() > refusedAsDeclared.get() : arrived;
  }

  /** Refuses a table of which every row was rejected. */
  public void requireSomeAccepted(long staged) {
    if (rejects != null && rejected.get() > 0 && !hasGoodRows(staged)) {
      throw new LoadException(
          ErrorCode.NO_ROWS,
          "every row of %s was rejected, so nothing was loaded; see the reasons for the %s in %s, and mend the rows or the options"
              .formatted(
                  table.source().description(),
                  Texts.count(rejected.get(), "row"),
                  rejects.fileOf(table.name())));
    }
  }

  /** A count of removed rows, as a waybill has it. */
  public static @Nullable Long known(long removed) {
    return removed == Stage.UNKNOWN ? null : removed;
  }

  /** The notice of a replace that brought no rows. */
  public static String emptied(TableName table, @Nullable Long removed) {
    return "no rows came, so table %s is now empty%s"
        .formatted(table, removed == null ? "" : "; it had " + Texts.count(removed, "row"));
  }

  public TableReport report(long loaded, @Nullable MergeCounts merged, long removed) {
    return new TableReport(
        table.name(),
        table.source().description(),
        table.target().request().existing() == null,
        loaded,
        rejected.get() + requireNonNull(table.increment()).badFiles().size(),
        Collections.unmodifiableMap(new LinkedHashMap<>(skipped)),
        merged,
        table.target().columns(),
        table.target().statements(),
        Stream.of(
                decisions == null ? table.scan().decisions() : decisions,
                table.text().decisions(),
                requireNonNull(table.increment()).decisions())
            .flatMap(List::stream)
            .toList(),
        List.copyOf(notices),
        known(removed),
        rejects == null ? null : rejects.fileOf(table.name()));
  }
}
