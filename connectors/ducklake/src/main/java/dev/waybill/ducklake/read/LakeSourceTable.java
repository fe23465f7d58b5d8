package dev.waybill.ducklake.read;

import dev.waybill.api.Texts;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicates;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of a lake as a source. */
final class LakeSourceTable implements SourceTable {
  private final TableManifest data;
  private final LakeSource source;
  private final @Nullable LowerBound bound;

  LakeSourceTable(TableManifest data, LakeSource source, @Nullable LowerBound bound) {
    this.data = data;
    this.source = source;
    this.bound = bound;
  }

  @Override
  public SourceName name() {
    return SourceName.ofTable(null, data.table().name(), LakeMetadata.DEFAULT_SCHEMA);
  }

  @Override
  public SourceTable from(LowerBound newBound) {
    return new LakeSourceTable(data, source, newBound);
  }

  @Override
  public Scan plan(ReadRequest request) {
    TableManifest wanted =
        source.prune(
            data,
            ColumnPredicates.of(
                request, bound, data.table().columns(), DuckDb.of(source.context())));
    return TableListing.of(wanted, List.of(decision(wanted, data)))
        .scan(request, source.store(), DuckDb.of(source.context()));
  }

  /** For the waybill. */
  static String decision(TableManifest wanted, TableManifest whole) {
    return "snapshot %s of table %s: %s of %s"
        .formatted(
            whole.snapshot(),
            whole.table().name(),
            wanted.files().size(),
            Texts.count(whole.files().size(), "file"));
  }
}
