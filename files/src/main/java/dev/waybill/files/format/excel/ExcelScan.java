package dev.waybill.files.format.excel;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.union.AbsentMarks;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;

/**
 * Workbooks as one table.
 *
 * @param layouts for each file, the table's columns by their position in its sheet
 * @param marksAbsent whether the rows end with the marks of the columns that their file lacks
 */
record ExcelScan(
    List<InputFile> files,
    FileOptions options,
    LoadContext context,
    Origins origins,
    List<SheetColumn.Plan> plans,
    List<SortedMap<Integer, SheetColumn>> layouts,
    List<String> decisions,
    List<String> notices,
    List<AssumedHeader> assumedHeaders,
    boolean marksAbsent)
    implements BatchScan {
  @Override
  public List<Column> columns() {
    return marksAbsent ? AbsentMarks.addTo(sheetColumns()) : sheetColumns();
  }

  List<Column> sheetColumns() {
    return plans.stream().map(SheetColumn.Plan::column).toList();
  }

  @Override
  public boolean hasRawText() {
    return true;
  }

  @Override
  public List<Split> splits() {
    return InputFile.splits(files);
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    BatchReader rows = new SheetBatches(this, split.index(), account);
    if (!marksAbsent) {
      return rows;
    }
    Set<SheetColumn> own = Set.copyOf(layouts.get(split.index()).values());
    return AbsentMarks.addTo(
        rows, AbsentMarks.of(plans.size(), i -> own.contains(plans.get(i).source())), context);
  }
}
