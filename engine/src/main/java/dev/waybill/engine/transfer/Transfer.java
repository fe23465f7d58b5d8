package dev.waybill.engine.transfer;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.EncodedScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.target.BatchWriter;
import dev.waybill.api.target.RemoteScan;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.Write;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.sql.ArrowExport;
import dev.waybill.sql.CauseWithheldException;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowGroupHint;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.SqlWriter;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.JsonSql;
import dev.waybill.sql.scan.ScanQuery;
import dev.waybill.sql.scan.SharedReader;
import dev.waybill.sql.scan.SplitReader;
import dev.waybill.sql.scan.WideRows;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.ToLongBiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Moves one table's rows into its stage. Batches go straight to a writer where they can; SQL goes
 * straight into a DuckDB table; and the two meet through DuckDB only where they must. Between like
 * ends, rows are not even decoded.
 */
public final class Transfer {
  private final PlannedTable table;
  private final Ledger ledger;
  private final LoadContext context;
  private final FirstFailure loadFailure;
  private volatile @Nullable DuckDb connection;
  private volatile boolean done;
  private boolean filledDuckDbTable;

  /** The scan, from {@link #openEarly} until it is read. */
  private @Nullable BatchReader early;

  /**
   * @param loadFailure shared by the load's transfers, so that one failure stops them all
   */
  public Transfer(
      PlannedTable table, Ledger ledger, LoadContext context, FirstFailure loadFailure) {
    this.table = table;
    this.ledger = ledger;
    this.context = context;
    this.loadFailure = loadFailure;
  }

  /**
   * Hands all rows to the writers, and returns how many each took once that agrees with our count.
   *
   * @param writers several only if they take batches
   * @param values sums the rows on their way; null without {@code --verify values}
   */
  public List<Long> fill(List<SplitWriter> writers, @Nullable ValueCheck values, int jobs) {
    List<Long> rows;
    EncodedScan encoded = encodedFor(writers.get(0));
    try (Closer closer = new Closer()) {
      if (table.scan() instanceof RemoteScan remote) {
        rows = List.of(copy(remote, writers.get(0)));
      } else if (encoded != null) {
        rows = pass(encoded, writers, jobs, closer);
      } else if (writers.get(0) instanceof SqlWriter sql) {
        rows = List.of(write(sql, values, jobs, closer));
      } else {
        rows = write(writers, values, jobs, closer);
      }
    } catch (CauseWithheldException e) {
      throw findCause(jobs, e);
    } catch (LoadException e) {
      table.offerToWiden(e);
      throw table.namingEvolve(diagnosed(e));
    }
    ledger.balanceWriters(rows.stream().mapToLong(Long::longValue).sum());
    done = true;
    return rows;
  }

  private long copy(RemoteScan scan, SplitWriter writer) {
    long rows = writer.pull(scan);
    ledger.countScanned(rows);
    ledger.countHandedOver(rows);
    return rows;
  }

  /** The rows in the writer's own encoding, if the scan has that and nothing needs their values. */
  private @Nullable EncodedScan encodedFor(SplitWriter writer) {
    if (!(table.scan() instanceof BatchScan scan)
        || early != null
        || !table.needsNoSql()
        || context.keepsRawText()) {
      return null;
    }
    RowEncoding encoding = writer.encoding();
    return encoding == null ? null : scan.encoded(encoding);
  }

  private List<Long> pass(EncodedScan encoded, List<SplitWriter> writers, int jobs, Closer closer) {
    BatchReader batches =
        SplitReader.open((BatchScan) table.scan(), jobs, split -> encoded.read(split, ledger));
    WriteAccount account = new DecodingAccount(encoded, ledger.writeAccount((batch, row) -> {}));
    return feed(
        writers,
        shared(batches, ledger::countScanned),
        (writer, shared) -> writer.writeEncoded(shared, account),
        closer);
  }

  private long write(SqlWriter writer, @Nullable ValueCheck values, int jobs, Closer closer) {
    DuckDb duckDb = writer.connection();
    filledDuckDbTable = writer.fillsTable();
    if (writer.fillsTable()
        && table.needsNoSql()
        && table.scan() instanceof BatchScan scan
        && SplitReader.readers(scan, jobs) == 1
        && duckDb.keepsOrderOnOneThread(scan.columns().size())) {
      closer.add(duckDb.onCallersThread());
    }
    if (table.filter() == null) {
      RowGroupHint.of(context).give();
    }
    // A filter may leave out what makes the rows wide.
    boolean limitsWidth = writer.fillsTable() && table.filter() == null;
    ScanQuery scanned =
        open(
            duckDb,
            jobs,
            closer,
            batches -> limitsWidth ? new WideRows(batches, context) : batches);
    if (limitsWidth && table.scan() instanceof SqlScan scan) {
      WideRows.refuse(scan, context);
    }
    TableQuery layers = new TableQuery(table, ledger, duckDb);
    String delivered = layers.delivered(scanned.sql(), Conversions.Purpose.SQL_TARGET);
    OptionalLong adopted = values == null ? layers.handOver(writer) : OptionalLong.empty();
    if (adopted.isPresent()) {
      ledger.countHandedOver(adopted.getAsLong());
      return adopted.getAsLong();
    }
    String query = layers.obeying(delivered, writer);
    String rows = values == null ? query : values.summing(query, duckDb);
    if (table.scan() instanceof BatchScan scan && SplitReader.readers(scan, jobs) > 1) {
      closer.add(duckDb.inAnyOrder());
    }
    long written = writer.write(rows, table.mayReadTarget(), scanned.rowBytes());
    ledger.countHandedOver(written);
    return written;
  }

  private List<Long> write(
      List<SplitWriter> writers, @Nullable ValueCheck values, int jobs, Closer closer) {

    BatchReader batches;
    if (table.scan() instanceof BatchScan scan && table.needsNoSql()) {
      batches = scanned(scan, jobs);
    } else if (writers.size() > 1 && table.readsInAnyOrder()) {
      batches = exportInParts((SqlScan) table.scan(), writers.size(), values, jobs, closer);
    } else {
      DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
      ExportSize size = new ExportSize(table.name(), context);
      ScanQuery scanned = open(duckDb, jobs, closer, size::watching);
      long rows = size.decide(exportRows(scanned.rowBytes().get()));
      batches = export(scanned.sql(), duckDb, values).apply(rows);
    }
    WriteAccount account =
        ledger.writeAccount(values == null ? (batch, row) -> {} : values::leaveOut);
    return feed(
        writers,
        batches,
        (writer, shared) -> ((BatchWriter) writer).write(shared, account),
        closer);
  }

  /** One thread at a time can take a query's result, so several writers get several queries. */
  private BatchReader exportInParts(
      SqlScan scan, int writers, @Nullable ValueCheck values, int jobs, Closer closer) {
    // DuckDB's threads belong to the whole load, and other tables may need them.
    int wanted = jobs == context.jobs() ? Math.min(writers, jobs) : 1;
    List<LongFunction<BatchReader>> exports = new ArrayList<>();
    for (Function<DuckDb, String> part : scan.openParts(wanted, ledger, closer)) {
      DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
      closer.add(duckDb.inAnyOrder());
      exports.add(export(part.apply(duckDb), duckDb, values));
    }
    long rows = exportRows(scan.rowBytes());
    if (exports.size() == 1) {
      return exports.get(0).apply(rows);
    }
    // Else each query would hold a row group in memory for each of DuckDB's threads.
    closer.add(closer.add(DuckDb.of(context).duplicate()).onCallersThread());
    return SplitReader.open(
        exports, Math.min(wanted, exports.size()), export -> export.apply(rows));
  }

  private long exportRows(OptionalLong rowBytes) {
    // Only a query's scan measures more than its first rows, and so can risk larger batches.
    long input = table.scan() instanceof SqlScan scan ? scan.storedBytes() : 0;
    return ArrowExport.batchRows(table.delivered(), rowBytes, input, context);
  }

  /**
   * Readies the query of the delivered rows, which starts once it is told how many make a batch.
   */
  private LongFunction<BatchReader> export(
      String scanned, DuckDb duckDb, @Nullable ValueCheck values) {
    String delivered =
        new TableQuery(table, ledger, duckDb).delivered(scanned, Conversions.Purpose.BATCH_TARGET);
    String query = values == null ? delivered : values.summing(delivered, duckDb);
    return rows -> new ArrowExport(duckDb, query, table.delivered(), rows);
  }

  /** Lets each writer take batches on a thread of its own, until they end. */
  private List<Long> feed(
      List<SplitWriter> writers,
      BatchReader batches,
      ToLongBiFunction<SplitWriter, BatchReader> writing,
      Closer closer) {
    SharedReader shared = closer.add(shared(batches, ledger::countHandedOver));
    List<Long> rows =
        Threads.runAll(
            "writer",
            writers.size(),
            writers.size(),
            index -> writing.applyAsLong(writers.get(index), shared),
            loadFailure);
    if (!shared.hasEnded()) {
      throw new IllegalStateException("a writer returned before the rows ended");
    }
    return rows;
  }

  /** Runs the query again without streaming, which fails as early and says why. */
  private LoadException findCause(int jobs, CauseWithheldException withheld) {
    try (Closer closer = new Closer()) {
      DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
      String query =
          new TableQuery(table, ledger, duckDb)
              .delivered(open(duckDb, jobs, closer).sql(), Conversions.Purpose.BATCH_TARGET);
      duckDb.execute("SELECT max(hash(COLUMNS(*))) FROM " + DuckDbSql.enclose(query));
    } catch (LoadException e) {
      return diagnosed(e);
    }
    return new LoadException(
        ErrorCode.SOURCE_FAILED,
        "reading %s failed, and then worked; load it again".formatted(table.source().description()),
        withheld);
  }

  /**
   * Names a row in the refusal of some outside a range, if DuckDB reads the condition as the target
   * did.
   */
  public LoadException withFirstRowOutside(LoadException refusal) {
    String condition = ((Write.ReplaceRange) table.target().request().write()).condition();
    Origins origins = table.delivered().hasOrigins() ? table.scan().origins() : null;
    try (Closer closer = new Closer()) {
      DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
      String rows =
          new TableQuery(table, ledger, duckDb)
              .delivered(open(duckDb, 1, closer).sql(), Conversions.Purpose.SQL_TARGET);
      String first =
          duckDb
              .query(
                  "SELECT %s FROM %s WHERE %s IS NOT TRUE LIMIT 1"
                      .formatted(
                          origins == null
                              ? JsonSql.ofRow(table.delivered().columns())
                              : SqlScan.ORIGIN,
                          DuckDbSql.enclose(rows),
                          DuckDbSql.enclose(condition)),
                  row ->
                      origins == null
                          ? Texts.shorten(row.getString(1), 200)
                          : origins.place(row.getLong(1)).toString())
              .stream()
              .collect(joining());
      return first.isEmpty()
          ? refusal
          : new LoadException(
              refusal.code(), Texts.printable(first) + ": " + refusal.getMessage(), refusal);
    } catch (LoadException e) {
      return refusal;
    }
  }

  private LoadException diagnosed(LoadException failure) {
    if (table.scan() instanceof SqlScan scan) {
      scan.diagnose(failure);
    }
    return failure;
  }

  private ScanQuery open(DuckDb duckDb, int jobs, Closer closer) {
    return open(duckDb, jobs, closer, batches -> batches);
  }

  private ScanQuery open(DuckDb duckDb, int jobs, Closer closer, UnaryOperator<BatchReader> guard) {
    if (table.scan() instanceof SqlScan) {
      duckDb.trackProgress();
      connection = duckDb;
    }
    return ScanQuery.open(
        table.scan(), scan -> guard.apply(scanned(scan, jobs)), ledger, duckDb, closer);
  }

  private SharedReader scanned(BatchScan scan, int jobs) {
    BatchReader batches = early != null ? early : SplitReader.open(scan, ledger, jobs);
    early = null;
    return shared(batches, ledger::countScanned);
  }

  /**
   * Whether the source is asked just once. The table then cannot come to wait for a connection that
   * the next table has taken early.
   */
  public boolean mayOpenEarly() {
    return table.scan() instanceof BatchScan scan
        && scan.splits().size() == 1
        && table.needsNoSql();
  }

  /** Whether the rows have gone into a table of the embedded DuckDB. */
  public boolean filledDuckDbTable() {
    return filledDuckDbTable;
  }

  /** Starts to read on another thread, unless that is done. Only if {@link #mayOpenEarly}. */
  public void openEarly(Executor thread) {
    if (early == null) {
      early = new EarlyReader(SplitReader.open((BatchScan) table.scan(), ledger, 1), thread);
    }
  }

  /** Frees what was opened early and never read. */
  public void closeUnread() {
    if (early != null) {
      early.close();
      early = null;
    }
  }

  private SharedReader shared(BatchReader batches, LongConsumer counter) {
    return new SharedReader(batches, counter, context.cancellation(), loadFailure);
  }

  /** How much is done, from 0 to 1, if that is known. Any thread may ask. */
  public OptionalDouble fraction() {
    if (done) {
      return OptionalDouble.of(1);
    }
    long weight = table.scan().weight();
    if (weight > 0 && ledger.weightDone() > 0) {
      return OptionalDouble.of(Math.min(1, (double) ledger.weightDone() / weight));
    }
    DuckDb running = connection;
    if (running != null) {
      return running.progress();
    }
    long rows = table.scan() instanceof SqlScan scan ? scan.rowCount().orElse(0) : 0;
    return rows > 0 && ledger.rowsSoFar() > 0
        ? OptionalDouble.of(Math.min(1, (double) ledger.rowsSoFar() / rows))
        : OptionalDouble.empty();
  }

  /** The rows so far; an estimate where they do not pass through the JVM. Any thread may ask. */
  public long rows() {
    long counted = ledger.rowsSoFar();
    return counted == 0 && table.scan() instanceof SqlScan scan
        ? (long) (scan.rowCount().orElse(0) * fraction().orElse(0))
        : counted;
  }

  public long weight() {
    return table.scan().weight();
  }

  public PlannedTable table() {
    return table;
  }

  public Ledger ledger() {
    return ledger;
  }
}
