package dev.waybill.ducklake.metadata;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FilePaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Another writer's lake may have a data path that starts at the working folder. From another
 * folder, new files would be lost to its readers, and a cleanup would see none of the old ones.
 */
final class RelativeDataPath {
  private static final String SOME_FILES =
      """
      SELECT s.path || t.path || f.path FROM ducklake_data_file AS f JOIN ducklake_table AS t USING (table_id) JOIN ducklake_schema AS s USING (schema_id)
      WHERE f.path_is_relative AND t.path_is_relative AND s.path_is_relative ORDER BY data_file_id DESC LIMIT 10""";

  private RelativeDataPath() {}

  static void requireRightFolder(
      String dataPath, CatalogTransaction catalog, CatalogAddress address) {
    if (!FilePaths.isRemote(dataPath)
        && !Path.of(FilePaths.expandHome(dataPath)).isAbsolute()
        && !fits(dataPath, catalog, address)) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "the files of %s are not in %s; that path is relative, so run in the folder where the lake was made"
              .formatted(address, Texts.printable(dataPath)));
    }
  }

  private static boolean fits(String dataPath, CatalogTransaction catalog, CatalogAddress address) {
    List<String> files = catalog.select(SOME_FILES, row -> row.getString(1));
    if (!files.isEmpty()) {
      return files.stream().anyMatch(file -> Files.exists(FilePaths.absolute(dataPath + file)));
    }
    if (Files.exists(FilePaths.absolute(dataPath))) {
      return true;
    }
    // With no file to look for, only the usual name tells that it lies beside the catalog.
    Path here = FilePaths.absolute(dataPath);
    Path usual = FilePaths.absolute(requireNonNullElse(address.defaultDataPath(), dataPath));
    return catalog.number("SELECT count(*) FROM ducklake_files_scheduled_for_deletion") == 0
        && (here.equals(usual) || !Disk.name(here).equals(Disk.name(usual)));
  }
}
