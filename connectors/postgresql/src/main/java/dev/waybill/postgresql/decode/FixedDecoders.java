package dev.waybill.postgresql.decode;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchLayout;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/** The decoders of booleans, binary numbers and times. */
final class FixedDecoders {
  /** The server counts from the year 2000, and batches from 1970. */
  private static final int EPOCH_DAYS = 10_957;

  private static final long EPOCH_MICROS = TimeUnit.DAYS.toMicros(EPOCH_DAYS);
  private static final int NANOS_PER_MICRO = 1000;

  private FixedDecoders() {}

  static final class Booleans extends ColumnDecoder.Fixed {
    private final BitSet values = new BitSet();

    Booleans(BufferAllocator allocator) {
      super(0, allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      values.set(count, bytes[at] != 0);
    }

    @Override
    void moveTo(FieldVector vector) {
      writeBits(values, data);
      values.clear();
      super.moveTo(vector);
    }
  }

  static final class TwoBytes extends ColumnDecoder.Fixed {
    TwoBytes(BufferAllocator allocator) {
      super(2, allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      MemoryUtil.putShort(data.claim(2), BigEndian.shortAt(bytes, at));
    }
  }

  static final class FourBytes extends ColumnDecoder.Fixed {
    FourBytes(BufferAllocator allocator) {
      super(4, allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      MemoryUtil.putInt(data.claim(4), BigEndian.intAt(bytes, at));
    }
  }

  static final class EightBytes extends ColumnDecoder.Fixed {
    EightBytes(BufferAllocator allocator) {
      super(8, allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      MemoryUtil.putLong(data.claim(8), BigEndian.longAt(bytes, at));
    }
  }

  /** A count of the smallest coin is a DECIMAL's unscaled value. */
  static final class Money extends ColumnDecoder.Fixed {
    Money(BufferAllocator allocator) {
      super(16, allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      long coins = BigEndian.longAt(bytes, at);
      long address = data.claim(16);
      MemoryUtil.putLong(address, coins);
      MemoryUtil.putLong(address + 8, coins >> 63);
    }
  }

  static final class Dates extends ColumnDecoder.Fixed {
    Dates(BufferAllocator allocator) {
      super(4, allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      int days = BigEndian.intAt(bytes, at);
      boolean infinite = days == Integer.MAX_VALUE || days == Integer.MIN_VALUE;
      MemoryUtil.putInt(
          data.claim(4),
          infinite ? Integer.signum(days) * BatchLayout.DATE_INFINITY : days + EPOCH_DAYS);
    }
  }

  static final class Timestamps extends ColumnDecoder.Fixed {
    Timestamps(BufferAllocator allocator) {
      super(8, allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      long micros = BigEndian.longAt(bytes, at);
      if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
        micros = Long.signum(micros) * BatchLayout.TIMESTAMP_INFINITY;
      } else if (micros < BatchLayout.TIMESTAMP_INFINITY - EPOCH_MICROS) {
        micros += EPOCH_MICROS;
      } else {
        Instant moment =
            Instant.EPOCH.plus(EPOCH_DAYS, ChronoUnit.DAYS).plus(micros, ChronoUnit.MICROS);
        throw UnfitValue.refused(
            Texts.quote(moment.toString().replace('T', ' ').replaceAll("[+Z]", ""))
                + " is later than a timestamp can be, which is 294247-01-10");
      }
      MemoryUtil.putLong(data.claim(8), micros);
    }
  }

  static final class Intervals extends ColumnDecoder.Fixed {
    private static final long MOST_MICROS = Long.MAX_VALUE / NANOS_PER_MICRO;

    Intervals(BufferAllocator allocator) {
      super(16, allocator);
    }

    @Override
    void write(byte[] bytes, int at, int length) {
      long micros = BigEndian.longAt(bytes, at);
      if (micros > MOST_MICROS || micros < -MOST_MICROS) {
        throw UnfitValue.refused(
            "the interval is infinite, or its time part exceeds "
                + Texts.count(TimeUnit.MICROSECONDS.toHours(MOST_MICROS), "hour"));
      }
      long address = data.claim(16);
      MemoryUtil.putInt(address, BigEndian.intAt(bytes, at + 12)); // months
      MemoryUtil.putInt(address + 4, BigEndian.intAt(bytes, at + 8)); // days
      MemoryUtil.putLong(address + 8, micros * NANOS_PER_MICRO);
    }
  }
}
