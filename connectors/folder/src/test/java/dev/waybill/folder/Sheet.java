package dev.waybill.folder;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * A workbook's first sheet as it is stored, read with the JDK's XML parser.
 *
 * @param cells those that hold something, row by row
 */
record Sheet(String name, int rows, List<Stored> cells) {
  /**
   * @param value with a workbook's own escapes
   */
  record Stored(String place, String type, String value, String format, boolean keepsSpace) {}

  static Sheet of(Path file) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      Element styles = part(zip, "xl/styles.xml");
      Map<String, String> codes = new HashMap<>(Map.of("0", "General"));
      all(styles, "numFmt")
          .forEach(
              each -> codes.put(each.getAttribute("numFmtId"), each.getAttribute("formatCode")));
      List<Element> formats = all(all(styles, "cellXfs").get(0), "xf");
      Element sheet = part(zip, "xl/worksheets/sheet1.xml");
      List<Stored> cells = new ArrayList<>();
      for (Element cell : all(sheet, "c")) {
        if (cell.hasChildNodes()) {
          Element format = formats.get(Integer.parseInt("0" + cell.getAttribute("s")));
          cells.add(
              new Stored(
                  cell.getAttribute("r"),
                  cell.getAttribute("t"),
                  cell.getTextContent(),
                  codes.get(format.getAttribute("numFmtId")),
                  all(cell, "t").stream().anyMatch(text -> text.hasAttribute("xml:space"))));
        }
      }
      String name = all(part(zip, "xl/workbook.xml"), "sheet").get(0).getAttribute("name");
      return new Sheet(name, all(sheet, "row").size(), cells);
    }
  }

  /** The cells of a column below its header. */
  List<Stored> column(char letter) {
    return cells.stream().filter(cell -> cell.place().charAt(0) == letter).skip(1).toList();
  }

  private static Element part(ZipFile zip, String name) throws IOException {
    try {
      return DocumentBuilderFactory.newDefaultInstance()
          .newDocumentBuilder()
          .parse(zip.getInputStream(zip.getEntry(name)))
          .getDocumentElement();
    } catch (ParserConfigurationException | SAXException e) {
      throw new IOException(e);
    }
  }

  private static List<Element> all(Element parent, String tag) {
    NodeList found = parent.getElementsByTagName(tag);
    return IntStream.range(0, found.getLength()).mapToObj(i -> (Element) found.item(i)).toList();
  }
}
