package dev.waybill.postgresql.decode;

import dev.waybill.api.batch.Utf8;
import dev.waybill.api.batch.UuidText;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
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
    private static final VarHandle WORDS =
        MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private static final int SHORT = 32;

    private final int skipped;

    Plain(int skipped, BufferAllocator allocator) {
      super(allocator);
      this.skipped = skipped;
    }

    @Override
    void write(Fields values) {
      byte[] bytes = values.bytes;
      int[] starts = values.starts;
      int[] lengths = values.lengths;
      int count = values.count;
      long total = 0;
      for (int i = 0; i < count; i++) {
        total += lengths[i];
      }
      int filled = filled();
      long base = data.claim(total + SHORT) - filled;
      long runs = offsets.claim(4L * count);
      for (int i = 0; i < count; i++) {
        MemoryUtil.putInt(runs + 4L * i, filled);
        int length = Math.max(0, lengths[i] - skipped);
        copy(bytes, starts[i] + skipped, length, base + filled);
        filled += length;
      }
      data.truncate(filled);
    }

    /** A few words, which may run past the value, are faster than a call that copies exactly. */
    private static void copy(byte[] bytes, int at, int length, long address) {
      if (length > SHORT) {
        Objects.checkFromIndexSize(at, length, bytes.length);
        MemoryUtil.copyToMemory(bytes, at, address, length);
        return;
      }
      MemoryUtil.putLong(address, (long) WORDS.get(bytes, at));
      MemoryUtil.putLong(address + 8, (long) WORDS.get(bytes, at + 8));
      if (length > 16) {
        MemoryUtil.putLong(address + 16, (long) WORDS.get(bytes, at + 16));
        MemoryUtil.putLong(address + 24, (long) WORDS.get(bytes, at + 24));
      }
    }
  }

  /** Refuses an escape for half of a surrogate pair, which is no character. */
  static final class Json extends Plain {
    private static final int ESCAPE_BYTES = 6;

    Json(BufferAllocator allocator) {
      super(0, allocator);
    }

    @Override
    void write(Fields values) {
      for (int i = 0; i < values.count; i++) {
        check(values.bytes, values.starts[i], values.starts[i] + values.lengths[i]);
      }
      super.write(values);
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
  static final class Stored extends Variable {
    private final WireColumn column;
    private final ByteArrayOutputStream utf8 = new ByteArrayOutputStream();

    Stored(WireColumn column, BufferAllocator allocator) {
      super(allocator);
      this.column = column;
    }

    @Override
    void write(Fields values) {
      for (int i = 0; i < values.count; i++) {
        startRun();
        write(values.bytes, values.starts[i], values.lengths[i]);
      }
    }

    private void write(byte[] bytes, int at, int length) {
      int end = at + length;
      if (column.wire() == WireFormat.JSON) {
        Json.check(bytes, at, end);
      }
      if (Utf8.skipAscii(bytes, at, end) == end) {
        data.append(bytes, at, length);
        return;
      }
      utf8.reset();
      if (column.encoding().toUtf8(bytes, at, end, utf8) < end) {
        throw column.encoding().refusal(column.column().name(), bytes, at, end);
      }
      data.append(utf8.toByteArray(), 0, utf8.size());
    }
  }

  static final class Uuids extends Variable {
    Uuids(BufferAllocator allocator) {
      super(allocator);
    }

    @Override
    void write(Fields values) {
      byte[] bytes = values.bytes;
      int[] starts = values.starts;
      int filled = filled();
      long base = data.claim((long) UuidText.LENGTH * values.count) - filled;
      long runs = offsets.claim(4L * values.count);
      for (int i = 0, count = values.count; i < count; i++) {
        MemoryUtil.putInt(runs + 4L * i, filled);
        if (starts[i] != 0) {
          UuidText.spell(
              BigEndian.longAt(bytes, starts[i]),
              BigEndian.longAt(bytes, starts[i] + 8),
              base + filled);
          filled += UuidText.LENGTH;
        }
      }
      data.truncate(filled);
    }
  }

  /** Numbers as the server prints them. */
  static final class Numerics extends Variable {
    private final StringBuilder text = new StringBuilder();

    Numerics(BufferAllocator allocator) {
      super(allocator);
    }

    @Override
    void write(Fields values) {
      for (int i = 0; i < values.count; i++) {
        startRun();
        if (!values.isNull(i)) {
          write(values.bytes, values.starts[i]);
        }
      }
    }

    private void write(byte[] bytes, int at) {
      text.setLength(0);
      Numeric.spell(bytes, at, text);
      long address = data.claim(text.length());
      for (int i = 0; i < text.length(); i++) {
        MemoryUtil.putByte(address + i, (byte) text.charAt(i));
      }
    }
  }
}
