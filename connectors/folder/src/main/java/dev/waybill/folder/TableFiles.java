package dev.waybill.folder;

import dev.waybill.api.Location;
import dev.waybill.api.target.Stage;
import dev.waybill.sql.DuckDb;
import java.util.List;

/** The data files that a table's folder held at one moment. */
interface TableFiles {
  Location location();

  /** Whether there is no such table. */
  boolean isEmpty();

  /** The rows in the files, or {@link Stage#UNKNOWN}. */
  long rows(ParquetEncoding encoding, DuckDb instance);

  /** For each file, by name: the columns that the folders above it name. */
  List<List<String>> partitionings();

  /**
   * What the files hold, going by the last of them. A partition column whose type no file states is
   * missing from the columns.
   */
  StoredTable describe(DuckDb connection);
}
