package dev.waybill.iceberg.source;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.files.table.ListedTable;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.iceberg.catalog.IcebergAddress;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import dev.waybill.sql.analysis.ColumnPredicates;
import dev.waybill.sql.analysis.QueryNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table as a source. */
record IcebergTable(
    TableVersion version,
    IcebergAddress address,
    IcebergFailures failures,
    LoadContext context,
    @Nullable LowerBound bound)
    implements SourceTable {
  @Override
  public SourceName name() {
    return SourceName.ofTable(null, version.name(), address.namespace());
  }

  @Override
  public SourceTable from(LowerBound newBound) {
    return new IcebergTable(version, address, failures, context, newBound);
  }

  @Override
  public Scan plan(ReadRequest request) {
    return files(ColumnPredicates.of(request, bound, version.columns(), DuckDb.of(context)))
        .scan(request, version.io().files(), DuckDb.of(context));
  }

  ListedTable listed() {
    return listed(List.of());
  }

  /** With the files that a query may need. */
  ListedTable listedFor(QueryNames query) {
    return listed(ColumnPredicates.ofQuery(query, version.name().name(), version.columns()));
  }

  private ListedTable listed(List<ColumnPredicate> comparisons) {
    TableName name =
        name().inDefaultSchema() ? new TableName(null, version.name().name()) : version.name();
    return new ListedTable(name, files(comparisons), version.io().files());
  }

  private ParquetTable files(List<ColumnPredicate> comparisons) {
    return failures.during(
        "read the manifests of table " + version.name(),
        () -> new FilePlanning(version, DuckDb.of(context)).plan(comparisons).table());
  }
}
