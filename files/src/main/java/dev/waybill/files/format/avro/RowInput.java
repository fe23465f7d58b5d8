package dev.waybill.files.format.avro;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.files.format.StoredValues.Misfit;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** The content of a block, with an account of the row that is being read from it. */
final class RowInput {
  private static final int FIRST_BUFFER_BYTES = 1 << 10;

  /** A row, or a block that must be held whole, is beyond the limit. */
  static final class TooLarge extends RuntimeException {
    TooLarge() {
      super(null, null, false, false);
    }
  }

  private final long limit;
  private BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);
  private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
  private long rowBytes;
  private @Nullable Misfit misfit;

  /**
   * @param limit the most bytes of one row
   */
  RowInput(long limit) {
    this.limit = limit;
  }

  void startBlock(InputStream content) {
    decoder = DecoderFactory.get().binaryDecoder(content, decoder);
  }

  void startRow() {
    rowBytes = 0;
    misfit = null;
  }

  BinaryDecoder decoder() {
    return decoder;
  }

  /** Counts so many values of a size towards the row's. */
  void charge(long count, long bytes) {
    if (count > limit || (rowBytes += count * bytes) > limit) {
      throw new TooLarge();
    }
  }

  long rowBytes() {
    return rowBytes;
  }

  /** Notes a bad value. The row is still read to its end, as only that tells where it is. */
  void refuse(Misfit value) {
    misfit = requireNonNullElse(misfit, value);
  }

  /** The row's first bad value. */
  @Nullable Misfit misfit() {
    return misfit;
  }

  /** The position of a union's branch or an enum's symbol. */
  int readChoice(int choices) throws IOException {
    int index = decoder.readIndex();
    if (index < 0 || index >= choices) {
      throw new IOException("a union or an enum has no such choice");
    }
    return index;
  }

  /** Reads a string or bytes into the {@link #buffer}, and returns their length. */
  int readBytes() throws IOException {
    return readFixed(decoder.readLong());
  }

  /** The same for so many bytes. The buffer grows only as they turn out to be there. */
  int readFixed(long length) throws IOException {
    if (length < 0) {
      throw new IOException("a length is negative");
    }
    charge(length, 1);
    int filled = (int) Math.min(length, buffer.length);
    decoder.readFixed(buffer, 0, filled);
    for (; filled < length; filled = buffer.length) {
      buffer = Arrays.copyOf(buffer, (int) Math.min(length, 2L * filled));
      decoder.readFixed(buffer, filled, buffer.length - filled);
    }
    return filled;
  }

  byte[] buffer() {
    return buffer;
  }
}
