package dev.waybill.postgresql.decode;

import dev.waybill.api.batch.Utf8;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;

/** The decoders of what batches carry as text or as a blob. */
final class TextDecoders {
  private TextDecoders() {}

  private abstract static class Variable extends ColumnDecoder.Runs {
    final GrowingBuffer data;

    Variable(BufferAllocator allocator) {
      super(allocator);
      data = new GrowingBuffer(allocator);
    }

    @Override
    final int filled() {
      return (int) data.size();
    }

    @Override
    final void keepFirst(int filled) {
      data.truncate(filled);
    }

    @Override
    final List<GrowingBuffer> buffers() {
      return List.of(offsets, data);
    }
  }

  static class Plain extends Variable {
    private final int skipped;

    Plain(int skipped, BufferAllocator allocator) {
      super(allocator);
      this.skipped = skipped;
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      startRun();
      data.append(bytes, at + skipped, length - skipped);
    }
  }

  /** Refuses an escape for half of a surrogate pair, which is no character. */
  static final class Json extends Plain {
    private static final int ESCAPE_BYTES = 6;

    Json(BufferAllocator allocator) {
      super(0, allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      check(bytes, at, at + length);
      super.write(bytes, at, length);
    }

    static void check(byte[] bytes, int at, int end) {
      for (int i = at; i < end; i++) {
        if (bytes[i] == '\\') {
          char unit = escaped(bytes, i, end);
          if (Character.isSurrogatePair(unit, escaped(bytes, i + ESCAPE_BYTES, end))) {
            i += ESCAPE_BYTES;
          } else if (Character.isSurrogate(unit)) {
            throw UnfitValue.refused(
                "the JSON escape \\u" + HexFormat.of().toHexDigits(unit) + " is half a character");
          }
          i++;
        }
      }
    }

    /** The code unit that is spelled in hex digits here, or 0. */
    private static char escaped(byte[] bytes, int at, int end) {
      int unit = 0;
      if (at + ESCAPE_BYTES <= end && bytes[at] == '\\' && bytes[at + 1] == 'u') {
        for (int i = at + 2; i < at + ESCAPE_BYTES; i++) {
          unit = unit << 4 | Character.digit(bytes[i], 16);
        }
      }
      return (char) unit;
    }
  }

  /** Text in the database's own encoding. */
  static final class Stored extends Plain {
    private final WireColumn column;
    private final ByteArrayOutputStream utf8 = new ByteArrayOutputStream();

    Stored(WireColumn column, BufferAllocator allocator) {
      super(0, allocator);
      this.column = column;
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      int end = at + length;
      if (column.wire() == WireFormat.JSON) {
        Json.check(bytes, at, end);
      }
      if (Utf8.skipAscii(bytes, at, end) == end) {
        super.write(bytes, at, length);
        return;
      }
      utf8.reset();
      if (column.encoding().toUtf8(bytes, at, end, utf8) < end) {
        throw column.encoding().refusal(column.column().name(), bytes, at, end);
      }
      super.write(utf8.toByteArray(), 0, utf8.size());
    }
  }

  static final class Uuids extends Variable {
    private static final int LENGTH = 36;

    Uuids(BufferAllocator allocator) {
      super(allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      startRun();
      long next = data.claim(LENGTH);
      for (int i = 0; i < 16; i++) {
        if (i == 4 || i == 6 || i == 8 || i == 10) {
          MemoryUtil.putByte(next++, (byte) '-');
        }
        MemoryUtil.putByte(next++, (byte) Character.forDigit(bytes[at + i] >> 4 & 15, 16));
        MemoryUtil.putByte(next++, (byte) Character.forDigit(bytes[at + i] & 15, 16));
      }
    }
  }

  /** Numbers as the server prints them. */
  static final class Numerics extends Variable {
    private final StringBuilder text = new StringBuilder();

    Numerics(BufferAllocator allocator) {
      super(allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      startRun();
      text.setLength(0);
      Numeric.spell(bytes, at, text);
      long address = data.claim(text.length());
      for (int i = 0; i < text.length(); i++) {
        MemoryUtil.putByte(address + i, (byte) text.charAt(i));
      }
    }
  }
}
