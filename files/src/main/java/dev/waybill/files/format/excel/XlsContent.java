package dev.waybill.files.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.excel.Cell.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.hssf.OldExcelFormatException;
import org.apache.poi.hssf.record.BOFRecord;
import org.apache.poi.hssf.record.BoolErrRecord;
import org.apache.poi.hssf.record.BoundSheetRecord;
import org.apache.poi.hssf.record.CellValueRecordInterface;
import org.apache.poi.hssf.record.DateWindow1904Record;
import org.apache.poi.hssf.record.EOFRecord;
import org.apache.poi.hssf.record.ExtendedFormatRecord;
import org.apache.poi.hssf.record.FormatRecord;
import org.apache.poi.hssf.record.FormulaRecord;
import org.apache.poi.hssf.record.LabelRecord;
import org.apache.poi.hssf.record.LabelSSTRecord;
import org.apache.poi.hssf.record.NumberRecord;
import org.apache.poi.hssf.record.Record;
import org.apache.poi.hssf.record.RecordFactoryInputStream;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.hssf.record.StringRecord;
import org.apache.poi.hssf.record.UncalcedRecord;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.formula.ptg.StringPtg;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.util.LittleEndianByteArrayInputStream;
import org.jspecify.annotations.Nullable;

/** All that an .xls file holds for a load, from the records that Apache POI finds in it. */
final class XlsContent {
  /** Rich text in its cell, which only converters of Excel 95 files write, and POI passes over. */
  private static final int RICH_TEXT_CELL = 0xD6;

  private static final int COLUMNS_IN_A_SHEET = 256;

  final List<Workbook.Sheet> sheets = new ArrayList<>();
  final List<NumberFormat> formats = new ArrayList<>();
  final List<byte[]> texts = new ArrayList<>();

  /** In the order of the file, by which a sheet's part names them; null for a chart or macros. */
  final List<@Nullable XlsCells> parts = new ArrayList<>();

  boolean countsFrom1904;

  private final String file;
  private final List<BoundSheetRecord> tabs = new ArrayList<>();
  private final Map<Integer, NumberFormat> customFormats = new HashMap<>();
  private final List<Integer> formatIds = new ArrayList<>();
  private int sharedTexts;
  private int depth;
  private boolean hasGlobals;
  private boolean awaitsCalculation;

  /** Libraries that cannot calculate save an empty text as the result of every formula. */
  private boolean hasResults;

  private @Nullable XlsCells cells;

  /** The formula whose text follows. */
  private @Nullable FormulaRecord formula;

  XlsContent(InputFile file, LoadContext context) {
    this.file = file.name();
    try (POIFSFileSystem container = new POIFSFileSystem(file.local().toFile(), true)) {
      String entry = HSSFWorkbook.getWorkbookDirEntryName(container.getRoot());
      RecordFactoryInputStream records =
          new RecordFactoryInputStream(
              new LittleEndianByteArrayInputStream(
                  container.createDocumentInputStream(entry).readAllBytes()),
              false);
      long count = 0;
      for (Record record; (record = records.nextRecord()) != null; count++) {
        if (count % 100_000 == 0) {
          context.cancellation().throwIfCancelled();
        }
        add(record);
      }
    } catch (LoadException e) {
      throw e;
    } catch (EncryptedDocumentException e) {
      throw refusal("has a password; save it without one");
    } catch (OldExcelFormatException e) {
      throw tooOld();
    } catch (IOException | RuntimeException e) {
      throw Workbook.damaged(this.file, "it is cut short or corrupt, or no workbook", e);
    }
    finish();
  }

  private LoadException tooOld() {
    return refusal("is of Excel 95 or older; save it as .xlsx");
  }

  private LoadException refusal(String why) {
    return new LoadException(ErrorCode.MALFORMED_INPUT, file + ": the workbook " + why);
  }

  private void add(Record record) {
    if (record instanceof BOFRecord start) {
      begin(start);
    } else if (record instanceof EOFRecord) {
      depth--;
    } else if (depth == 1 && cells != null) {
      // Deeper down are the charts on the sheet, with copies of the numbers that they show.
      addToSheet(record, cells);
    } else if (parts.isEmpty()) {
      addGlobal(record);
    }
  }

  private void begin(BOFRecord start) {
    if (depth++ > 0) {
      return;
    }
    if (!hasGlobals) {
      hasGlobals = true;
      if (start.getVersion() != BOFRecord.VERSION) {
        throw tooOld();
      }
      return;
    }
    cells = start.getType() == BOFRecord.TYPE_WORKSHEET ? new XlsCells() : null;
    parts.add(cells);
    awaitsCalculation = false;
  }

  private void addGlobal(Record record) {
    if (record instanceof BoundSheetRecord tab) {
      tabs.add(tab);
    } else if (record instanceof DateWindow1904Record window) {
      countsFrom1904 = window.getWindowing() == 1;
    } else if (record instanceof FormatRecord format) {
      customFormats.put(format.getIndexCode(), NumberFormat.parse(format.getFormatString()));
    } else if (record instanceof ExtendedFormatRecord style) {
      formatIds.add((int) (char) style.getFormatIndex());
    } else if (record instanceof SSTRecord strings) {
      for (; sharedTexts < strings.getNumUniqueStrings(); sharedTexts++) {
        keep(strings.getString(sharedTexts).getString());
      }
    }
  }

  private void addToSheet(Record record, XlsCells sheet) {
    if (record instanceof CellValueRecordInterface cell
        && (char) cell.getColumn() >= COLUMNS_IN_A_SHEET) {
      throw Workbook.damaged(
          file, "a cell of row " + (cell.getRow() + 1) + " is out of place", null);
    }
    if (record instanceof NumberRecord number) {
      sheet.add(number, Kind.NUMBER, Double.doubleToRawLongBits(number.getValue()));
    } else if (record instanceof LabelSSTRecord label) {
      if (label.getSSTIndex() < 0 || label.getSSTIndex() >= sharedTexts) {
        throw Workbook.damaged(file, "a cell refers to a missing string", null);
      }
      sheet.add(label, Kind.TEXT, label.getSSTIndex());
    } else if (record instanceof LabelRecord label) {
      sheet.add(label, Kind.TEXT, keep(label.getValue()));
    } else if (record instanceof BoolErrRecord cell) {
      addTruthOrError(cell, cell.isBoolean(), cell.getErrorValue(), sheet);
    } else if (record instanceof FormulaRecord cell) {
      addResult(cell, sheet);
    } else if (record instanceof StringRecord result && formula != null) {
      sheet.add(formula, Kind.TEXT, keep(result.getString()));
      formula = null;
    } else if (record instanceof UncalcedRecord) {
      awaitsCalculation = true;
    } else if (record.getSid() == RICH_TEXT_CELL) {
      throw tooOld();
    }
  }

  private void addResult(FormulaRecord cell, XlsCells sheet) {
    CellType type = cell.getCachedResultType();
    hasResults |= type != CellType.STRING || cell.hasCachedResultString();
    switch (type) {
      case BOOLEAN -> addTruthOrError(cell, true, cell.getCachedBooleanValue() ? 1 : 0, sheet);
      case ERROR -> addTruthOrError(cell, false, cell.getCachedErrorValue(), sheet);
      case STRING -> {
        formula = cell;
        if (!hasResults && !mentionsEmptyText(cell)) {
          sheet.add(cell, Kind.UNCALCULATED, XlsCells.EMPTY_RESULT);
        }
      }
      default ->
          sheet.add(
              cell,
              awaitsCalculation && cell.getValue() == 0 ? Kind.UNCALCULATED : Kind.NUMBER,
              Double.doubleToRawLongBits(cell.getValue()));
    }
  }

  private static boolean mentionsEmptyText(FormulaRecord cell) {
    return Arrays.stream(cell.getParsedExpression())
        .anyMatch(token -> token instanceof StringPtg text && text.getValue().isEmpty());
  }

  private void addTruthOrError(
      CellValueRecordInterface cell, boolean isTruth, int code, XlsCells sheet) {
    String text = isTruth ? String.valueOf(code != 0) : FormulaError.forInt(code).getString();
    sheet.add(cell, isTruth ? Kind.BOOLEAN : Kind.ERROR, keep(text));
  }

  private int keep(String text) {
    texts.add(text.getBytes(UTF_8));
    return texts.size() - 1;
  }

  private void finish() {
    if (depth != 0 || parts.size() != tabs.size() || tabs.isEmpty()) {
      throw Workbook.damaged(file, "a sheet is cut short or missing", null);
    }
    List<BoundSheetRecord> stored = List.of(BoundSheetRecord.orderByBofPosition(tabs));
    for (BoundSheetRecord tab : tabs) {
      int index = stored.indexOf(tab);
      XlsCells part = parts.get(index);
      if (part != null) {
        part.finish(hasResults);
      }
      sheets.add(
          new Workbook.Sheet(
              tab.getSheetname(),
              !tab.isHidden() && !tab.isVeryHidden(),
              part == null ? null : String.valueOf(index)));
    }
    formatIds.forEach(id -> formats.add(customFormats.computeIfAbsent(id, NumberFormat::builtIn)));
  }
}
