package dev.waybill.postgresql.decode;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchLayout;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
    private final GrowingBits bits = new GrowingBits();
    private int[] truths = new int[0];

    Booleans(BufferAllocator allocator) {
      super(0, allocator);
    }

    @Override
    void write(Fields values) {
      if (truths.length < values.count) {
        truths = new int[values.starts.length];
      }
      for (int i = 0; i < values.count; i++) {
        truths[i] = values.bytes[values.starts[i]];
      }
      bits.set(count, truths, values.count);
    }

    @Override
    void moveTo(FieldVector vector) {
      bits.writeTo(data, count);
      super.moveTo(vector);
    }
  }

  static final class TwoBytes extends ColumnDecoder.Fixed {
    TwoBytes(BufferAllocator allocator) {
      super(2, allocator);
    }

    @Override
    void write(Fields values) {
      byte[] bytes = values.bytes;
      int[] starts = values.starts;
      long out = claim(values);
      for (int i = 0, count = values.count; i < count; i++) {
        MemoryUtil.putShort(out + 2L * i, BigEndian.shortAt(bytes, starts[i]));
      }
    }
  }

  static final class FourBytes extends ColumnDecoder.Fixed {
    FourBytes(BufferAllocator allocator) {
      super(4, allocator);
    }

    @Override
    void write(Fields values) {
      byte[] bytes = values.bytes;
      int[] starts = values.starts;
      long out = claim(values);
      for (int i = 0, count = values.count; i < count; i++) {
        MemoryUtil.putInt(out + 4L * i, BigEndian.intAt(bytes, starts[i]));
      }
    }
  }

  static final class EightBytes extends ColumnDecoder.Fixed {
    EightBytes(BufferAllocator allocator) {
      super(8, allocator);
    }

    @Override
    void write(Fields values) {
      byte[] bytes = values.bytes;
      int[] starts = values.starts;
      long out = claim(values);
      for (int i = 0, count = values.count; i < count; i++) {
        MemoryUtil.putLong(out + 8L * i, BigEndian.longAt(bytes, starts[i]));
      }
    }
  }

  /** A count of the smallest coin is a DECIMAL's unscaled value. */
  static final class Money extends ColumnDecoder.Fixed {
    Money(BufferAllocator allocator) {
      super(16, allocator);
    }

    @Override
    void write(Fields values) {
      byte[] bytes = values.bytes;
      int[] starts = values.starts;
      long out = claim(values);
      for (int i = 0, count = values.count; i < count; i++) {
        long coins = BigEndian.longAt(bytes, starts[i]);
        MemoryUtil.putLong(out + 16L * i, coins);
        MemoryUtil.putLong(out + 16L * i + 8, coins >> 63);
      }
    }
  }

  static final class Dates extends ColumnDecoder.Fixed {
    Dates(BufferAllocator allocator) {
      super(4, allocator);
    }

    @Override
    void write(Fields values) {
      byte[] bytes = values.bytes;
      int[] starts = values.starts;
      long out = claim(values);
      for (int i = 0, count = values.count; i < count; i++) {
        int days = BigEndian.intAt(bytes, starts[i]);
        boolean infinite = days == Integer.MAX_VALUE || days == Integer.MIN_VALUE;
        MemoryUtil.putInt(
            out + 4L * i,
            infinite ? Integer.signum(days) * BatchLayout.DATE_INFINITY : days + EPOCH_DAYS);
      }
    }
  }

  static final class Timestamps extends ColumnDecoder.Fixed {
    Timestamps(BufferAllocator allocator) {
      super(8, allocator);
    }

    @Override
    void write(Fields values) {
      byte[] bytes = values.bytes;
      int[] starts = values.starts;
      long out = claim(values);
      for (int i = 0, count = values.count; i < count; i++) {
        long micros = BigEndian.longAt(bytes, starts[i]);
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
          micros = Long.signum(micros) * BatchLayout.TIMESTAMP_INFINITY;
        } else if (micros < BatchLayout.TIMESTAMP_INFINITY - EPOCH_MICROS) {
          micros += EPOCH_MICROS;
        } else {
          throw tooLate(micros);
        }
        MemoryUtil.putLong(out + 8L * i, micros);
      }
    }

    private static UnfitValue tooLate(long micros) {
      Instant moment =
          Instant.EPOCH.plus(EPOCH_DAYS, ChronoUnit.DAYS).plus(micros, ChronoUnit.MICROS);
      return UnfitValue.refused(
          Texts.quote(moment.toString().replace('T', ' ').replaceAll("[+Z]", ""))
              + " is later than a timestamp can be, which is 294247-01-10");
    }
  }

  static final class Intervals extends ColumnDecoder.Fixed {
    private static final long MOST_MICROS = Long.MAX_VALUE / NANOS_PER_MICRO;

    Intervals(BufferAllocator allocator) {
      super(16, allocator);
    }

    @Override
    void write(Fields values) {
      byte[] bytes = values.bytes;
      int[] starts = values.starts;
      long out = claim(values);
      for (int i = 0, count = values.count; i < count; i++) {
        int at = starts[i];
        long micros = BigEndian.longAt(bytes, at);
        if (micros > MOST_MICROS || micros < -MOST_MICROS) {
          throw UnfitValue.refused(
              "the interval is infinite, or its time part exceeds "
                  + Texts.count(TimeUnit.MICROSECONDS.toHours(MOST_MICROS), "hour"));
        }
        long address = out + 16L * i;
        MemoryUtil.putInt(address, BigEndian.intAt(bytes, at + 12)); // months
        MemoryUtil.putInt(address + 4, BigEndian.intAt(bytes, at + 8)); // days
        MemoryUtil.putLong(address + 8, micros * NANOS_PER_MICRO);
      }
    }
  }
}
