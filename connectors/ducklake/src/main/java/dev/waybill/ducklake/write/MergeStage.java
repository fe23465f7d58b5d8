package dev.waybill.ducklake.write;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.legacy.MergingStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.target.TablePlan;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.TableFiles;
import dev.waybill.ducklake.read.StatisticsPruning;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.files.table.LocatedRows;
import dev.waybill.files.table.TableField;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbMerge;
import dev.waybill.sql.analysis.ColumnPredicate;
import dev.waybill.sql.analysis.ColumnPredicates;
import java.util.ArrayList;
import java.util.List;

/**
 * A merge: changed rows are marked as deleted in their files, and written anew with the new ones.
 */
final class MergeStage extends LakeStage implements MergingStage {
  private static final String STAGED = "temp.main.waybill_merging";
  private static final String MATCHED = "temp.main.waybill_matched";
  private static final String DELETED = "temp.main.waybill_deleted";

  private final LakeMetadata metadata;
  private final CatalogAddress address;
  private final LakeStore store;

  MergeStage(
      TablePlan plan,
      LakeTableChange change,
      LakeFileWriter writer,
      DuckDb connection,
      LakeMetadata metadata,
      CatalogAddress address,
      LakeStore store) {
    super(plan, change, writer, connection);
    this.metadata = metadata;
    this.address = address;
    this.store = store;
  }

  @Override
  public OldReceipt write(String query, boolean mayReadTarget) {
    connection.execute("CREATE TEMP TABLE %s AS %s".formatted(STAGED, query));
    return OldReceipt.of(0, seal(List.of()));
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    return connection.queryLong("SELECT count(*) FROM " + STAGED);
  }

  @Override
  String sealedRows() {
    return STAGED;
  }

  @Override
  public MergeCounts merge() {
    if (seal(List.of()) == 0) {
      return new MergeCounts(0, 0, 0);
    }
    TableFiles data =
        address
            .read(catalog -> TableFiles.read(catalog, metadata, requireNonNull(change.before)))
            .as(change.table);
    List<ColumnPredicate> range = new ArrayList<>();
    String sameKey =
        plan.request().mergeKey().stream()
            .map(column -> sameValue(column, range))
            .collect(joining(" AND "));
    TableFiles read = StatisticsPruning.apply(data, range, address, connection);
    try (Closer closer = new Closer()) {
      // The one pass over the table. All that follows works on the rows whose keys came.
      connection.execute(
          "CREATE TEMP TABLE %s AS SELECT stored.* FROM (%s) AS stored SEMI JOIN %s AS staged ON %s"
              .formatted(
                  MATCHED,
                  LocatedRows.open(TableListing.withRowIds(read), store, connection, closer),
                  STAGED,
                  sameKey));
    }
    DuckDbMerge merge = new DuckDbMerge(plan, MATCHED, STAGED);
    MergeCounts counts = merge.count(connection);
    if (counts.updated() > 0) {
      change.added.addAll(
          writer.write(
              columns(field -> "stored." + identifier(field.name()))
                  + ", stored."
                  + TableField.ROW_ID.name()
                  + " FROM "
                  + merge.changedRows(),
              true));
      connection.execute(
          "CREATE TEMP TABLE %s AS SELECT stored.%s, stored.%s FROM %s ORDER BY 1"
              .formatted(DELETED, LocatedRows.FILE, LocatedRows.POSITION, merge.changedRows()));
      new RowDeletion(read, DELETED, store, connection).addTo(change, writer);
    }
    if (counts.inserted() > 0) {
      change.added.addAll(writer.write(withDefaults(merge.newRows()), false));
    }
    connection.execute("DROP TABLE %s; DROP TABLE %s".formatted(STAGED, MATCHED));
    return counts;
  }

  /** Compares one column of the key, and notes the range in which the table's rows can match. */
  private String sameValue(String column, List<ColumnPredicate> range) {
    String name = identifier(column);
    if (connection.queryLong("SELECT count(*) - count(%s) FROM %s".formatted(name, STAGED)) > 0
        || !ColumnPredicates.isOrdered(change.table.field(column).type())) {
      return "stored.%1$s IS NOT DISTINCT FROM staged.%1$s".formatted(name);
    }
    LakeField field = change.table.field(column);
    connection.forEach(
        "SELECT CAST(min(%1$s) AS VARCHAR), CAST(max(%1$s) AS VARCHAR) FROM %2$s"
            .formatted(name, STAGED),
        row ->
            range.add(
                ColumnPredicate.between(
                    field.column(),
                    field.cast(literal(row.getString(1))),
                    field.cast(literal(row.getString(2))))));
    // With this spelling DuckDB skips row groups, too.
    return "stored.%1$s = staged.%1$s".formatted(name);
  }
}
