package dev.waybill.files.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Texts;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.StoredValues;
import dev.waybill.files.format.StoredValues.Misfit;
import java.io.IOException;
import java.util.UUID;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.avro.Schema;

/** Decoders for numbers, times and text. */
final class ScalarDecoders {
  /** Reads all of a value's bytes before it throws a {@link Misfit}. */
  interface Setter<V> {
    void set(V vector, RowInput input, int position) throws IOException;
  }

  private ScalarDecoders() {}

  /** For values that their type may not hold. */
  static <V> Decoder checked(DataType type, Class<V> kind, Setter<V> setter) {
    return new Decoder(
        type,
        vector -> {
          V target = kind.cast(vector);
          return (input, position) -> {
            try {
              setter.set(target, input, position);
            } catch (Misfit e) {
              input.refuse(e);
            }
          };
        });
  }

  /** Empty if there is none. The specification has readers ignore one that is not valid. */
  static String logicalType(Schema schema) {
    return schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
  }

  static Decoder bool() {
    return new Decoder(
        DataType.BOOLEAN,
        vector ->
            (input, position) -> {
              // The library takes any other byte for false.
              input.readFixed(1);
              int value = input.buffer()[0];
              if (value != 0 && value != 1) {
                throw new IOException("a boolean is neither true nor false");
              }
              ((BitVector) vector).setSafe(position, value);
            });
  }

  static Decoder singlePrecision() {
    return new Decoder(
        DataType.FLOAT,
        vector ->
            (input, position) ->
                ((Float4Vector) vector).setSafe(position, input.decoder().readFloat()));
  }

  static Decoder doublePrecision() {
    return new Decoder(
        DataType.DOUBLE,
        vector ->
            (input, position) ->
                ((Float8Vector) vector).setSafe(position, input.decoder().readDouble()));
  }

  static Decoder integer(Schema schema) {
    return switch (logicalType(schema)) {
      case "date" ->
          checked(
              DataType.DATE,
              DateDayVector.class,
              (vector, input, position) -> vector.setSafe(position, readInt(input)));
      case "time-millis" -> time(TimeUnit.MILLISECOND);
      case "time-micros" -> time(TimeUnit.MICROSECOND);
      case "timestamp-millis" -> timestamp(TypeKind.TIMESTAMPTZ, TimeUnit.MILLISECOND);
      case "timestamp-micros" -> timestamp(TypeKind.TIMESTAMPTZ, TimeUnit.MICROSECOND);
      case "timestamp-nanos" -> timestamp(TypeKind.TIMESTAMPTZ, TimeUnit.NANOSECOND);
      case "local-timestamp-millis" -> timestamp(TypeKind.TIMESTAMP, TimeUnit.MILLISECOND);
      case "local-timestamp-micros" -> timestamp(TypeKind.TIMESTAMP, TimeUnit.MICROSECOND);
      case "local-timestamp-nanos" -> timestamp(TypeKind.TIMESTAMP, TimeUnit.NANOSECOND);
      default ->
          schema.getType() == Schema.Type.INT
              ? new Decoder(
                  DataType.INTEGER,
                  vector ->
                      (input, position) -> ((IntVector) vector).setSafe(position, readInt(input)))
              : new Decoder(
                  DataType.BIGINT,
                  vector ->
                      (input, position) ->
                          ((BigIntVector) vector).setSafe(position, input.decoder().readLong()));
    };
  }

  /** The library drops the bits that an int has no room for. */
  private static int readInt(RowInput input) throws IOException {
    long value = input.decoder().readLong();
    if (value != (int) value) {
      throw new IOException("an int has more than 32 bits");
    }
    return (int) value;
  }

  private static Decoder time(TimeUnit unit) {
    return checked(
        DataType.TIME,
        TimeMicroVector.class,
        (vector, input, position) ->
            vector.setSafe(position, StoredValues.timeOfDay(input.decoder().readLong(), unit)));
  }

  private static Decoder timestamp(TypeKind kind, TimeUnit unit) {
    return checked(
        StoredValues.timestampType(kind, unit),
        TimeStampVector.class,
        (vector, input, position) ->
            vector.setSafe(position, StoredValues.timestamp(input.decoder().readLong(), unit)));
  }

  static Decoder string(Schema schema) {
    if (!logicalType(schema).equals("uuid")) {
      return new Decoder(
          DataType.VARCHAR,
          vector -> (input, position) -> readText((VarCharVector) vector, input, position));
    }
    return checked(
        DataType.of(TypeKind.UUID),
        VarCharVector.class,
        (vector, input, position) -> {
          int length = input.readBytes();
          String text = new String(input.buffer(), 0, length, UTF_8);
          vector.setSafe(position, canonicalUuid(text).getBytes(UTF_8));
        });
  }

  private static String canonicalUuid(String text) {
    try {
      String canonical = UUID.fromString(text).toString();
      if (canonical.equalsIgnoreCase(text)) {
        return canonical;
      }
    } catch (IllegalArgumentException e) {
      // Refused below.
    }
    throw new Misfit(Texts.quote(text) + " is no UUID; write the column as plain text");
  }

  static void readText(VarCharVector vector, RowInput input, int position) throws IOException {
    int length = input.readBytes();
    try {
      StoredValues.requireText(input.buffer(), length);
      vector.setSafe(position, input.buffer(), 0, length);
    } catch (Misfit e) {
      input.refuse(e);
    }
  }

  static Decoder symbol(Schema schema) {
    byte[][] symbols =
        schema.getEnumSymbols().stream().map(each -> each.getBytes(UTF_8)).toArray(byte[][]::new);
    return new Decoder(
        DataType.VARCHAR,
        vector ->
            (input, position) -> {
              byte[] symbol = symbols[input.readChoice(symbols.length)];
              input.charge(symbol.length, 1);
              ((VarCharVector) vector).setSafe(position, symbol);
            });
  }
}
