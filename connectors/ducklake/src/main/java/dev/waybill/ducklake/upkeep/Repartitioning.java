package dev.waybill.ducklake.upkeep;

import dev.waybill.api.options.OutputOptions;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.layout.LakeLayout;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.Partitioning;
import dev.waybill.ducklake.metadata.TableManifest;
import java.util.List;

/** Gives a table other partition keys. Its files stay, unless the extension would skip them. */
public final class Repartitioning {
  private Repartitioning() {}

  /**
   * Writes any files, and returns the change.
   *
   * @param keys as {@code --partition-by} takes them; none to end the partitioning
   */
  public static LakeTableChange stage(
      LakeTable table, List<String> keys, OpenLake lake, PendingFiles pending) {
    Partitioning wanted = Partitioning.parse(keys, table.fields(), table.name(), lake.metadata());
    if (wanted.keys().equals(table.partitioning().keys())) {
      return new LakeTableChange(table, table);
    }
    LakeTable changed = table.withPartitioning(wanted);
    if (!wanted.hasBuckets()) {
      return new LakeTableChange(changed, table);
    }
    TableManifest rows =
        lake.address().read(catalog -> TableManifest.read(catalog, lake.metadata(), table));
    LakeTableChange change = new LakeTableChange(changed, table, LakeTableChange.Kind.REWRITE);
    change.requireUnchangedRows(rows.snapshot());
    change.listedAt(rows.snapshot());
    change.removeAllInlinedRows();
    new Rewrite(rows, LakeLayout.of(changed, lake.metadata(), OutputOptions.DEFAULT))
        .writeInto(change, lake, pending);
    return change;
  }
}
