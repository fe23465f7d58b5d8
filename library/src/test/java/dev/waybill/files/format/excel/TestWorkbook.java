package dev.waybill.files.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes workbooks whose XML a test controls. */
public final class TestWorkbook {
  private static final String TYPES =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  private static final String MAIN =
      " xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";

  /** A cell's XML after {@code <c}. */
  record Raw(String xml) {}

  /** A number with a format, given by its code or by its built-in number. */
  record Styled(String number, Object format) {}

  private final Map<String, String> sheets = new LinkedHashMap<>();
  private final List<StringBuilder> contents = new ArrayList<>();
  private final StringBuilder strings = new StringBuilder();
  private final List<Object> formats = new ArrayList<>(List.of(0));
  private String settings = "";
  private String prolog = "";
  private int stringCount;
  private int row;

  public static TestWorkbook sheet() {
    return new TestWorkbook().sheet("Data", "visible");
  }

  TestWorkbook sheet(String name, String state) {
    sheets.put(name, state);
    contents.add(new StringBuilder());
    row = 0;
    return this;
  }

  TestWorkbook settings(String xml) {
    settings = xml;
    return this;
  }

  /** Puts something before each sheet's root. */
  TestWorkbook prolog(String xml) {
    prolog = xml;
    return this;
  }

  TestWorkbook xml(String rows) {
    contents.get(contents.size() - 1).append(rows);
    return this;
  }

  /** Adds a row, in which null leaves a cell out. */
  public TestWorkbook row(Object... cells) {
    xml("<row r='" + ++row + "'>");
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] != null) {
        xml("<c r='" + Cell.letters(i) + row + "'" + cell(cells[i]) + "</c>");
      }
    }
    return xml("</row>");
  }

  private String cell(Object value) {
    if (value instanceof Raw raw) {
      return " " + raw.xml();
    }
    if (value instanceof Styled styled) {
      if (!formats.contains(styled.format())) {
        formats.add(styled.format());
      }
      return " s='" + formats.indexOf(styled.format()) + "'><v>" + styled.number() + "</v>";
    }
    if (value instanceof String text) {
      strings.append("<si><t xml:space='preserve'>").append(text).append("</t></si>");
      return " t='s'><v>" + stringCount++ + "</v>";
    }
    return value instanceof Boolean flag
        ? " t='b'><v>" + (flag ? 1 : 0) + "</v>"
        : "><v>" + value + "</v>";
  }

  /** The parts are not compressed, so that a test can find their text. */
  public byte[] bytes() {
    return bytes(xml -> xml.getBytes(UTF_8));
  }

  byte[] bytes(Function<String, byte[]> encoder) {
    Map<String, String> parts = new LinkedHashMap<>();
    StringBuilder list = new StringBuilder();
    StringBuilder links =
        new StringBuilder(link("s", "styles", "styles.xml"))
            .append(link("t", "sharedStrings", "/xl/sharedStrings.xml"));
    int i = 0;
    for (Map.Entry<String, String> sheet : sheets.entrySet()) {
      list.append(
          "<sheet name='%s' state='%s' r:id='r%s'/>"
              .formatted(sheet.getKey(), sheet.getValue(), i));
      links.append(link("r" + i, "worksheet", "worksheets/s" + i + ".xml"));
      parts.put(
          "xl/worksheets/s" + i + ".xml",
          prolog
              + "<worksheet"
              + MAIN
              + "><sheetData>"
              + contents.get(i++)
              + "</sheetData></worksheet>");
    }
    parts.put("[Content_Types].xml", "<Types/>");
    parts.put(
        "_rels/.rels",
        "<Relationships>" + link("w", "officeDocument", "xl/workbook.xml") + "</Relationships>");
    parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
    parts.put(
        "xl/workbook.xml",
        "<workbook%s xmlns:r='%s'>%s<sheets>%s</sheets></workbook>"
            .formatted(MAIN, TYPES, settings, list));
    parts.put("xl/sharedStrings.xml", "<sst" + MAIN + ">" + strings + "</sst>");
    parts.put("xl/styles.xml", styles());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(encoder.apply(part.getValue()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private String styles() {
    StringBuilder custom = new StringBuilder();
    StringBuilder cells = new StringBuilder();
    for (int i = 0; i < formats.size(); i++) {
      Object id = formats.get(i);
      if (id instanceof String code) {
        id = 164 + i;
        custom.append("<numFmt numFmtId='" + id + "' formatCode='" + code + "'/>");
      }
      cells.append("<xf numFmtId='" + id + "'><alignment/></xf>");
    }
    return "<styleSheet%s><numFmts>%s</numFmts><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
            .formatted(MAIN, custom)
        + "<cellXfs>"
        + cells
        + "</cellXfs></styleSheet>";
  }

  private static String link(String id, String kind, String target) {
    return "<Relationship Id='%s' Type='%s/%s' Target='%s'/>".formatted(id, TYPES, kind, target);
  }
}
