package dev.waybill.files.format.parquet;

import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.List;

/**
 * Some of a scan's rows, for a query of their own: whole files, or row groups of one file.
 *
 * @param condition on {@link ParquetFiles#table}, by which DuckDB skips the other row groups
 */
record ParquetPart(ParquetFiles files, String condition) {
  static ParquetPart whole(ParquetFiles files) {
    return new ParquetPart(files, "true");
  }

  /** Divides files into about so many parts of about one size. Each row is in exactly one. */
  static List<ParquetPart> divide(ParquetFiles files, int wanted, DuckDb duckDb) {
    if (wanted <= 1) {
      return List.of(whole(files));
    }
    double share = Math.max(1, (double) files.storedBytes() / wanted);
    List<ParquetPart> parts = new ArrayList<>();
    List<Integer> gathered = new ArrayList<>();
    long bytes = 0;
    for (int index : files.indexes()) {
      long size = files.all().get(index).size();
      int shares = (int) Math.round(size / share);
      if (shares > 1) {
        parts.addAll(byRowGroups(files.only(List.of(index)), shares, duckDb));
        continue;
      }
      gathered.add(index);
      bytes += size;
      if (bytes >= share) {
        parts.add(whole(files.only(gathered)));
        gathered = new ArrayList<>();
        bytes = 0;
      }
    }
    if (!gathered.isEmpty()) {
      parts.add(whole(files.only(gathered)));
    }
    return parts;
  }

  private static List<ParquetPart> byRowGroups(ParquetFiles file, int wanted, DuckDb duckDb) {
    List<Long> groups;
    try (DuckDb own = duckDb.duplicate()) {
      groups =
          own.query(
              "SELECT row_group_num_rows FROM parquet_metadata(%s) WHERE column_id = 0 ORDER BY row_group_id"
                  .formatted(file.list()),
              row -> row.getLong(1));
    }
    long rows = groups.stream().mapToLong(Long::longValue).sum();
    List<ParquetPart> parts = new ArrayList<>();
    long from = 0;
    long to = 0;
    for (long group : groups) {
      if (to > from && to + group / 2 >= rows / wanted * (parts.size() + 1)) {
        parts.add(
            new ParquetPart(file, "file_row_number >= " + from + " AND file_row_number < " + to));
        from = to;
      }
      to += group;
    }
    parts.add(new ParquetPart(file, "file_row_number >= " + from));
    return parts;
  }
}
