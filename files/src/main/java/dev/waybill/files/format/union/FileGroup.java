package dev.waybill.files.format.union;

import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.CommonType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.convert.ColumnNames;
import java.util.List;

/**
 * Files that have the same columns.
 *
 * @param file the first one's name
 * @param columns the scan's columns before they are {@link CommonType#settled}
 * @param scan reads these files. Its origins count among all the table's files
 */
public record FileGroup(String file, List<Column> columns, Scan scan) {
  /** Whether the scan's columns are followed by the marks of what each row lacks. */
  boolean marksAbsent() {
    return scan.columns().size() > columns.size();
  }

  /** Gives a file's columns names that differ, and tells of each that changes. */
  public static List<String> uniqueNames(String file, List<String> names, List<String> notices) {
    List<String> unique = UniqueNames.of(names);
    ColumnNames.noteRenames(file, names, unique, notices);
    return unique;
  }

  /** The columns as a scan states them. */
  public static List<Column> settled(List<Column> columns) {
    return columns.stream()
        .map(column -> column.withType(CommonType.settled(column.type())))
        .toList();
  }
}
