package dev.waybill.files.format.avro;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.ParseAhead;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one file, in order. Workers each decode a run of blocks that should make one batch.
 * What does not fit it, and any block too large to hold, is decoded by the reader's own thread.
 */
final class AvroBatches implements BatchReader {
  /** Blocks without rows or bytes must end a run too. */
  private static final int BLOCK_OVERHEAD = 128;

  private final Container container;
  private final BlockRun.Plan plan;
  private final int workers;
  private final ReadAccount account;
  private ParseAhead<BlockRun, BlockRun.Part> ahead;

  /** The block that stopped the reading ahead, as it is not held in memory. */
  private Container.@Nullable Block large;

  private @Nullable BlockRun unfinished;
  private @Nullable Rejection badRow;

  /** One, and so one block, until a batch has shown how wide rows are. */
  private long rowsPerRun = 1;

  AvroBatches(
      InputFile file,
      int index,
      List<Column> columns,
      int workers,
      ReadAccount account,
      LoadContext context) {
    this.workers = workers;
    this.account = account;
    container = new Container(file, account::advance, context);
    try {
      plan =
          new BlockRun.Plan(
              file.name(),
              index,
              container.codec(),
              columns,
              new Decoders(file.name(), new ArrayList<>()).columns(container.schema()),
              context.batchBytes(columns.size(), file.size()),
              context);
    } catch (RuntimeException e) {
      container.close();
      throw e;
    }
    ahead = readAhead();
  }

  private ParseAhead<BlockRun, BlockRun.Part> readAhead() {
    return new ParseAhead<>(
        plan.context(),
        workers,
        this::nextRun,
        BlockRun::next,
        part -> {
          part.batch().close();
          part.run().close();
        });
  }

  private @Nullable BlockRun nextRun() {
    List<Container.Block> blocks = new ArrayList<>();
    long rows = 0;
    long bytes = 0;
    while (large == null && rows < rowsPerRun && bytes < plan.batchBytes()) {
      Container.Block block = container.next();
      if (block == null) {
        break;
      }
      if (block.held()) {
        blocks.add(block);
        rows += block.rows();
        bytes += block.size() + BLOCK_OVERHEAD;
      } else {
        large = block;
      }
    }
    return blocks.isEmpty() ? null : new BlockRun(plan, blocks);
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      if (badRow != null) {
        account.reject(badRow);
        badRow = null;
      }
      BlockRun.Part part = nextPart();
      if (part == null) {
        return null;
      }
      unfinished = part.run().hasMore() ? part.run() : null;
      badRow = part.badRow();
      int rows = part.batch().rowCount();
      if (rows > 0) {
        rowsPerRun = 1 + (long) plan.batchBytes() * rows / part.bytes();
        return part.batch();
      }
      part.batch().close();
    }
  }

  private BlockRun.@Nullable Part nextPart() {
    plan.context().cancellation().throwIfCancelled();
    if (unfinished != null) {
      return unfinished.next();
    }
    BlockRun.Part part = ahead.next();
    if (part != null || large == null) {
      return part;
    }
    BlockRun run = new BlockRun(plan, List.of(large));
    large = null;
    ahead.close();
    ahead = readAhead();
    return run.next();
  }

  @Override
  public void close() {
    try (container) {
      ahead.close();
      if (unfinished != null) {
        unfinished.close();
      }
    }
  }
}
