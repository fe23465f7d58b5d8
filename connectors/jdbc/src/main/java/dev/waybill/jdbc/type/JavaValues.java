package dev.waybill.jdbc.type;

import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.DataType;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.function.IntFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampNanoTZVector;
import org.apache.arrow.vector.TimeStampNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;

/** A vector's values as the objects that JDBC 4.2 defines for their types. */
public final class JavaValues {
  /**
   * Makes the function that gives a vector's values, none of them NULL, by row and to one thread.
   */
  public interface Factory {
    IntFunction<Object> of(FieldVector vector, DataType type);
  }

  private JavaValues() {}

  public static IntFunction<Object> of(FieldVector vector, DataType type) {
    ArrowBuf data = vector.getDataBuffer();
    return switch (type.kind()) {
      case BOOLEAN -> row -> ((BitVector) vector).get(row) != 0;
      case TINYINT, SMALLINT, INTEGER, BIGINT -> ((BaseIntVector) vector)::getValueAsLong;
      case UTINYINT -> row -> Byte.toUnsignedLong(data.getByte(row));
      case USMALLINT -> row -> Short.toUnsignedLong(data.getShort(2L * row));
      case UINTEGER -> row -> Integer.toUnsignedLong(data.getInt(4L * row));
      case UBIGINT -> row -> new BigDecimal(Long.toUnsignedString(data.getLong(8L * row)));
      case FLOAT -> ((Float4Vector) vector)::get;
      case DOUBLE -> ((Float8Vector) vector)::get;
      case DECIMAL -> ((DecimalVector) vector)::getObjectNotNull;
      case BLOB -> ((VarBinaryVector) vector)::get;
      case DATE -> row -> LocalDate.ofEpochDay(data.getInt(4L * row));
      case TIME -> {
        long nanos = type.inNanoseconds() ? 1 : 1000;
        yield row -> LocalTime.ofNanoOfDay(data.getLong(8L * row) * nanos);
      }
      case TIMESTAMP -> row -> timestamp((TimeStampVector) vector, row);
      case TIMESTAMPTZ -> row -> timestamp((TimeStampVector) vector, row).atOffset(ZoneOffset.UTC);
      case VARCHAR,
          HUGEINT,
          UHUGEINT,
          BIGNUM,
          JSON,
          ENUM,
          BIT,
          UUID,
          TIMETZ,
          GEOMETRY,
          INTERVAL,
          LIST,
          ARRAY,
          STRUCT,
          MAP,
          UNION,
          TUPLE,
          VARIANT ->
          text(vector, type);
    };
  }

  public static IntFunction<Object> text(FieldVector vector, DataType type) {
    ValueText text = ValueText.of(vector, type);
    Utf8Builder spelled = new Utf8Builder(64);
    return row -> {
      text.appendText(row, spelled);
      return spelled.take(0);
    };
  }

  static long nanosPerTick(TimeStampVector vector) {
    return vector instanceof TimeStampNanoVector || vector instanceof TimeStampNanoTZVector
        ? 1
        : 1000;
  }

  private static LocalDateTime timestamp(TimeStampVector vector, int row) {
    long nanos = nanosPerTick(vector);
    long perSecond = 1_000_000_000 / nanos;
    long ticks = vector.get(row);
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(ticks, perSecond),
        (int) (Math.floorMod(ticks, perSecond) * nanos),
        ZoneOffset.UTC);
  }

  /** The JDBC type of what {@link #of} gives, which some drivers need for a NULL. */
  public static int jdbcType(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BOOLEAN;
      case TINYINT, SMALLINT, INTEGER, BIGINT, UTINYINT, USMALLINT, UINTEGER -> Types.BIGINT;
      case UBIGINT, DECIMAL -> Types.DECIMAL;
      case FLOAT -> Types.REAL;
      case DOUBLE -> Types.DOUBLE;
      case BLOB -> Types.VARBINARY;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case TIMESTAMP, TIMESTAMPTZ -> Types.TIMESTAMP;
      default -> Types.VARCHAR;
    };
  }
}
