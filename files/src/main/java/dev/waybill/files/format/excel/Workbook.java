package dev.waybill.files.format.excel;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.excel.Archive.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open workbook: its sheets, and the strings and formats that their cells refer to. */
final class Workbook implements AutoCloseable {
  /**
   * @param part null for a tab without cells, such as a chart
   */
  record Sheet(String name, boolean visible, @Nullable String part) {}

  private final Closer closer = new Closer();
  private final Archive archive;
  private final List<Sheet> sheets = new ArrayList<>();
  private final List<NumberFormat> formats = new ArrayList<>();
  private final SharedStrings strings;
  private NumberCells numbers = new NumberCells(false);
  private boolean awaitsCalculation;

  Workbook(InputFile file, Archive.Checking checking, LoadContext context) {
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

  String name() {
    return archive.name();
  }

  /** Fails if a part that was opened is damaged. That is then the cause of any other failure. */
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

  /** The sheet of this name or, failing that, number. With null, the first visible one in use. */
  Sheet choose(@Nullable String wanted) {
    if (wanted == null) {
      return sheets.stream()
          .filter(sheet -> sheet.visible() && hasData(sheet))
          .findFirst()
          .orElseThrow(
              () ->
                  new LoadException(
                      ErrorCode.MALFORMED_INPUT,
                      archive.name()
                          + ": every visible sheet is empty; "
                          + (sheets.stream().allMatch(Sheet::visible)
                              ? "export it again"
                              : "name one of " + names(sheets) + " with --sheet")));
    }
    for (Sheet sheet : sheets) {
      if (sheet.name().equalsIgnoreCase(wanted)) {
        return sheet;
      }
    }
    for (int i = 0; i < sheets.size(); i++) {
      if (wanted.equals(Integer.toString(i + 1))) {
        return sheets.get(i);
      }
    }
    throw new LoadException(
        ErrorCode.INVALID_OPTION,
        archive.name()
            + ": there is no sheet "
            + Texts.quote(wanted)
            + "; give --sheet the name or number of one of "
            + names(sheets));
  }

  /** The other sheets that have cells. */
  List<Sheet> besides(Sheet chosen) {
    return sheets.stream().filter(sheet -> !sheet.equals(chosen) && sheet.part() != null).toList();
  }

  static String names(List<Sheet> sheets) {
    return sheets.stream()
        .map(sheet -> Texts.quote(sheet.name()) + (sheet.visible() ? "" : " (hidden)"))
        .collect(joining(", "));
  }

  private boolean hasData(Sheet sheet) {
    if (sheet.part() == null) {
      return false;
    }
    try (SheetReader rows = new SheetReader(archive.open(sheet.part()), this)) {
      return rows.next() != null;
    }
  }

  /** The reader is closed with the workbook. */
  SheetReader read(Sheet sheet) {
    if (sheet.part() == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          archive.name()
              + ": sheet "
              + Texts.quote(sheet.name())
              + " has no cells; name another with --sheet");
    }
    return closer.add(new SheetReader(archive.open(sheet.part()), this));
  }

  /** Whether the program that wrote the workbook left it to Excel to work out the formulas. */
  boolean awaitsCalculation() {
    return awaitsCalculation;
  }

  NumberCells numbers() {
    return numbers;
  }

  NumberFormat format(int style) {
    return style >= 0 && style < formats.size() ? formats.get(style) : NumberFormat.GENERAL;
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

  @Override
  public void close() {
    closer.close();
  }
}
