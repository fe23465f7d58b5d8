package dev.waybill.files.format.excel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.files.format.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open workbook: its sheets, and the formats that their cells refer to. */
abstract sealed class Workbook implements AutoCloseable permits XlsWorkbook, XlsxWorkbook {
  /**
   * @param part where its cells are; null for a tab without any, such as a chart
   */
  record Sheet(String name, boolean visible, @Nullable String part) {}

  // Filled as it is opened.
  final Closer closer = new Closer();
  final List<Sheet> sheets = new ArrayList<>();
  final List<NumberFormat> formats = new ArrayList<>();
  NumberCells numbers = new NumberCells(false);

  private final String name;

  Workbook(String name) {
    this.name = name;
  }

  static Workbook open(InputFile file, Archive.Checking checking, LoadContext context) {
    byte[] start;
    try (InputStream in = Files.newInputStream(file.local())) {
      start = in.readNBytes(ExcelFormat.COMPOUND_FILE.length());
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.SOURCE_FAILED, "cannot read " + file.name(), e);
    }
    if (start.length == 0) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT, file.name() + ": the file is empty; export it again");
    }
    String text = new String(start, ISO_8859_1);
    if (text.equals(ExcelFormat.COMPOUND_FILE)) {
      return new XlsWorkbook(file, context);
    }
    if (!"PK".startsWith(text.substring(0, Math.min(2, text.length())))) {
      throw Archive.notXlsx(file.name());
    }
    return new XlsxWorkbook(file, checking, context);
  }

  abstract SheetRows open(String part);

  /** Fails if a part that was opened is damaged. That is then the cause of any other failure. */
  void awaitChecks() {}

  String name() {
    return name;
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
                      name()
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
        name()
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

  boolean hasData(Sheet sheet) {
    if (sheet.part() == null) {
      return false;
    }
    try (SheetRows rows = open(sheet.part())) {
      return rows.next() != null;
    }
  }

  /** The rows are closed with the workbook. */
  SheetRows read(Sheet sheet) {
    if (sheet.part() == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s: sheet %s has no cells; name another with --sheet"
              .formatted(name, Texts.quote(sheet.name())));
    }
    return closer.add(open(sheet.part()));
  }

  NumberCells numbers() {
    return numbers;
  }

  NumberFormat format(int style) {
    return style >= 0 && style < formats.size() ? formats.get(style) : NumberFormat.GENERAL;
  }

  static LoadException damaged(String file, String how, @Nullable Throwable cause) {
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        file + ": the workbook is damaged (" + how + "); copy or save it again",
        cause);
  }

  @Override
  public void close() {
    closer.close();
  }
}
