package dev.waybill.jdbc.write;

import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.BatchWriter;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.jdbc.read.JdbcSource;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.dialect.StageTable;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A table that holds a load's new rows alone, and is filled through one session. */
class JdbcStageTable implements StageTable {
  /** What a writer does with each batch. */
  interface BatchStep {
    void write(BisectingWriter writer, Batch batch) throws SQLException;
  }

  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final JdbcTable table;
  private final TableName into;
  private final JdbcSession session;
  private final AtomicLong taken = new AtomicLong();

  JdbcStageTable(TargetDialect dialect, JdbcTable table, TableName into, JdbcSession session) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.table = table;
    this.into = into;
    this.session = session;
  }

  @Override
  public final String name() {
    return database.quote(into);
  }

  @Override
  public final SplitWriter open(int split) {
    return new BatchWriter() {
      private long rows;

      @Override
      public long write(BatchReader batches, WriteAccount account) {
        rows = fill(batches, account);
        return rows;
      }

      @Override
      public Receipt finish(String note) {
        return Receipt.of(split, rows);
      }
    };
  }

  /** Writes batches until the reader ends, and returns the rows that were sent. */
  final long fill(BatchReader batches, WriteAccount account) {
    try (Batch first = batches.next()) {
      return first == null
          ? 0
          : database.call(table.cannotLoad(), () -> write(first, batches, account));
    }
  }

  /** Chooses the session for a writer that has rows, and has them sent. */
  long write(Batch first, BatchReader rest, WriteAccount account) throws SQLException {
    return send(session, first, rest, account, BisectingWriter::write);
  }

  final long send(
      JdbcSession through, Batch first, BatchReader rest, WriteAccount account, BatchStep step)
      throws SQLException {
    try (RowSender sender = dialect.sender(through, into, table)) {
      BisectingWriter writer = new BisectingWriter(database, through, sender, table, account);
      for (Batch next = first; next != null; next = rest.next()) {
        try (Batch batch = next) {
          step.write(writer, batch);
        }
      }
      taken.addAndGet(writer.taken());
      return writer.sent();
    }
  }

  /** The rows that the database has said it took. */
  final long taken() {
    return taken.get();
  }

  @Override
  public final Scan readBack() {
    return scan(table.columnNames());
  }

  @Override
  public final Scan read(List<Field> columns) {
    return scan(columns.stream().map(Field::name).toList());
  }

  private Scan scan(List<String> columns) {
    return JdbcSource.scan(
        dialect.reader(),
        session,
        "SELECT %s FROM %s".formatted(database.quote(columns), name()),
        "table " + table.name());
  }

  @Override
  public final @Nullable String markColumn() {
    return table.work().updatesRows() ? database.quote(OwnNames.MARK) : null;
  }
}
