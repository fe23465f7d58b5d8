package dev.waybill.files.format.excel;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.FileFormat;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.excel.Archive.Checking;
import dev.waybill.files.format.header.FirstRows;
import dev.waybill.files.format.header.HeaderSearch;
import dev.waybill.sql.convert.ColumnNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads one sheet of each workbook, matching their columns by name. */
public final class ExcelFormat implements FileFormat {
  /** How the container starts that holds an .xls workbook, or an encrypted .xlsx. */
  public static final String COMPOUND_FILE = "\320\317\021\340\241\261\032\341";

  /** The cells that a sample takes in, besides the first rows of every file. */
  static final int SAMPLE_CELLS = 100_000;

  @Override
  public BatchScan plan(
      List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context) {
    return new Survey(files, options, request, context).plan();
  }

  /** Whether each sheet that holds something is visible, by its name, in their order. */
  public static Map<String, Boolean> sheetsInUse(InputFile file, LoadContext context) {
    try (Workbook workbook = Workbook.open(file, Checking.WHILE_READING, context)) {
      Map<String, Boolean> sheets = new LinkedHashMap<>();
      workbook.sheets.stream()
          .filter(workbook::hasData)
          .forEach(sheet -> sheets.put(sheet.name(), sheet.visible()));
      return sheets;
    }
  }

  /** Reads every file's header, and profiles as many rows as the request calls for. */
  private static final class Survey {
    private final List<InputFile> files;
    private final FileOptions options;
    private final ReadRequest request;
    private final LoadContext context;
    private final Origins origins;
    private final Map<String, SheetColumn> byName = new HashMap<>();
    private final Set<String> decisions = new LinkedHashSet<>();
    private final Set<String> notices = new LinkedHashSet<>();
    private final List<AssumedHeader> assumedHeaders = new ArrayList<>();
    private final ColumnNames naming;
    private boolean complete = true;

    Survey(List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context) {
      this.files = files;
      this.options = options;
      this.request = request;
      this.context = context;
      naming = new ColumnNames(request.targetTypes());
      origins = new Origins(files.stream().map(InputFile::name).toList(), "row");
    }

    BatchScan plan() {
      long cellsEach =
          request.evidence() == Evidence.EVERYTHING ? Long.MAX_VALUE : SAMPLE_CELLS / files.size();
      List<SortedMap<Integer, SheetColumn>> layouts = new ArrayList<>();
      for (int i = 0; i < files.size(); i++) {
        try (Workbook workbook = Workbook.open(files.get(i), Checking.WHOLE_PARTS, context)) {
          try {
            layouts.add(observe(i, new SheetTable(workbook, options), cellsEach));
          } finally {
            workbook.awaitChecks();
          }
        }
      }
      if (!complete && byName.values().stream().anyMatch(SheetColumn::needsEverything)) {
        return new Survey(files, options, request.withEvidence(Evidence.EVERYTHING), context)
            .plan();
      }
      Evidence seen = complete ? Evidence.EVERYTHING : Evidence.SAMPLE;
      Map<SheetColumn, SheetColumn.Plan> plans = new LinkedHashMap<>();
      for (SortedMap<Integer, SheetColumn> layout : layouts) {
        layout.values().forEach(each -> plans.computeIfAbsent(each, c -> c.decide(seen, origins)));
      }
      for (SheetColumn.Plan plan : plans.values()) {
        decisions.addAll(plan.decisions());
        notices.addAll(plan.notices());
      }
      return new ExcelScan(
          files,
          options,
          context,
          origins,
          List.copyOf(plans.values()),
          layouts,
          List.copyOf(decisions),
          List.copyOf(notices),
          List.copyOf(assumedHeaders),
          request.marksAbsent()
              && layouts.stream().anyMatch(layout -> layout.size() < plans.size()));
    }

    /** Returns the table's column for each column of the sheet that has a name or a value. */
    private SortedMap<Integer, SheetColumn> observe(int index, SheetTable table, long mostCells) {
      String file = files.get(index).name();
      SortedMap<Integer, String> names = names(file, table);
      SortedMap<Integer, SheetColumn> layout = new TreeMap<>();
      names.forEach((position, name) -> layout.put(position, column(name)));
      long cells = 0;
      int rows = 0;
      for (Row row = table.next(); row != null; row = table.next()) {
        context.cancellation().throwIfCancelled();
        if (cells > mostCells && rows > HeaderSearch.HEAD_ROWS) {
          complete = false;
          break;
        }
        for (Cell cell : row.cells()) {
          layout
              .computeIfAbsent(cell.column(), position -> unnamed(position, table, names))
              .observe(cell, Origins.of(index, row.number()));
        }
        cells += row.cells().size();
        rows++;
      }
      if (layout.isEmpty()) {
        throw new LoadException(
            ErrorCode.MALFORMED_INPUT,
            file
                + ": sheet "
                + Texts.quote(table.sheetName())
                + (table.titleRows() > 0
                    ? " has nothing below the skipped rows; lower --skip"
                    : " is empty; name another with --sheet"));
      }
      describe(table);
      return layout;
    }

    private SortedMap<Integer, String> names(String file, SheetTable table) {
      SortedMap<Integer, String> names = new TreeMap<>();
      Row header = table.header();
      for (Cell cell : header == null ? List.<Cell>of() : header.cells()) {
        String name = cell.text().replaceAll("^[\\h\\v]+|[\\h\\v]+$", "");
        if (!name.isEmpty()) {
          names.put(cell.column(), name);
        }
      }
      for (int i = 0; i < options.columnNames().size(); i++) {
        names.put(table.firstColumn() + i, options.columnNames().get(i));
      }
      List<String> unique = naming.names(file, List.copyOf(names.values()));
      int i = 0;
      for (Map.Entry<Integer, String> entry : names.entrySet()) {
        String name = unique.get(i++);
        if (!name.equals(entry.getValue())) {
          notices.add(
              "%s: column %s, a second %s, is renamed to %s"
                  .formatted(
                      file,
                      Cell.letters(entry.getKey()),
                      Texts.quote(entry.getValue()),
                      Texts.quote(name)));
          entry.setValue(name);
        }
      }
      return names;
    }

    private SheetColumn unnamed(int position, SheetTable table, SortedMap<Integer, String> names) {
      int number = position - table.firstColumn() + 1;
      List<String> all = new ArrayList<>(names.values());
      all.add("column_" + (number > 0 ? number : Cell.letters(position)));
      String name = UniqueNames.of(all).get(names.size());
      if (table.header() != null) {
        notices.add(
            "column %s has no name, and becomes %s"
                .formatted(Cell.letters(position), Texts.quote(name)));
      }
      return column(name);
    }

    private SheetColumn column(String name) {
      return byName.computeIfAbsent(
          UniqueNames.fold(name),
          folded -> new SheetColumn(name, options, request, context.timeZone()));
    }

    private void describe(SheetTable table) {
      Row header = table.header();
      String sheet = "sheet " + Texts.quote(table.sheetName());
      decisions.add(
          "read as Excel: "
              + sheet
              + (header == null ? ", no header" : ", header in row " + header.number()));
      if (options.sheet() == null && !table.otherSheets().isEmpty()) {
        notices.add(
            "only %s is loaded, not %s; choose with --sheet, or load all with --sheet '*'"
                .formatted(sheet, Workbook.names(table.otherSheets())));
      }
      notices.addAll(table.notices());
      AssumedHeader assumed = table.assumedHeader().orElse(null);
      if (assumed != null
          && options.columnNames().size() >= requireNonNull(table.header()).cells().size()) {
        FirstRows.requireSure(assumed, options.columnNames(), table.firstColumn(), request);
      } else if (assumed != null) {
        assumedHeaders.add(assumed);
      }
    }
  }
}
