package dev.waybill.jdbc.mysql;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.write.JdbcTable;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;

/** Rows in the default format of LOAD DATA: tabs, line feeds and backslash escapes. */
final class RowText {
  private interface Field {
    void write(int row);
  }

  private final StringBuilder spelled = new StringBuilder();
  private byte[] bytes = new byte[1 << 12];
  private int size;

  /** The stream is valid until the next call. */
  InputStream of(Batch batch, int[] rows, JdbcTable load) {
    FieldVector[] vectors = batch.vectors().toArray(FieldVector[]::new);
    Field[] fields =
        IntStream.range(0, vectors.length)
            .mapToObj(i -> field(vectors[i], load.delivered(i)))
            .toArray(Field[]::new);
    size = 0;
    for (int row : rows) {
      for (int i = 0; i < fields.length; i++) {
        if (vectors[i].isNull(row)) {
          put('\\');
          put('N');
        } else {
          fields[i].write(row);
        }
        put(i + 1 < fields.length ? '\t' : '\n');
      }
    }
    return new ByteArrayInputStream(bytes, 0, size);
  }

  private Field field(FieldVector vector, DataType type) {
    if (vector instanceof BaseVariableWidthVector varying) {
      ArrowBuf data = vector.getDataBuffer();
      boolean binary = type.kind() == TypeKind.BLOB;
      return row -> {
        for (int i = varying.getStartOffset(row), end = varying.getEndOffset(row); i < end; i++) {
          if (binary) {
            put(HexFormat.of().toHighHexDigit(data.getByte(i)));
            put(HexFormat.of().toLowHexDigit(data.getByte(i)));
          } else {
            escaped(data.getByte(i));
          }
        }
      };
    }
    if (vector instanceof BitVector bits) {
      return row -> put('0' + bits.get(row));
    }
    if (vector instanceof Float4Vector floats) {
      // The server reads a double first, and the largest float's short digits are above its range.
      return row -> ascii(NumberOutput.toString((double) floats.get(row), true));
    }
    // The session is in UTC, and takes no offset.
    ValueText text =
        ValueText.of(
            vector,
            type.kind() == TypeKind.TIMESTAMPTZ
                ? DataType.sized(TypeKind.TIMESTAMP, type.size())
                : type);
    return row -> {
      spelled.setLength(0);
      text.appendText(row, spelled);
      ascii(spelled);
    };
  }

  private void ascii(CharSequence text) {
    for (int i = 0; i < text.length(); i++) {
      put(text.charAt(i));
    }
  }

  private void escaped(byte value) {
    if (value == '\\' || value == '\t' || value == '\n') {
      put('\\');
    }
    put(value);
  }

  private void put(int value) {
    if (size == bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.addExact(size, size / 2));
    }
    bytes[size++] = (byte) value;
  }
}
