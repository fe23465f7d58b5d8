package dev.waybill.duckdb;

import dev.waybill.api.LoadException;
import dev.waybill.api.legacy.KeptParts;
import dev.waybill.api.legacy.KeptStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.target.TablePlan;
import dev.waybill.files.disk.DuckDbLog;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlStage;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One table's kept parts in a DuckDB file, each a transaction. The file's lock is the claim. */
final class DuckDbFileParts implements KeptParts {
  private final DuckDb duckDb;
  private final DuckDbKeptParts kept;
  private final Path file;
  private final Runnable onKeep;

  /**
   * @param onKeep run when the file may hold a part
   */
  DuckDbFileParts(DuckDb duckDb, Path file, DuckDbKeptParts kept, Runnable onKeep) {
    this.file = file;
    this.duckDb = duckDb;
    this.kept = kept;
    this.onKeep = onKeep;
  }

  @Override
  public @Nullable String heading() {
    return kept.heading(duckDb);
  }

  @Override
  public Set<Integer> finished() {
    return kept.finished(duckDb);
  }

  @Override
  public String note(int part) {
    return kept.note(part, duckDb);
  }

  @Override
  public void start(TablePlan plan, String heading) {
    try (DuckDb connection = duckDb.duplicate()) {
      connection.execute("BEGIN");
      kept.start(plan, heading, connection);
      DuckDbLog.protect(file);
      connection.executeUncancelled("COMMIT");
    }
  }

  @Override
  public Part open(TablePlan plan, int part) {
    return new OpenPart(plan, part);
  }

  @Override
  public KeptStage stage(OldTransaction transaction, TablePlan plan) {
    // Each part ends in a short row group, and packing those would write the whole table again.
    duckDb.execute("SET max_vacuum_tasks = 0");
    return new DuckDbKeptStage(((DuckDbTransaction) transaction).connection(), kept, plan);
  }

  private final class OpenPart implements Part, SqlStage {
    private final DuckDb connection = duckDb.duplicate();
    private final TablePlan plan;
    private final int number;
    private final DuckDbTable table;
    private long rows;

    OpenPart(TablePlan plan, int number) {
      this.plan = plan;
      this.number = number;
      table = new DuckDbTable(connection, kept.catalog(), plan);
      connection.executeUncancelled("BEGIN");
    }

    @Override
    public DuckDb connection() {
      return connection;
    }

    @Override
    public List<RowRule> rules() {
      return table.rules();
    }

    @Override
    public OldReceipt write(String query, boolean mayReadTarget) {
      rows = table.change("INSERT INTO %s %s".formatted(kept.stage(plan), query));
      return OldReceipt.of(0, rows);
    }

    @Override
    public long seal(List<OldReceipt> receipts) {
      return rows;
    }

    @Override
    public void keep(String note) {
      kept.keep(number, note, connection);
      onKeep.run();
      DuckDbLog.protect(file);
      connection.executeUncancelled("COMMIT");
    }

    /** Closing the connection rolls back what is open on it. */
    @Override
    public void close() {
      try {
        connection.close();
      } catch (LoadException e) {
        // Nothing uncommitted outlives the instance.
      }
    }
  }
}
