package dev.waybill.mongodb;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.json.plan.RecordPlan;
import dev.waybill.files.format.json.plan.RecordReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * A collection, as ranges of {@code _id}. Its rows have no origins: their key names them.
 *
 * @param documents about how many there are; 0 if unknown
 */
record CollectionScan(
    CollectionTable table,
    RecordPlan plan,
    List<BsonDocument> ranges,
    int maxReaders,
    long documents)
    implements BatchScan {

  @Override
  public List<Column> columns() {
    return plan.columns();
  }

  @Override
  public List<String> primaryKey() {
    boolean keyed =
        table.listed().isKeyed()
            && columns().stream().anyMatch(column -> column.name().equals(Filters.ID));
    return keyed ? List.of(Filters.ID) : List.of();
  }

  @Override
  public List<String> decisions() {
    List<String> decisions = new ArrayList<>();
    decisions.add(table.consistency());
    if (ranges.size() > 1) {
      decisions.add("read in " + Texts.count(ranges.size(), "range") + " of _id");
    }
    decisions.addAll(plan.decisions());
    return decisions;
  }

  @Override
  public List<String> notices() {
    return plan.notices();
  }

  @Override
  public List<Split> splits() {
    return IntStream.range(0, ranges.size())
        .mapToObj(
            i ->
                new Split(i, ranges.get(i).toJson(Documents.EXACT_JSON), documents / ranges.size()))
        .toList();
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    DocumentFeed feed =
        table.feed(ranges.get(split.index()), documents == 0 ? read -> {} : account::advance);
    BatchReader reader = new RecordReader(feed, plan, account, maxReaders, table.context());
    return new BatchReader() {
      @Override
      public @Nullable Batch next() {
        Batch batch = reader.next();
        if (batch == null) {
          return null;
        }
        new Batch(0, List.of(), batch.origins(), batch.rawTexts()).close();
        return Batch.of(batch.rowCount(), batch.vectors());
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }
}
