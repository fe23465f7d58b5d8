package dev.waybill.engine.log;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.ScratchBudget;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The blocks of all of a run's spools: in memory while they are few, and else in scratch space. */
final class SpoolFile implements AutoCloseable {
  /** A block that can be read again, by any thread. */
  interface Block {
    byte[] bytes();
  }

  private final LoadContext context;
  private final ScratchBudget.Claim claim;
  private long room;
  private @Nullable FileChannel file;
  private long size;

  SpoolFile(LoadContext context) {
    this.context = context;
    claim = context.budget().claim("the backlog of changes", "sync more often");
    room = 2 * context.spareBatchBytes();
  }

  Block add(byte[] bytes, int length) {
    if (length <= room) {
      room -= length;
      byte[] kept = Arrays.copyOf(bytes, length);
      return () -> kept;
    }
    long start = size;
    size += length;
    claim.resize(size);
    try {
      if (file == null) {
        file =
            FileChannel.open(
                context.scratch().get().resolve("changes"), CREATE, READ, WRITE, DELETE_ON_CLOSE);
      }
      ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length);
      while (rest.hasRemaining()) {
        file.write(rest);
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return () -> read(start, length);
  }

  private byte[] read(long start, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    try {
      while (bytes.hasRemaining()) {
        if (requireNonNull(file).read(bytes, start + bytes.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return bytes.array();
  }

  private static LoadException failure(IOException cause) {
    return LoadException.ofFile(
        ErrorCode.TARGET_FAILED,
        "cannot keep the changes in scratch space (see --temp-dir)",
        cause);
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
