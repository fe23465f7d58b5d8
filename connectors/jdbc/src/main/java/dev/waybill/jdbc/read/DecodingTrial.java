package dev.waybill.jdbc.read;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.type.DataType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/** Tries the ways to read a column on real values. */
final class DecodingTrial implements AutoCloseable {
  private final BufferAllocator allocator;
  private final Map<DataType, FieldVector> scratch = new HashMap<>();

  DecodingTrial(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  /** Removes the ways that do not hold the current value, unless that is all of them. */
  void narrow(List<Decoding> ways, ResultSet result, int column) throws SQLException {
    if (ways.size() == 1) {
      return;
    }
    List<Decoding> failed = new ArrayList<>(0);
    for (Decoding way : ways) {
      try {
        way.decoder().decode(result, column, scratch.computeIfAbsent(way.type(), this::vector), 0);
      } catch (UndecodableValueException e) {
        failed.add(way);
      }
    }
    if (failed.size() < ways.size()) {
      ways.removeAll(failed);
    }
  }

  private FieldVector vector(DataType type) {
    FieldVector vector = BatchLayout.field("trial", type).createVector(allocator);
    vector.setInitialCapacity(1);
    vector.allocateNew();
    return vector;
  }

  @Override
  public void close() {
    scratch.values().forEach(FieldVector::close);
  }
}
