package dev.waybill.files.format.avro;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.source.Origins;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.StoredValues.Misfit;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Blocks that follow each other, and are decoded by one thread at a time. */
final class BlockRun implements AutoCloseable {
  private static final long LARGEST_ROW = 1 << 30;

  /** What all runs of a file share. */
  record Plan(
      String file,
      int fileIndex,
      Codec codec,
      List<Column> columns,
      List<Decoders.Named> decoders,
      int batchBytes,
      LoadContext context) {}

  /**
   * Some of a run's rows.
   *
   * @param bytes roughly what they take
   * @param badRow the row that follows them, if it is refused
   */
  record Part(BlockRun run, Batch batch, long bytes, @Nullable Rejection badRow) {}

  private final Plan plan;
  private final Deque<Container.Block> blocks;
  private final long limit;
  private final long rowWidth;
  private final RowInput input;
  private @Nullable InputStream content;
  private long leftInBlock;
  private long leftInRun;

  /** The number in the file of the row that is read next. */
  private long row;

  BlockRun(Plan plan, List<Container.Block> blocks) {
    this.plan = plan;
    this.blocks = new ArrayDeque<>(blocks);
    limit =
        Math.min(
            LARGEST_ROW, Math.min(plan.context().memory(), Runtime.getRuntime().maxMemory()) / 8);
    rowWidth = Long.BYTES + Decoder.width(DataType.struct(plan.columns()));
    input = new RowInput(limit);
    leftInRun = blocks.stream().mapToLong(Container.Block::rows).sum();
    row = blocks.get(0).firstRow();
  }

  boolean hasMore() {
    return content != null || !blocks.isEmpty();
  }

  /** Decodes up to the run's end, a bad row, or twice the size of a usual batch. */
  Part next() {
    BufferAllocator allocator = plan.context().allocator();
    List<FieldVector> vectors =
        plan.columns().stream()
            .map(column -> BatchLayout.field(column.name(), column.type()).createVector(allocator))
            .toList();
    BigIntVector origins = new BigIntVector("origin", allocator);
    Batch empty = new Batch(0, vectors, origins, null);
    try {
      for (FieldVector vector : empty.allVectors()) {
        vector.setInitialCapacity((int) Math.min(leftInRun, plan.batchBytes() / rowWidth) + 1);
        vector.allocateNew();
      }
      return fill(vectors, origins);
    } catch (OutOfMemoryException | Error e) {
      empty.close();
      close();
      throw e;
    } catch (IOException | RuntimeException e) {
      empty.close();
      close();
      throw e instanceof RowInput.TooLarge
          ? tooLarge("the row is")
          : Container.damaged(plan.file(), "at row " + row, e);
    }
  }

  private Part fill(List<FieldVector> vectors, BigIntVector origins) throws IOException {
    Decoder.Reader[] readers = Decoders.readers(plan.decoders(), vectors);
    Rejection badRow = null;
    int rows = 0;
    long bytes = 0;
    while (badRow == null && bytes < 2L * plan.batchBytes() && (leftInBlock > 0 || nextBlock())) {
      badRow = readRow(readers, rows);
      if (badRow == null) {
        origins.setSafe(rows++, Origins.of(plan.fileIndex(), row));
        bytes += rowWidth + input.rowBytes();
      }
      row++;
      leftInBlock--;
      leftInRun--;
    }
    Batch batch = new Batch(rows, vectors, origins, null);
    for (FieldVector vector : batch.allVectors()) {
      vector.setValueCount(rows);
    }
    return new Part(this, batch, bytes, badRow);
  }

  private @Nullable Rejection readRow(Decoder.Reader[] readers, int position) throws IOException {
    input.startRow();
    int sound = 0;
    for (Decoder.Reader reader : readers) {
      reader.read(input, position);
      sound += input.misfit() == null ? 1 : 0;
    }
    Misfit misfit = input.misfit();
    return misfit == null
        ? null
        : misfit.at(Place.row(plan.file(), row), plan.columns().get(sound).name());
  }

  /** Goes on to the next block that has rows, if there is one. */
  private boolean nextBlock() throws IOException {
    while (leftInBlock == 0) {
      // Reading to the end also has a codec verify its checksum.
      if (content != null && !input.decoder().isEnd()) {
        throw new IOException("a block has more than the rows that it counts");
      }
      close();
      Container.Block block = blocks.poll();
      if (block == null) {
        return false;
      }
      content = plan.codec().unpack(block, this::requireRoomForBlock);
      input.startBlock(content);
      leftInBlock = block.rows();
    }
    return true;
  }

  private void requireRoomForBlock(long bytes) {
    if (bytes > limit) {
      throw tooLarge("its Snappy block is");
    }
  }

  private LoadException tooLarge(String what) {
    return new LoadException(
        ErrorCode.LIMIT_EXCEEDED,
        "%s: %s larger than %s, unless the file is damaged; raise --memory to eight times its size"
            .formatted(
                Texts.printable(Place.row(plan.file(), row).toString()), what, Texts.size(limit)));
  }

  /** Frees the codec of the block that is being read. */
  @Override
  public void close() {
    try {
      if (content != null) {
        content.close();
      }
    } catch (IOException e) {
      // It was only read, so nothing is lost.
    }
    content = null;
  }
}
