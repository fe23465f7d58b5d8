package dev.waybill.files.format.avro;

import static dev.waybill.files.format.avro.ScalarDecoders.checked;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Texts;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.StoredValues;
import dev.waybill.files.format.StoredValues.Misfit;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Decoders for bytes and fixed, and for what is stored as them. */
final class BinaryDecoders {
  /** Spelling a number takes more than linear time. This is beyond any database's numbers. */
  private static final int LONGEST_NUMBER = 1 << 16;

  /** Reads a value into the input's buffer, and returns its length. */
  private interface Bytes {
    int read(RowInput input) throws IOException;
  }

  private BinaryDecoders() {}

  static Decoder of(Schema schema) {
    int size = schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1;
    Bytes bytes = size < 0 ? RowInput::readBytes : input -> input.readFixed(size);
    return switch (ScalarDecoders.logicalType(schema)) {
      case "decimal" -> decimal(bytes, (LogicalTypes.Decimal) schema.getLogicalType());
      case "big-decimal" -> text(DataType.VARCHAR, bytes, BinaryDecoders::bigDecimal);
      case "uuid" ->
          text(DataType.of(TypeKind.UUID), bytes, (value, length) -> StoredValues.uuid(value));
      case "duration" -> duration(bytes);
      default ->
          checked(
              DataType.BLOB,
              VarBinaryVector.class,
              (vector, input, position) -> {
                int length = bytes.read(input);
                vector.setSafe(position, input.buffer(), 0, length);
              });
    };
  }

  private interface Spelling {
    String of(byte[] value, int length) throws IOException;
  }

  private static Decoder text(DataType type, Bytes bytes, Spelling spelling) {
    return checked(
        type,
        VarCharVector.class,
        (vector, input, position) -> {
          int length = bytes.read(input);
          byte[] text = spelling.of(input.buffer(), length).getBytes(UTF_8);
          input.charge(text.length, 1);
          vector.setSafe(position, text);
        });
  }

  private static Decoder decimal(Bytes bytes, LogicalTypes.Decimal stated) {
    int precision = stated.getPrecision();
    int scale = stated.getScale();
    DataType type = StoredValues.decimalType(precision, scale);
    if (type.equals(DataType.VARCHAR)) {
      return text(
          type,
          bytes,
          (value, length) -> StoredValues.decimalText(number(value, 0, length, scale)));
    }
    long beyond = StoredValues.leastLongBeyond(precision);
    return checked(
        type,
        DecimalVector.class,
        (vector, input, position) -> {
          int length = bytes.read(input);
          byte[] value = input.buffer();
          if (length > 0 && length <= Long.BYTES) {
            long small = value[0];
            for (int i = 1; i < length; i++) {
              small = (small << Byte.SIZE) | (value[i] & 0xFF);
            }
            if (small < beyond && small > -beyond) {
              vector.setSafe(position, small);
              return;
            }
          }
          vector.setSafe(position, StoredValues.decimal(number(value, 0, length, scale), type));
        });
  }

  /** The digits as bytes, and then the value's own scale. */
  private static String bigDecimal(byte[] value, int length) throws IOException {
    BinaryDecoder parts = DecoderFactory.get().binaryDecoder(value, 0, length, null);
    int size = parts.readInt();
    int start = length - parts.inputStream().available();
    parts.skipFixed(Objects.checkIndex(size, length));
    return StoredValues.decimalText(number(value, start, size, parts.readInt()));
  }

  private static BigDecimal number(byte[] bytes, int start, int length, int scale) {
    if (length == 0 || length > LONGEST_NUMBER) {
      throw new Misfit(
          "a decimal of %s cannot be read; write the column as bytes"
              .formatted(Texts.count(length, "byte")));
    }
    return new BigDecimal(new BigInteger(bytes, start, length), scale);
  }

  /** Months, days and milliseconds, each without a sign. */
  private static Decoder duration(Bytes bytes) {
    return checked(
        DataType.of(TypeKind.INTERVAL),
        IntervalMonthDayNanoVector.class,
        (vector, input, position) -> {
          bytes.read(input);
          ByteBuffer parts = ByteBuffer.wrap(input.buffer()).order(ByteOrder.LITTLE_ENDIAN);
          int months = parts.getInt();
          int days = parts.getInt();
          if (months < 0 || days < 0) {
            throw new Misfit(
                "a duration has more months or days than an INTERVAL holds; write the column as integers");
          }
          vector.setSafe(
              position, months, days, Integer.toUnsignedLong(parts.getInt()) * 1_000_000);
        });
  }
}
