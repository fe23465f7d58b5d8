package dev.waybill.engine;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.target.BatchStage;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.engine.convert.Conversions;
import dev.waybill.engine.convert.GuardedSelect;
import dev.waybill.engine.duckdb.ArrowExport;
import dev.waybill.engine.duckdb.ArrowImport;
import dev.waybill.engine.duckdb.BatchShape;
import dev.waybill.engine.duckdb.CauseWithheldException;
import dev.waybill.engine.duckdb.DuckDb;
import dev.waybill.engine.duckdb.DuckDbSql;
import dev.waybill.engine.duckdb.SqlScan;
import dev.waybill.engine.duckdb.SqlStage;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Moves one table's rows into its stage. Batches go straight to a writer where they can; SQL goes
 * straight into a DuckDB table; and the two meet through DuckDB only where they must.
 */
final class Transfer {
  private final PlannedTable table;
  private final Ledger ledger;
  private final Session session;
  private final FirstFailure loadFailure;
  private volatile @Nullable DuckDb connection;
  private volatile boolean done;
  private OptionalLong rowBytes = OptionalLong.empty();

  /**
   * @param loadFailure shared by the load's transfers, so that one failure stops them all
   */
  Transfer(PlannedTable table, Ledger ledger, Session session, FirstFailure loadFailure) {
    this.table = table;
    this.ledger = ledger;
    this.session = session;
    this.loadFailure = loadFailure;
  }

  /** Stages the rows, and returns the target's count of them once it agrees with ours. */
  long run(Stage stage, int jobs) {
    List<Receipt> receipts;
    try (Closer closer = new Closer()) {
      receipts =
          stage instanceof SqlStage sql
              ? write(sql, jobs, closer)
              : write((BatchStage) stage, jobs, closer);
    } catch (CauseWithheldException e) {
      throw findCause(jobs, e);
    }
    long staged = stage.seal(receipts);
    ledger.balance(receipts, staged);
    done = true;
    return staged;
  }

  private List<Receipt> write(SqlStage stage, int jobs, Closer closer) {
    DuckDb duckDb = stage.connection();
    String query = deliveredQuery(duckDb, Conversions.Purpose.SQL_TARGET, jobs, closer);
    BatchShape delivered = table.delivered();
    if (!stage.rules().isEmpty()) {
      GuardedSelect checked =
          new GuardedSelect(delivered, table.scan().primaryKey(), Conversions.Purpose.SQL_TARGET);
      delivered.columns().forEach(column -> checked.select(column, column, ""));
      stage.rules().forEach(checked::require);
      query = checked.over(query, duckDb, ledger.guardRefusals());
    }
    Receipt receipt =
        stage.write(
            "SELECT %s FROM %s"
                .formatted(
                    DuckDbSql.identifiers(delivered.columns().stream().map(Column::name).toList()),
                    DuckDbSql.enclose(query)),
            table.mayReadTarget());
    ledger.countHandedOver(receipt.rows());
    return List.of(receipt);
  }

  private List<Receipt> write(BatchStage stage, int jobs, Closer closer) {
    BatchReader batches;
    if (table.scan() instanceof BatchScan scan && table.needsNoSql()) {
      batches = scanned(scan, jobs);
    } else {
      DuckDb duckDb = closer.add(session.duckDb().duplicate());
      String query = deliveredQuery(duckDb, Conversions.Purpose.BATCH_TARGET, jobs, closer);
      batches = new ArrowExport(duckDb, query, table.delivered(), rowBytes);
    }
    SharedReader shared =
        closer.add(
            new SharedReader(
                batches, ledger::countHandedOver, session.context().cancellation(), loadFailure));
    WriteAccount account = ledger.writeAccount();
    int writers = Math.min(jobs, stage.maxWriters());
    List<Receipt> receipts =
        Threads.runAll(
            "writer",
            writers,
            writers,
            writer -> stage.write(writer, shared, account),
            loadFailure);

    if (!shared.hasEnded()) {
      throw new IllegalStateException("a writer returned before the rows ended");
    }
    return receipts;
  }

  /** Runs the query again without streaming, which fails as early and says why. */
  private LoadException findCause(int jobs, CauseWithheldException withheld) {
    try (Closer closer = new Closer()) {
      DuckDb duckDb = closer.add(session.duckDb().duplicate());
      duckDb.execute(
          "SELECT max(hash(COLUMNS(*))) FROM "
              + DuckDbSql.enclose(
                  deliveredQuery(duckDb, Conversions.Purpose.BATCH_TARGET, jobs, closer)));
    }
    return new LoadException(
        ErrorCode.SOURCE_FAILED,
        "reading %s failed, and then worked; load it again".formatted(table.source().description()),
        withheld);
  }

  private SharedReader scanned(BatchScan scan, int jobs) {
    return new SharedReader(
        SplitReader.open(scan, ledger, jobs),
        ledger::countScanned,
        session.context().cancellation(),
        loadFailure);
  }

  /** Builds the SQL from the scan to the delivered types, layer by layer. */
  private String deliveredQuery(
      DuckDb duckDb, Conversions.Purpose purpose, int jobs, Closer closer) {
    String query;
    if (table.scan() instanceof SqlScan scan) {
      duckDb.trackProgress();
      connection = duckDb;
      query = scan.open(duckDb, ledger, closer);
      rowBytes = scan.rowBytes();
    } else {
      SharedReader batches = closer.add(scanned((BatchScan) table.scan(), jobs));
      PeekingReader peeked = closer.add(new PeekingReader(batches));
      rowBytes = peeked.rowBytes();
      query = closer.add(new ArrowImport(duckDb, table.scanned(), peeked)).query();
    }
    if (!table.declared().equals(table.scanned())) {
      query =
          converted(
              query,
              table.scanned(),
              table.declared(),
              Conversions.Purpose.DECLARED,
              duckDb,
              index ->
                  "would change as %s; name a wider --type, or convert it in --select"
                      .formatted(table.declared().columns().get(index).type()));
    }
    if (table.filter() != null) {
      query = table.filter().over(query);
    }
    boolean created = table.target().request().existing() == null;
    return converted(
        query,
        table.selected(),
        table.delivered(),
        purpose,
        duckDb,
        index ->
            "does not fit the column's type %s unchanged; %s, or convert it in --select"
                .formatted(
                    table.target().columns().get(index).typeName(),
                    created ? "keep it as text with --type COLUMN=VARCHAR" : "widen the column"));
  }

  private String converted(
      String query,
      BatchShape from,
      BatchShape to,
      Conversions.Purpose purpose,
      DuckDb duckDb,
      IntFunction<String> reason) {
    GuardedSelect select = new GuardedSelect(from, table.scan().primaryKey(), purpose);
    for (int i = 0; i < from.columns().size(); i++) {
      select.select(from.columns().get(i), to.columns().get(i), reason.apply(i));
    }
    return select.over(query, duckDb, ledger.guardRefusals());
  }

  /** How much is done, from 0 to 1, if that is known. Any thread may ask. */
  OptionalDouble fraction() {
    if (done) {
      return OptionalDouble.of(1);
    }
    long weight = table.weight();
    if (weight > 0) {
      return OptionalDouble.of(Math.min(1, (double) ledger.weightDone() / weight));
    }
    DuckDb running = connection;
    return running == null ? OptionalDouble.empty() : running.progress();
  }

  /** The rows so far; an estimate where they do not pass through the JVM. Any thread may ask. */
  long rows() {
    long counted = ledger.rowsSoFar();
    return counted == 0 && table.scan() instanceof SqlScan scan
        ? (long) (scan.rowCount().orElse(0) * fraction().orElse(0))
        : counted;
  }

  PlannedTable table() {
    return table;
  }

  Ledger ledger() {
    return ledger;
  }
}
