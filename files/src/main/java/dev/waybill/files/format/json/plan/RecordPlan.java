package dev.waybill.files.format.json.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.json.plan.ValueProfile.Planning;
import dev.waybill.files.format.json.value.JsonBuffer;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import dev.waybill.files.format.union.AbsentMarks;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DensityAwareVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** Turns JSON records into batches. Thread-safe. */
public final class RecordPlan implements Serializable {
  /** The most that a value takes in a vector even if it is absent. */
  private static final int SLOT_BYTES = 16;

  /** Up to this many members, structs in a list cannot outgrow their text by much. */
  private static final int FEW_REPEATED_SLOTS = 16;

  private final StructPlan row;
  private final @Nullable ValuePlan onlyValue;
  private final boolean marksAbsent;
  private final ScalarRules rules;
  private final Planning planning;
  private final transient LoadContext context;

  /**
   * @param onlyValue the plan of the one column, if the records are not objects
   * @param marksAbsent whether the rows end with the marks of the keys that their record lacks
   */
  RecordPlan(
      StructPlan row,
      @Nullable ValuePlan onlyValue,
      boolean marksAbsent,
      ScalarRules rules,
      Planning planning,
      LoadContext context) {
    this.row = row;
    this.onlyValue = onlyValue;
    this.marksAbsent = marksAbsent;
    this.rules = rules;
    this.planning = planning;
    this.context = context;
  }

  /** The same plan for another process, to which it came without a context. */
  public RecordPlan in(LoadContext other) {
    return new RecordPlan(row, onlyValue, marksAbsent, rules, planning, other);
  }

  public List<Column> columns() {
    return marksAbsent ? AbsentMarks.addTo(row.type().members()) : row.type().members();
  }

  public List<String> decisions() {
    return List.copyOf(planning.decisions());
  }

  public List<String> notices() {
    return List.copyOf(planning.notices());
  }

  /** How many records to convert at once: a key that they lack takes room in a batch too. */
  int recordsPerBatch() {
    return Math.max(1, 2 * context.batchBytes() / (SLOT_BYTES * slots(row.type())));
  }

  /** How much text to convert at once, for the same reason. */
  int textPerBatch() {
    int repeated = Math.max(FEW_REPEATED_SLOTS, repeatedSlots(row.type()));
    return context.batchBytes() / repeated * FEW_REPEATED_SLOTS;
  }

  private static int slots(DataType type) {
    return 1 + type.members().stream().mapToInt(member -> slots(member.type())).sum();
  }

  private static int repeatedSlots(DataType type) {
    return type.kind() == TypeKind.STRUCT
        ? type.members().stream().mapToInt(member -> repeatedSlots(member.type())).max().orElse(0)
        : slots(type);
  }

  /**
   * Converts the records that can be, and reports the others in their order.
   *
   * @throws SampleMisledException if a record would have changed this plan
   */
  public Batch convert(JsonRecords records, Consumer<Rejection> rejections) {
    BitSet refused = new BitSet();
    Batch batch = write(records, refused, rejections);
    if (refused.isEmpty()) {
      return batch;
    }
    // Writing the others again is simpler than taking half a record back out of nested vectors.
    batch.close();
    return write(records, refused, rejections);
  }

  /** Writes the records that are not known to be refused, and adds those that turn out to be. */
  private Batch write(JsonRecords records, BitSet refused, Consumer<Rejection> rejections) {
    int rows = records.size() - refused.cardinality();
    List<FieldVector> vectors = new ArrayList<>();
    BigIntVector origins = new BigIntVector("origin", context.allocator());
    VarCharVector raw =
        context.keepsRawText() ? new VarCharVector("raw", context.allocator()) : null;
    Batch batch = new Batch(rows, vectors, origins, raw);
    try {
      for (Column column : columns()) {
        vectors.add(
            BatchLayout.field(column.name(), column.type()).createVector(context.allocator()));
      }
      batch.allVectors().forEach(vector -> allocate(vector, rows));
      RecordFaults faults = new RecordFaults();
      ValuePlan.Writer writer =
          onlyValue == null
              ? row.writer(vectors, faults)
              : onlyValue.writer(vectors.get(0), faults);
      VarCharVector marks = marksAbsent ? (VarCharVector) vectors.get(vectors.size() - 1) : null;
      for (int i = 0, record = -1; i < rows; i++) {
        record = refused.nextClearBit(record + 1);
        writeRecord(writer, i, records, record, faults);
        if (faults.reason != null) {
          refused.set(record);
          rejections.accept(rejection(records, record, faults.column, faults.reason));
          faults.reason = null;
          faults.column = null;
        }
        if (marks != null) {
          row.markAbsent(records, records.root(record), marks, i);
        }
        origins.set(i, records.origin(record));
        if (raw != null) {
          ByteBuffer text = records.rawText(record);
          raw.setSafe(i, text, text.position(), text.remaining());
        }
      }
      writer.finish(rows);
      if (marks != null) {
        marks.setValueCount(rows);
      }
      origins.setValueCount(rows);
      if (raw != null) {
        raw.setValueCount(rows);
      }
      return batch;
    } catch (RuntimeException | Error e) {
      batch.close();
      throw e;
    }
  }

  private static void allocate(FieldVector vector, int rows) {
    // Left to itself, Arrow expects five items a list, at each depth again.
    if (vector instanceof DensityAwareVector growing) {
      growing.setInitialCapacity(rows + 1, vector instanceof VarCharVector ? SLOT_BYTES : 1);
    } else {
      vector.setInitialCapacity(rows + 1);
    }
    vector.allocateNew();
  }

  private void writeRecord(
      ValuePlan.Writer writer, int index, JsonRecords records, int record, RecordFaults faults) {
    int root = records.root(record);
    ValueKind kind = records.kind(root);
    if (onlyValue != null && kind == ValueKind.OBJECT) {
      faults.misled = true;
    } else if (onlyValue == null && kind != ValueKind.OBJECT) {
      faults.refuse(
          JsonBuffer.quote(records, root)
              + " is not an object, as other records are;"
              + " remove it, or set such records aside with --rejects");
    } else if (!rules.isNull(records, root)) {
      writer.write(index, records, root);
    }
    if (faults.misled) {
      throw new SampleMisledException(place(records, record));
    }
  }

  private Rejection rejection(
      JsonRecords records, int record, @Nullable String column, String reason) {
    return new Rejection(
        ErrorCode.VALUE_REFUSED,
        place(records, record),
        onlyValue == null ? column : columns().get(0).name(),
        reason,
        context.keepsRawText() ? UTF_8.decode(records.rawText(record)).toString() : null);
  }

  private Place place(JsonRecords records, int record) {
    return planning.origins().place(records.origin(record));
  }
}
