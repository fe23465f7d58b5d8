package dev.waybill.engine.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.ChangeSpool;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.ArrowImport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.jspecify.annotations.Nullable;

/**
 * A table's changes in blocks, with their keys apart from their rows. DuckDB finds each key's last
 * change from the keys alone, so that a value which was later mended is never decoded.
 */
final class Spool implements ChangeSpool {
  private static final int MOST_CHANGES = 1 << 13;
  private static final int FULL_BYTES = 1 << 20;
  private static final List<Kind> KINDS = List.of(Kind.values());
  private static final BatchShape KEYS =
      new BatchShape(
          List.of(Column.of("key", DataType.BLOB), Column.of("number", DataType.BIGINT)),
          false,
          false);

  /**
   * Some changes. The keys' bytes have each one's kind, the size of its row and of its key, and
   * then the key's values with their sizes.
   */
  private record Block(
      int count,
      SpoolFile.Block keys,
      SpoolFile.Block rows,
      long weight,
      BitSet leaveRows,
      BitSet latest) {}

  private final SpoolFile file;
  private final LoadContext context;
  private final List<Block> blocks = new ArrayList<>();
  private ByteBuffer keys = ByteBuffer.allocate(0);
  private ByteBuffer rows = ByteBuffer.allocate(0);
  private BitSet leaveRows = new BitSet();
  private int count;
  private @Nullable List<Split> splits;

  Spool(SpoolFile file, LoadContext context) {
    this.file = file;
    this.context = context;
  }

  @Override
  public void add(Kind kind, List<String> key, ByteBuffer row) {
    keys =
        withRoom(keys, 1 + 2 * Integer.BYTES)
            .put((byte) KINDS.indexOf(kind))
            .putInt(row.remaining())
            .putInt(0);
    int start = keys.position();
    for (String value : key) {
      byte[] text = value.getBytes(UTF_8);
      keys = withRoom(keys, Integer.BYTES + text.length).putInt(text.length).put(text);
    }
    keys.putInt(start - Integer.BYTES, keys.position() - start);
    rows = withRoom(rows, row.remaining()).put(row);
    leaveRows.set(count, kind == Kind.ROW || kind == Kind.UNREAD);
    if (++count == MOST_CHANGES || keys.position() + rows.position() >= FULL_BYTES) {
      endBlock();
    }
  }

  private static ByteBuffer withRoom(ByteBuffer buffer, int bytes) {
    return buffer.remaining() >= bytes
        ? buffer
        : ByteBuffer.allocate(Math.max(2 * buffer.capacity(), buffer.position() + bytes))
            .put(buffer.flip());
  }

  private void endBlock() {
    blocks.add(
        new Block(
            count,
            file.add(keys.array(), keys.position()),
            file.add(rows.array(), rows.position()),
            (long) keys.position() + rows.position(),
            leaveRows,
            new BitSet(count)));
    keys.clear();
    rows.clear();
    leaveRows = new BitSet();
    count = 0;
  }

  @Override
  public boolean isEmpty() {
    return count == 0 && blocks.stream().allMatch(block -> block.count() == 0);
  }

  @Override
  public synchronized List<Split> splits() {
    if (splits == null) {
      endBlock();
      keys = rows = ByteBuffer.allocate(0);
      markLatest();
      splits =
          IntStream.range(0, blocks.size())
              .mapToObj(i -> new Split(i, "", blocks.get(i).weight()))
              .toList();
    }
    return splits;
  }

  @Override
  public long rowsLeft() {
    long left = 0;
    for (Split split : splits()) {
      Block block = blocks.get(split.index());
      BitSet latest = (BitSet) block.latest().clone();
      latest.and(block.leaveRows());
      left += latest.cardinality();
    }
    return left;
  }

  private void markLatest() {
    PrimitiveIterator.OfInt unread = IntStream.range(0, blocks.size()).iterator();
    BatchReader numbered =
        new BatchReader() {
          @Override
          public @Nullable Batch next() {
            return unread.hasNext() ? numberedKeys(unread.nextInt()) : null;
          }

          @Override
          public void close() {}
        };
    try (DuckDb duckDb = DuckDb.of(context).duplicate();
        ArrowImport all = new ArrowImport(duckDb, KEYS, numbered)) {
      duckDb.forEach(
          "SELECT last >> 6, CAST(bit_or(CAST(1 AS UBIGINT) << CAST(last & 63 AS UBIGINT)) AS VARCHAR) FROM (SELECT max(number) AS last FROM (%s) GROUP BY key) GROUP BY 1"
              .formatted(all.query()),
          row -> {
            long first = row.getLong(1) * Long.SIZE;
            BitSet latest = blocks.get((int) (first / MOST_CHANGES)).latest();
            for (long bits = Long.parseUnsignedLong(row.getString(2));
                bits != 0;
                bits &= bits - 1) {
              latest.set((int) (first % MOST_CHANGES) + Long.numberOfTrailingZeros(bits));
            }
          });
    }
  }

  private Batch numberedKeys(int index) {
    Block block = blocks.get(index);
    ByteBuffer bytes = ByteBuffer.wrap(block.keys().bytes());
    VarBinaryVector key = new VarBinaryVector("key", context.allocator());
    BigIntVector number = new BigIntVector("number", context.allocator());
    key.allocateNew(Math.max(1, bytes.remaining()), Math.max(1, block.count()));
    number.allocateNew(block.count());
    for (int i = 0; i < block.count(); i++) {
      int length = bytes.position(bytes.position() + 1 + Integer.BYTES).getInt();
      key.set(i, bytes.array(), bytes.position(), length);
      number.set(i, (long) index * MOST_CHANGES + i);
      bytes.position(bytes.position() + length);
    }
    key.setValueCount(block.count());
    number.setValueCount(block.count());
    return Batch.of(block.count(), List.of(key, number));
  }

  @Override
  public List<Change> latest(Split split) {
    Block block = blocks.get(split.index());
    ByteBuffer bytes = ByteBuffer.wrap(block.keys().bytes());
    Supplier<byte[]> values = new LazyRows(block.rows());
    List<Change> latest = new ArrayList<>();
    int rowStart = 0;
    for (int i = 0; i < block.count(); i++) {
      Kind kind = KINDS.get(bytes.get());
      int rowLength = bytes.getInt();
      int keyLength = bytes.getInt();
      if (block.latest().get(i)) {
        latest.add(
            new Entry(kind, bytes, bytes.position(), keyLength, values, rowStart, rowLength));
      }
      bytes.position(bytes.position() + keyLength);
      rowStart += rowLength;
    }
    return latest;
  }

  /** A block's rows, which a reader of only the keys never fetches. */
  private static final class LazyRows implements Supplier<byte[]> {
    private final SpoolFile.Block block;
    private byte @Nullable [] bytes;

    LazyRows(SpoolFile.Block block) {
      this.block = block;
    }

    @Override
    public byte[] get() {
      if (bytes == null) {
        bytes = block.bytes();
      }
      return bytes;
    }
  }

  private record Entry(
      @Override Kind kind,
      ByteBuffer keys,
      int keyStart,
      int keyLength,
      Supplier<byte[]> rows,
      int rowStart,
      int rowLength)
      implements Change {
    @Override
    public List<String> key() {
      List<String> values = new ArrayList<>();
      for (int at = keyStart; at < keyStart + keyLength; at += Integer.BYTES + keys.getInt(at)) {
        byte[] text = new byte[keys.getInt(at)];
        keys.get(at + Integer.BYTES, text);
        values.add(new String(text, UTF_8));
      }
      return values;
    }

    @Override
    public ByteBuffer row() {
      return ByteBuffer.wrap(rows.get(), rowStart, rowLength);
    }
  }
}
