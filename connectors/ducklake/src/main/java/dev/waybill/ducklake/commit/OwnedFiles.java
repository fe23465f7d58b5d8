package dev.waybill.ducklake.commit;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.files.io.FilePaths;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The data files that a lake lists in any snapshot, or is about to delete. */
public final class OwnedFiles {
  private OwnedFiles() {}

  /** The last steps of their paths and of the delete files', which are unique for a lake's own. */
  public static Set<String> names(CatalogTransaction catalog) {
    Set<String> known = new HashSet<>();
    for (String table : List.of("data_file", "delete_file", "files_scheduled_for_deletion")) {
      catalog.forEach(
          row -> known.add(FilePaths.lastStep(row.getString(1))),
          "SELECT path FROM ducklake_" + table);
    }
    return known;
  }

  /** A file that is listed twice would be deleted with the first of its entries to expire. */
  static void requireUnknown(
      List<NewFile> files, CatalogTransaction catalog, LakeMetadata metadata) {
    Set<String> real = dataFiles(catalog, metadata.dataPath());
    DeletionSchedule.read(catalog, metadata.dataPath())
        .forEach(file -> real.add(FilePaths.real(file.path())));
    for (NewFile file : files) {
      if (real.contains(file.path())) {
        throw new LoadException(
            ErrorCode.CONSTRAINT_VIOLATED,
            Texts.printable(file.path())
                + " already belongs to the lake; leave it out, or register a copy");
      }
    }
  }

  /**
   * From six columns: the path of a schema, a table and a file, each with whether it is relative.
   */
  public static String path(String dataPath, ResultSet row, int first) throws SQLException {
    String schema = FilePaths.asFolder(LakeMetadata.path(dataPath, row, first));
    return LakeMetadata.path(
        FilePaths.asFolder(LakeMetadata.path(schema, row, first + 2)), row, first + 4);
  }

  /** The {@link FilePaths#real} paths of those that it lists. */
  public static Set<String> dataFiles(CatalogTransaction catalog, String dataPath) {
    Set<String> real = new HashSet<>();
    catalog.forEach(
        row -> real.add(FilePaths.real(path(dataPath, row, 1))),
        "SELECT s.path, s.path_is_relative, t.path, t.path_is_relative, f.path, f.path_is_relative FROM ducklake_data_file AS f JOIN ducklake_table AS t USING (table_id) JOIN ducklake_schema AS s USING (schema_id)");
    return real;
  }
}
