package dev.waybill.postgresql.encode;

import dev.waybill.api.type.TypeKind;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PgType.Family;
import dev.waybill.postgresql.type.ValueRefusal;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/** Integers, floats and money in binary COPY. */
final class NumberEncoders {
  private NumberEncoders() {}

  /** Any integer that fits a long, into any of the three integer types. */
  static FieldEncoder.Factory integers(TypeKind kind, PgType type) {
    if (type.family() == Family.INTEGER && kind == TypeKind.INTEGER) {
      return NumberEncoders::fourBytes;
    }
    if (type.family() == Family.BIGINT && kind == TypeKind.BIGINT) {
      return NumberEncoders::eightBytes;
    }
    Family family = type.family();
    return vector ->
        new FieldEncoder.Fixed(vector) {
          @Override
          void write(int row, CopyBuffer out) {
            long value = read(kind, data, row);
            if (family == Family.BIGINT) {
              out.setLong(out.field(Long.BYTES), value);
            } else if (family == Family.INTEGER && value == (int) value) {
              out.setInt(out.field(Integer.BYTES), (int) value);
            } else if (family == Family.SMALLINT && value == (short) value) {
              out.setShort(out.field(Short.BYTES), (short) value);
            } else {
              throw ValueRefusal.outOfRange(type.spelling());
            }
          }
        };
  }

  /** Reads an integer of at most 64 bits. A UBIGINT comes back as its bits. */
  static long read(TypeKind kind, long data, int row) {
    return switch (kind) {
      case TINYINT -> MemoryUtil.getByte(data + row);
      case UTINYINT -> Byte.toUnsignedLong(MemoryUtil.getByte(data + row));
      case SMALLINT -> MemoryUtil.getShort(data + 2L * row);
      case USMALLINT -> Short.toUnsignedLong(MemoryUtil.getShort(data + 2L * row));
      case INTEGER -> MemoryUtil.getInt(data + 4L * row);
      case UINTEGER -> Integer.toUnsignedLong(MemoryUtil.getInt(data + 4L * row));
      case BIGINT, UBIGINT -> MemoryUtil.getLong(data + 8L * row);
      default -> throw new IllegalArgumentException(kind + " is no native integer");
    };
  }

  static FieldEncoder fourBytes(FieldVector vector) {
    return new FixedWidthEncoders.FourBytes(
        vector, Integer.MIN_VALUE, Integer.MAX_VALUE, 0, value -> value);
  }

  static FieldEncoder eightBytes(FieldVector vector) {
    return new FixedWidthEncoders.EightBytes(
        vector, Long.MIN_VALUE, Long.MAX_VALUE, 0, value -> value);
  }

  /** A DECIMAL whose scale is that of the server's money. */
  static FieldEncoder money(FieldVector vector) {
    return new FieldEncoder.Fixed(vector) {
      @Override
      void write(int row, CopyBuffer out) {
        long coins = MemoryUtil.getLong(data + 16L * row);
        if (MemoryUtil.getLong(data + 16L * row + 8) != coins >> 63) {
          throw ValueRefusal.outOfRange("money");
        }
        out.setLong(out.field(Long.BYTES), coins);
      }
    };
  }
}
