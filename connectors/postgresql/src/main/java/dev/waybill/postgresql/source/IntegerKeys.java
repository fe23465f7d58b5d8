package dev.waybill.postgresql.source;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.vector.BigIntVector;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a table whose primary key is one integer, as an array for each range of pages. That
 * costs the server far less than a row for each, and nearly nothing in a scan that it makes anyway.
 */
final class IntegerKeys implements SourceTable, BatchScan {
  /** The dimensions, the flags, the element's type, the length and the first index. */
  private static final int ARRAY_HEADER = 5 * Integer.BYTES;

  private static final int ELEMENT = Integer.BYTES + Long.BYTES;

  private final Snapshot snapshot;
  private final RowSet rows;
  private final @Nullable String where;
  private final String column;
  private final List<Split> ranges;
  private final Map<Split, long[]> kept = new ConcurrentHashMap<>();
  private final AtomicLong room;

  IntegerKeys(
      Snapshot snapshot, RowSet rows, @Nullable String where, String column, List<Split> ranges) {
    this.snapshot = snapshot;
    this.rows = rows;
    this.where = where;
    this.column = column;
    this.ranges = ranges;
    room =
        new AtomicLong(Math.min(snapshot.context().memory(), Runtime.getRuntime().maxMemory()) / 8);
  }

  /** The name of the table's key, if that is one integer. */
  static Optional<String> column(PgSession session, RowSet.Table table) throws SQLException {
    return table.key().size() != 1
        ? Optional.empty()
        : session
            .texts(
                "SELECT attname FROM pg_attribute WHERE attrelid = %s AND attnum = %s AND atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype)"
                    .formatted(table.oid(), table.key().get(0)))
            .stream()
            .findFirst();
  }

  /** The aggregate that gives a range's keys. */
  String aggregate() {
    return "array_agg(%s::int8)".formatted(Sql.name(column));
  }

  boolean hasRoom() {
    return room.get() > 0;
  }

  /** Keeps what {@link #aggregate} gave for a range, so that it need not be read again. */
  void keep(Split range, ByteBuffer array) {
    long[] keys = elements(array);
    room.addAndGet(-(long) Long.BYTES * keys.length);
    kept.put(range, keys);
  }

  private static long[] elements(ByteBuffer array) {
    long[] keys = new long[Math.max(0, array.remaining() - ARRAY_HEADER) / ELEMENT];
    int first = array.position() + ARRAY_HEADER + Integer.BYTES;
    Arrays.setAll(keys, i -> array.getLong(first + i * ELEMENT));
    return keys;
  }

  @Override
  public SourceName name() {
    return SourceName.of(null, rows.description());
  }

  @Override
  public Scan plan(ReadRequest request) {
    return this;
  }

  @Override
  public List<Column> columns() {
    return List.of(Column.of(column, DataType.BIGINT));
  }

  @Override
  public boolean isFiltered() {
    return true;
  }

  @Override
  public List<Split> splits() {
    return ranges;
  }

  @Override
  public int maxReaders() {
    return ranges.size();
  }

  @Override
  public BatchReader read(Split range, ReadAccount account) {
    long[] known = kept.remove(range);
    long[] keys =
        known != null
            ? known
            : snapshot.onlyRow(
                rows.description(),
                rows.query(aggregate(), where, range.selector()),
                fields -> elements(fields.get(0)));
    BigIntVector vector = new BigIntVector(column, snapshot.context().allocator());
    vector.allocateNew(keys.length);
    vector
        .getDataBuffer()
        .nioBuffer(0, keys.length * Long.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .put(keys);
    vector.getValidityBuffer().setOne(0L, vector.getValidityBuffer().capacity());
    vector.setValueCount(keys.length);
    return BatchReader.of(Batch.of(keys.length, List.of(vector)));
  }
}
