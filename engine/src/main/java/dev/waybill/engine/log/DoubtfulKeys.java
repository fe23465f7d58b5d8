package dev.waybill.engine.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ChangeSpool;
import dev.waybill.api.source.LoggedChanges;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;

/** As text, the logged keys that the source may no longer have. */
public record DoubtfulKeys(LoggedChanges.Rows logged, BufferAllocator allocator)
    implements BatchScan {
  @Override
  public List<Column> columns() {
    return logged.key().stream().map(name -> Column.of(name, DataType.VARCHAR)).toList();
  }

  @Override
  public List<Split> splits() {
    return logged.spool().splits();
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    List<List<String>> keys =
        logged.spool().latest(split).stream()
            .filter(change -> change.kind() != ChangeSpool.Kind.ROW)
            .map(ChangeSpool.Change::key)
            .toList();
    List<FieldVector> vectors = new ArrayList<>();
    for (String name : logged.key()) {
      VarCharVector vector = new VarCharVector(name, allocator);
      vector.allocateNew();
      for (int row = 0; row < keys.size(); row++) {
        vector.setSafe(row, keys.get(row).get(vectors.size()).getBytes(UTF_8));
      }
      vector.setValueCount(keys.size());
      vectors.add(vector);
    }
    return BatchReader.of(Batch.of(keys.size(), vectors));
  }
}
