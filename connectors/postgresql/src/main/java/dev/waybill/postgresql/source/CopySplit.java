package dev.waybill.postgresql.source;

import dev.waybill.api.LoadContext;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Split;
import dev.waybill.api.source.TaskSplit;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.postgresql.decode.WireColumn;
import java.util.List;

/** One split of a scan, for a cluster's task to read in the driver's snapshot. */
record CopySplit(
    ExportedSnapshot view,
    RowSet rows,
    List<WireColumn> columns,
    List<String> primaryKey,
    ReadRequest.Evidence evidence,
    String query,
    long weight)
    implements TaskSplit {
  @Override
  public Scan open(LoadContext context) {

    return new CopyScan(
        rows,
        columns,
        primaryKey,
        List.of(),
        List.of(new Split(0, query, weight)),
        (split, format, notices) -> view.open(rows.description(), query, context),
        EncodedCopyScan.Offer.NONE,
        readers -> TaskSplits.into(List.of(this)),
        evidence,
        context);
  }
}
