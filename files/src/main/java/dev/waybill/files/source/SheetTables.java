package dev.waybill.files.source;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.excel.ExcelFormat;
import dev.waybill.files.source.listing.ListedFile;
import dev.waybill.files.source.unpack.UnpackedFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes a table of each visible sheet. Those of one name in several workbooks share a table. */
final class SheetTables {
  private SheetTables() {}

  /**
   * @param afterFile whether a table's name starts with that of its workbook
   */
  static List<SourceTable> of(FileSourceTable workbooks, boolean afterFile) {
    Map<String, String> names = new LinkedHashMap<>();
    Map<String, List<ListedFile>> files = new HashMap<>();
    for (UnpackedFile file : workbooks.unpacked()) {
      if (Format.stated(file, null) != Format.EXCEL) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "%s is no workbook, and has no sheets; leave it out with a pattern, or leave out --sheet"
                .formatted(Texts.printable(file.name())));
      }
      ExcelFormat.sheetsInUse(file, workbooks.context())
          .forEach(
              (sheet, visible) -> {
                if (visible) {
                  names.putIfAbsent(UniqueNames.fold(sheet), sheet);
                  files
                      .computeIfAbsent(UniqueNames.fold(sheet), key -> new ArrayList<>())
                      .add(file.listed());
                } else {
                  workbooks.listing().skipHiddenSheet(Texts.quote(sheet));
                }
              });
    }
    SourceName whole = workbooks.name();
    if (names.isEmpty() && !workbooks.listed().isEmpty()) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          whole.description()
              + ": every visible sheet is empty; name a hidden one with --sheet, or export it again");
    }
    List<SourceTable> tables = new ArrayList<>();
    names.forEach(
        (folded, sheet) ->
            tables.add(
                workbooks.part(
                    SourceName.of(
                        afterFile ? whole.table() + "_" + sheet : sheet,
                        "sheet %s of %s".formatted(Texts.quote(sheet), whole.description())),
                    requireNonNull(files.get(folded)),
                    workbooks.options().toBuilder().sheet(sheet).build())));
    return tables;
  }
}
