package dev.waybill.files.write.excel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/**
 * Reads back the sheet that a load has written, each value as text. The reader of other people's
 * workbooks will not do for a check: it skips blank rows, and takes an empty text for NULL.
 */
final class WrittenSheet implements BatchReader {
  private static final String PART = "xl/worksheets/sheet1.xml";
  private static final Pattern ESCAPE = Pattern.compile("_x([0-9A-F]{4})_");
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int LETTERS = 26;

  private final List<Column> columns;
  private final LoadContext context;
  private final ZipFile zip;
  private final XMLStreamReader xml;

  WrittenSheet(Path file, List<Column> columns, LoadContext context) throws IOException {
    this.columns = columns;
    this.context = context;
    zip = new ZipFile(file.toFile());
    try {
      xml = new InputFactoryImpl().createXMLStreamReader(open(zip));
      // The header.
      nextRow();
    } catch (IOException | XMLStreamException e) {
      zip.close();
      throw new IOException(e.getMessage(), e);
    }
  }

  private static InputStream open(ZipFile zip) throws IOException {
    return zip.getInputStream(requireNonNull(zip.getEntry(PART)));
  }

  /** The rows below the header. No parser is needed, as a text's own {@code <} is escaped. */
  static long countRows(Path file) throws IOException {
    String end = "</row>";
    long rows = -1;
    try (ZipFile zip = new ZipFile(file.toFile());
        InputStream in = open(zip)) {
      byte[] buffer = new byte[BUFFER_BYTES];
      int kept = 0;
      for (int read; (read = in.read(buffer, kept, buffer.length - kept)) >= 0; ) {
        int length = kept + read;
        String text = new String(buffer, 0, length, StandardCharsets.ISO_8859_1);
        for (int at = text.indexOf(end); at >= 0; at = text.indexOf(end, at + end.length())) {
          rows++;
        }
        kept = Math.min(length, end.length() - 1);
        System.arraycopy(buffer, length - kept, buffer, 0, kept);
      }
    }
    return rows;
  }

  @Override
  public @Nullable Batch next() {
    List<FieldVector> vectors = new ArrayList<>();
    columns.forEach(column -> vectors.add(new VarCharVector(column.name(), context.allocator())));
    int rows = 0;
    try {
      for (long room = context.batchBytes(); room > 0 && nextRow(); rows++) {
        room -= readRow(vectors, rows);
      }
    } catch (XMLStreamException e) {
      vectors.forEach(FieldVector::close);
      throw new LoadException(
          ErrorCode.TARGET_FAILED, "cannot read the new workbook back; load it again", e);
    }
    if (rows == 0) {
      vectors.forEach(FieldVector::close);
      return null;
    }
    for (FieldVector vector : vectors) {
      vector.setValueCount(rows);
    }
    return Batch.of(rows, vectors);
  }

  private boolean nextRow() throws XMLStreamException {
    while (xml.hasNext()) {
      if (xml.next() == START_ELEMENT && xml.getLocalName().equals("row")) {
        return true;
      }
    }
    return false;
  }

  /** Returns the bytes that the row takes. */
  private long readRow(List<FieldVector> vectors, int row) throws XMLStreamException {
    long bytes = (long) Long.BYTES * columns.size();
    int column = 0;
    while (xml.next() != END_ELEMENT || !xml.getLocalName().equals("row")) {
      String element = xml.isStartElement() ? xml.getLocalName() : "";
      if (element.equals("c")) {
        column = column(xml.getAttributeValue(null, "r"));
      } else if (element.equals("t") || element.equals("v")) {
        String stored = xml.getElementText();
        byte[] text =
            (element.equals("t") ? unescape(stored) : value(stored, column)).getBytes(UTF_8);
        ((VarCharVector) vectors.get(column)).setSafe(row, text);
        bytes += text.length;
      }
    }
    return bytes;
  }

  private static int column(String reference) {
    int number = 0;
    for (int i = 0; reference.charAt(i) >= 'A'; i++) {
      number = number * LETTERS + reference.charAt(i) - 'A' + 1;
    }
    return number - 1;
  }

  private static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(match.group(1)))));
  }

  private String value(String number, int column) {
    TypeKind kind = columns.get(column).type().kind();
    return kind == TypeKind.DATE || kind == TypeKind.TIME || kind == TypeKind.TIMESTAMP
        ? Serials.text(Double.parseDouble(number), kind)
        : number;
  }

  @Override
  public void close() {
    try {
      zip.close();
    } catch (IOException e) {
      // It was only read.
    }
  }
}
