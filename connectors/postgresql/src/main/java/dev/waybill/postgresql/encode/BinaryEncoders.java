package dev.waybill.postgresql.encode;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PostgresTypes;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.jspecify.annotations.Nullable;

/** The binary form of each type that has one here. What the server checks is left to it. */
final class BinaryEncoders {
  private static final int JSONB_VERSION = 1;

  private BinaryEncoders() {}

  /** The encoder of a {@link PostgresTypes#delivered} type, or null if it has to travel as text. */
  static FieldEncoder.@Nullable Factory of(DataType delivered, PgType type) {
    TypeKind kind = delivered.kind();
    return switch (type.family()) {
      case BOOLEAN -> FixedWidthEncoders.Booleans::new;
      case SMALLINT, INTEGER, BIGINT -> NumberEncoders.integers(kind, type);
      case REAL -> NumberEncoders::fourBytes;
      case DOUBLE -> NumberEncoders::eightBytes;
      case NUMERIC -> NumericEncoders.of(delivered, type);
      case MONEY -> kind == TypeKind.DECIMAL ? NumberEncoders::money : null;
      case TEXT, JSON, ENUM -> vector -> bytes(vector, Integer.MAX_VALUE, type);
      case CHAR, VARCHAR ->
          vector -> bytes(vector, type.isSized() ? type.length() : Integer.MAX_VALUE, type);
      case NAME -> vector -> bytes(vector, Sql.MAX_NAME_BYTES, type);
      case BYTEA -> kind == TypeKind.BLOB ? vector -> bytes(vector, Integer.MAX_VALUE, type) : null;
      case JSONB -> BinaryEncoders::jsonb;
      case UUID -> UuidEncoder::new;
      case BIT, VARBIT -> kind == TypeKind.BIT ? BinaryEncoders::bits : null;
      case DATE -> TimeEncoders::dates;
      case TIME -> NumberEncoders::eightBytes;
      case TIMETZ -> TimeEncoders::zonedTimes;
      case TIMESTAMP, TIMESTAMPTZ -> TimeEncoders::timestamps;
      case INTERVAL -> vector -> TimeEncoders.intervals(vector, type.smallestField());
      case ARRAY -> arrays(delivered, type);
      case BYTE, OID, RANGE, COMPOSITE, OTHER -> null;
    };
  }

  private static FieldEncoder bytes(FieldVector vector, int safeBytes, PgType type) {
    return new Bytes(vector, safeBytes, LiteralChecks.of(type));
  }

  /** Copies values as they are. Only one of more than {@code safeBytes} can be too long. */
  private static final class Bytes extends FieldEncoder.Variable {
    /** Up to this length, copying whole words beats a call to the system's routine. */
    private static final int SHORT = 64;

    private final int safeBytes;
    private final Consumer<String> check;

    /** Words may be read from any address up to this. */
    private final long lastShort;

    Bytes(FieldVector vector, int safeBytes, Consumer<String> check) {
      super(vector);
      this.safeBytes = safeBytes;
      this.check = check;
      lastShort = vector.getDataBufferAddress() + vector.getDataBuffer().capacity() - SHORT;
    }

    @Override
    void write(int row, CopyBuffer out) {
      int length = length(row);
      if (length > safeBytes) {
        check.accept(text(row));
      }
      out.setBytes(out.field(length), address(row), length);
    }

    @Override
    long mostBytes() {
      return Integer.BYTES + (long) longest();
    }

    @Override
    void write(RowBlock block) {
      long start = block.out.address(0);
      int[] ends = block.ends;
      int longest = Math.min(SHORT, safeBytes);
      for (int i = 0, row = block.first; i < ends.length; i++, row++) {
        int present = presence(row);
        int length = length(row) & present;
        long address = address(row);
        if (length > longest || address > lastShort) {
          write(block, i);
          continue;
        }
        long to = start + ends[i];
        CopyBuffer.putInt(to, length | ~present);
        MemoryUtil.putLong(to + 4, MemoryUtil.getLong(address));
        MemoryUtil.putLong(to + 12, MemoryUtil.getLong(address + 8));
        for (int done = 16; done < length; done += 16) {
          MemoryUtil.putLong(to + 4 + done, MemoryUtil.getLong(address + done));
          MemoryUtil.putLong(to + 12 + done, MemoryUtil.getLong(address + done + 8));
        }
        ends[i] += 4 + length;
      }
    }
  }

  private static FieldEncoder jsonb(FieldVector vector) {
    return new FieldEncoder.Variable(vector) {
      @Override
      void write(int row, CopyBuffer out) {
        LiteralChecks.uniqueKeys(text(row));
        int start = out.field(1 + length(row));
        out.setByte(start, JSONB_VERSION);
        out.setBytes(start + 1, address(row), length(row));
      }
    };
  }

  private static FieldEncoder bits(FieldVector vector) {
    return new FieldEncoder.Variable(vector) {
      @Override
      void write(int row, CopyBuffer out) {
        int count = length(row);
        long digits = address(row);
        int start = out.field(Integer.BYTES + (count + 7) / 8);
        out.setInt(start, count);
        for (int first = 0; first < count; first += 8) {
          int packed = 0;
          for (int i = first; i < first + 8; i++) {
            packed = packed << 1 | (i < count ? MemoryUtil.getByte(digits + i) & 1 : 0);
          }
          out.setByte(start + Integer.BYTES + first / 8, packed);
        }
      }
    };
  }

  /**
   * The binary form names the oid of the elements' type, which one that is yet to be made lacks.
   */
  private static FieldEncoder.@Nullable Factory arrays(DataType delivered, PgType type) {
    if (!PostgresTypes.isList(delivered)
        || PostgresTypes.addsDimension(delivered, type)
        || type.element().oid() == 0) {
      return null;
    }
    FieldEncoder.Factory elements = of(delivered.element(), type.element());
    return elements == null
        ? null
        : vector -> array((ListVector) vector, elements, type.element().oid());
  }

  private static FieldEncoder array(ListVector list, FieldEncoder.Factory factory, int elementOid) {
    FieldEncoder elements = factory.bind(list.getDataVector());
    long offsets = list.getOffsetBufferAddress();
    return new FieldEncoder(list) {
      @Override
      void write(int row, CopyBuffer out) {
        int first = MemoryUtil.getInt(offsets + 4L * row);
        int end = MemoryUtil.getInt(offsets + 4L * row + 4);
        int start = out.field(0);
        out.addInt(end > first ? 1 : 0); // dimensions
        out.addInt(0); // flags: the server finds the NULLs for itself
        out.addInt(elementOid);
        if (end > first) {
          out.addInt(end - first);
          out.addInt(1); // lower bound
        }
        for (int i = first; i < end; i++) {
          if (elements.isNull(i)) {
            out.addInt(-1);
          } else {
            elements.write(i, out);
          }
        }
        out.setInt(start - Integer.BYTES, out.size() - start);
      }
    };
  }
}
