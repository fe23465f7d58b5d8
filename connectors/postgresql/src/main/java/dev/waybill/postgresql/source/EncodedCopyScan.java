package dev.waybill.postgresql.source;

import dev.waybill.api.Place;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.source.EncodedScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.source.Split;
import dev.waybill.postgresql.copy.CopyFormat;
import dev.waybill.postgresql.decode.CopyRows;
import dev.waybill.postgresql.decode.CsvField;
import dev.waybill.postgresql.decode.RowCollector;
import dev.waybill.postgresql.decode.ServerCsv;
import java.util.List;
import org.apache.arrow.vector.VarBinaryVector;
import org.jspecify.annotations.Nullable;

/**
 * Reads a scan's rows as the server has encoded them.
 *
 * @param csv null for binary COPY
 */
record EncodedCopyScan(CopyScan scan, RowEncoding encoding, @Nullable List<CsvField> csv)
    implements EncodedScan {

  /**
   * The encodings in which the server can give a scan's rows.
   *
   * @param binary null unless every column is sent in its own type
   * @param csv null unless the server spells every column's usual values as Waybill does
   */
  record Offer(@Nullable RowEncoding binary, @Nullable List<CsvField> csv) {
    static final Offer NONE = new Offer(null, null);

    @Nullable EncodedScan of(CopyScan scan, RowEncoding wanted) {
      if (wanted.equals(binary)) {
        return new EncodedCopyScan(scan, wanted, null);
      }
      return wanted.equals(RowEncoding.CSV) && csv != null
          ? new EncodedCopyScan(scan, wanted, csv)
          : null;
    }
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    return new Reader(split, account);
  }

  @Override
  public Batch decode(Batch encoded, int row) {
    if (csv != null) {
      throw new IllegalStateException("a file refuses no line");
    }
    byte[] bytes = ((VarBinaryVector) encoded.vectors().get(0)).get(row);
    CopyRows rows = new CopyRows();
    rows.add(bytes, 0, bytes.length);
    return scan.decode(rows);
  }

  private final class Reader extends SplitBatches {
    private final RowCollector collector = new RowCollector(encoding, scan.context().allocator());
    private final @Nullable ServerCsv lines = csv == null ? null : new ServerCsv(csv);

    Reader(Split split, ReadAccount account) {
      super(
          scan.opener()
              .open(split, csv == null ? CopyFormat.BINARY : CopyFormat.CSV, account::notice),
          split,
          account,
          scan.context().batchBytes());
    }

    @Override
    void add(CopyRows rows) {
      CopyRows ready = lines == null ? rows : lines.mend(rows);
      if (ready == null) {
        // The second attempt is offered no CSV.
        throw new SampleMisledException(Place.somewhereIn(scan.rows().description()));
      }
      collector.add(ready);
    }

    @Override
    long bytes() {
      return collector.bytes();
    }

    @Override
    Batch take() {
      return collector.take();
    }

    @Override
    public void close() {
      collector.close();
      super.close();
    }
  }
}
