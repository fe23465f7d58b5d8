package dev.waybill.jdbc.mysql;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.write.JdbcTable;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;

/** Rows in the default format of LOAD DATA: tabs, line feeds and backslash escapes. */
final class RowText {
  private interface Field {
    void write(int row);
  }

  private final Utf8Builder out = new Utf8Builder(1 << 12);

  /** The stream is valid until the next call. */
  InputStream of(Batch batch, int[] rows, JdbcTable load) {
    List<FieldVector> vectors = batch.vectors();
    ArrowBuf[] validity =
        vectors.stream().map(FieldVector::getValidityBuffer).toArray(ArrowBuf[]::new);
    Field[] fields = new Field[vectors.size()];
    Arrays.setAll(fields, i -> field(vectors.get(i), load.delivered(i)));
    out.cut(0);
    for (int row : rows) {
      write(row, fields, validity);
    }
    return new ByteArrayInputStream(out.bytes(), 0, out.length());
  }

  private void write(int row, Field[] fields, ArrowBuf[] validity) {
    for (int i = 0; i < fields.length; i++) {
      if (BitVectorHelper.get(validity[i], row) == 0) {
        out.put('\\').put('N');
      } else {
        fields[i].write(row);
      }
      out.put(i + 1 < fields.length ? '\t' : '\n');
    }
  }

  private Field field(FieldVector vector, DataType type) {
    if (vector instanceof BaseVariableWidthVector varying) {
      return type.kind() == TypeKind.BLOB
          ? row -> out.append(HexFormat.of().formatHex(varying.get(row)))
          : row -> writeEscaped(varying, row);
    }
    if (vector instanceof BitVector bits) {
      return row -> out.put('0' + bits.get(row));
    }
    if (vector instanceof Float4Vector floats) {
      // The server reads a double first, and the largest float's short digits are above its range.
      return row -> out.append(NumberOutput.toString((double) floats.get(row), true));
    }
    // The session is in UTC, and takes no offset.
    ValueText text =
        ValueText.of(
            vector,
            type.kind() == TypeKind.TIMESTAMPTZ
                ? DataType.sized(TypeKind.TIMESTAMP, type.size())
                : type);
    return row -> text.appendText(row, out);
  }

  private void writeEscaped(BaseVariableWidthVector texts, int row) {
    int start = out.length();
    out.append(texts.getDataBuffer(), texts.getStartOffset(row), texts.getEndOffset(row));
    int first = nextToEscape(out.bytes(), start, out.length());
    if (first == out.length()) {
      return;
    }
    byte[] rest = Arrays.copyOfRange(out.bytes(), first, out.length());
    out.cut(first);
    for (int from = 0, to; from < rest.length; from = to) {
      to = nextToEscape(rest, from + 1, rest.length);
      out.put('\\').append(rest, from, to);
    }
  }

  private static int nextToEscape(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] != '\\' && text[at] != '\t' && text[at] != '\n') {
      at++;
    }
    return at;
  }
}
