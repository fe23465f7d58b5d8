package dev.waybill.ducklake.read;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.sql.DuckDb;
import java.util.List;
import java.util.UUID;

/** Some of a lake's rows, which a query finds as views in a database of the embedded DuckDB. */
interface LakeDatabase {
  /** In one that stands for a single table at some version, the view of that. */
  String ROWS = "_waybill_rows";

  static String newName() {
    return "lake_" + UUID.randomUUID().toString().replace("-", "");
  }

  String name();

  List<TableManifest> tables();

  /**
   * Makes the views.
   *
   * @param duckDb uses the database, which is empty
   * @param reader stays open while they are read, as does all that the closer has
   * @return what the waybill should say of it
   */
  List<String> mount(DuckDb duckDb, DuckDb reader, Closer closer);
}
