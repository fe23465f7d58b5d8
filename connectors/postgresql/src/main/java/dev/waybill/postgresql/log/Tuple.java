package dev.waybill.postgresql.log;

import dev.waybill.postgresql.decode.KeyText;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The values of one row in a message of {@code pgoutput}. It is filled again for each. */
final class Tuple {
  private static final byte NULL = 'n';
  private static final byte UNCHANGED = 'u';
  private static final byte BINARY = 'b';

  private byte[] bytes = {};
  private byte[] kinds = {};
  private int[] starts = {};
  private int[] lengths = {};
  private ByteBuffer row = ByteBuffer.allocate(0);

  /** Reads up to the tuple's end. It holds as long as the message's bytes do. */
  void read(ByteBuffer message) {
    int count = message.getShort();
    if (kinds.length < count) {
      kinds = new byte[count];
      starts = new int[count];
      lengths = new int[count];
    }
    bytes = message.array();
    int offset = message.arrayOffset();
    for (int i = 0; i < count; i++) {
      kinds[i] = message.get();
      lengths[i] = kinds[i] == NULL || kinds[i] == UNCHANGED ? 0 : message.getInt();
      starts[i] = offset + message.position();
      message.position(message.position() + lengths[i]);
    }
  }

  /** Whether an update has left out a large value, as it did not change. */
  boolean isUnchanged(int column) {
    return kinds[column] == UNCHANGED;
  }

  @Nullable String spell(int column, KeyText.Speller speller) {
    return kinds[column] == BINARY ? speller.spell(bytes, starts[column], lengths[column]) : null;
  }

  /** Some columns as a row of a binary COPY; null if a value is missing or is sent as text. */
  @Nullable ByteBuffer asCopied(int[] columns) {
    int size = Short.BYTES;
    for (int column : columns) {
      if (kinds[column] != NULL && kinds[column] != BINARY) {
        return null;
      }
      size += Integer.BYTES + lengths[column];
    }
    if (row.capacity() < size) {
      row = ByteBuffer.allocate(size + size / 2);
    }
    row.clear().putShort((short) columns.length);
    for (int column : columns) {
      row.putInt(kinds[column] == NULL ? -1 : lengths[column])
          .put(bytes, starts[column], lengths[column]);
    }
    return row.flip();
  }
}
