package dev.waybill.files.format.excel;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Place;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.files.format.excel.Workbook.Sheet;
import dev.waybill.files.format.header.FirstRows;
import dev.waybill.files.format.header.FirstRows.Content;
import dev.waybill.files.format.header.HeadRow;
import dev.waybill.files.format.header.HeaderSearch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table on the chosen sheet of a workbook: its header, and then its rows. */
final class SheetTable {
  private final Workbook workbook;
  private final Sheet sheet;
  private final SheetRows reader;
  private final Deque<Row> head = new ArrayDeque<>();
  private @Nullable Row header;
  private final List<String> notices = new ArrayList<>();
  private Optional<AssumedHeader> assumedHeader = Optional.empty();
  private int firstColumn;
  private int titleRows;

  SheetTable(Workbook workbook, FileOptions options) {
    this.workbook = workbook;
    sheet = workbook.choose(options.sheet());
    reader = workbook.read(sheet);
    findStart(workbook.name(), options);
  }

  private void findStart(String name, FileOptions options) {
    int skip = requireNonNullElse(options.skip(), 0);
    Row row;
    while (head.size() < HeaderSearch.HEAD_ROWS && (row = reader.next()) != null) {
      if (row.number() <= skip) {
        titleRows++;
      } else {
        head.add(row);
      }
    }
    if (head.isEmpty()) {
      return;
    }
    HeaderSearch search = new HeaderSearch(headRows());
    int titles = HeaderSearch.isWanted(options) ? search.titleRows(index -> true) : 0;
    for (int i = 0; i < titles; i++) {
      head.remove();
    }
    titleRows += titles;
    firstColumn = head.stream().mapToInt(Row::firstColumn).min().orElseThrow();
    Place place = Place.row(name, head.element().number());
    boolean hasHeader = Boolean.TRUE.equals(options.header());
    if (options.header() == null) {
      FirstRows rows = search.rowsFrom(titles);
      Content content = rows.content();
      hasHeader = content != Content.DATA;
      content.notice(place).ifPresent(notices::add);
      assumedHeader = rows.assumedHeader(place, options);
    }
    if (titles > 0) {
      notices.add(search.notice(place, titles, hasHeader));
    }
    header = hasHeader ? head.remove() : null;
  }

  private List<HeadRow> headRows() {
    List<HeadRow> rows = new ArrayList<>();
    int above = 0;
    for (Row row : head) {
      List<String> texts = new ArrayList<>(Collections.nCopies(row.lastColumn() + 1, ""));
      row.cells().forEach(cell -> texts.set(cell.column(), cell.text().strip()));
      rows.add(HeadRow.onSheet(texts, row.number() > above + 1));
      above = row.number();
    }
    return rows;
  }

  String sheetName() {
    return sheet.name();
  }

  List<Sheet> otherSheets() {
    return workbook.besides(sheet);
  }

  @Nullable Row header() {
    return header;
  }

  /** Tells of skipped titles, and of a first row that may have been mistaken. */
  List<String> notices() {
    return notices;
  }

  Optional<AssumedHeader> assumedHeader() {
    return assumedHeader;
  }

  /** The leftmost column that the first rows use. */
  int firstColumn() {
    return firstColumn;
  }

  int titleRows() {
    return titleRows;
  }

  /** The rows without cells, down to the last one read. */
  int blankRows() {
    return reader.blankRows();
  }

  /** The next row of data, or null at the end. */
  @Nullable Row next() {
    return head.isEmpty() ? reader.next() : head.remove();
  }

  /** The next rows, until they would fill so many bytes of so many vectors; none at the end. */
  List<Row> next(long bytes, int columns) {
    if (head.isEmpty()) {
      return reader.next(bytes, columns);
    }
    List<Row> rows = List.copyOf(head);
    head.clear();
    return rows;
  }

  /** How much of the sheet was read, from 0 to 1. */
  double progress() {
    return reader.progress();
  }
}
