package dev.waybill.files.format.excel;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.excel.Archive.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An open .xlsx workbook, whose sheets are streamed. */
final class XlsxWorkbook extends Workbook {
  private final Archive archive;
  private final SharedStrings strings;
  private boolean awaitsCalculation;

  XlsxWorkbook(InputFile file, Archive.Checking checking, LoadContext context) {
    super(file.name());
    archive = closer.add(new Archive(file, checking, context));
    try {
      String main =
          part(archive.links(""), "officeDocument")
              .filter(part -> part.endsWith(".xml"))
              .orElseThrow(archive::notXlsx);
      Map<String, Link> links = archive.links(main);
      readContents(main, links);
      part(links, "styles").ifPresent(this::readFormats);
      Xml stringTable = part(links, "sharedStrings").map(archive::open).orElse(null);
      strings = closer.add(new SharedStrings(stringTable, context));
    } catch (RuntimeException e) {
      try (closer) {
        archive.awaitChecks();
      }
      throw e;
    }
  }

  @Override
  void awaitChecks() {
    archive.awaitChecks();
  }

  private static Optional<String> part(Map<String, Link> links, String kind) {
    return links.values().stream()
        .filter(link -> link.kind().equals(kind))
        .map(Link::part)
        .findFirst();
  }

  private void readContents(String main, Map<String, Link> links) {
    try (Xml xml = archive.open(main)) {
      if (!xml.nextElement() || !xml.is("workbook")) {
        throw archive.notXlsx();
      }
      while (xml.nextElement()) {
        if (xml.is("workbookPr") && xml.flag("date1904")) {
          numbers = new NumberCells(true);
        } else if (xml.is("calcPr")) {
          awaitsCalculation = xml.flag("fullCalcOnLoad");
        } else if (xml.is("sheet")) {
          Link link = links.get(xml.attribute("id", ""));
          sheets.add(
              new Sheet(
                  Xml.unescape(xml.attribute("name", "")),
                  xml.attribute("state", "visible").equals("visible"),
                  link != null && link.kind().equals("worksheet") ? link.part() : null));
        }
      }
    }
  }

  private void readFormats(String part) {
    Map<Integer, NumberFormat> custom = new HashMap<>();
    List<Integer> ids = new ArrayList<>();
    try (Xml xml = archive.open(part)) {
      while (xml.nextElement()) {
        int list = xml.depth();
        if (xml.is("numFmts")) {
          while (xml.nextChild(list)) {
            custom.put(
                xml.number("numFmtId", 0), NumberFormat.parse(xml.attribute("formatCode", "")));
          }
        } else if (xml.is("cellXfs")) {
          while (xml.nextChild(list)) {
            ids.add(xml.number("numFmtId", 0));
          }
        }
      }
    }
    ids.forEach(id -> formats.add(custom.computeIfAbsent(id, NumberFormat::builtIn)));
  }

  @Override
  SheetRows open(String part) {
    return new XlsxSheet(archive.open(part), this);
  }

  /** Whether the program that wrote the workbook left it to Excel to work out the formulas. */
  boolean awaitsCalculation() {
    return awaitsCalculation;
  }

  byte[] sharedString(String index) {
    byte[] text;
    try {
      text = strings.get(Integer.parseInt(index.strip()));
    } catch (NumberFormatException e) {
      text = null;
    }
    if (text == null) {
      throw damaged("a cell refers to the missing string " + Texts.quote(index));
    }
    return text;
  }

  LoadException damaged(String how) {
    return archive.damaged(how, null);
  }
}
