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
import dev.waybill.files.format.json.value.Flattener;
import dev.waybill.files.format.json.value.JsonBuffer;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.RecordFeed;
import dev.waybill.files.format.json.value.ValueKind;
import dev.waybill.files.format.union.AbsentMarks;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Turns JSON records into batches. Thread-safe. */
public final class RecordPlan implements Serializable {
  /** The most that a value takes in a vector even if it is absent. */
  private static final int SLOT_BYTES = 16;

  /** Up to this many members, structs in a list cannot outgrow their text by much. */
  private static final int FEW_REPEATED_SLOTS = 16;

  /** A block of records ends once it has this many values. */
  private static final int BLOCK_VALUES = 1 << 15;

  /** What makes the columns. */
  enum Shape {
    /** Each key of the records. */
    MEMBERS,
    /** The records themselves make the one column, as none is an object. */
    NO_OBJECTS,
    /** The records themselves make the one column, whatever they are. */
    WHOLE
  }

  private final StructPlan row;
  private final Shape shape;
  private final @Nullable Flattener flattener;
  private final boolean marksAbsent;
  private final ScalarRules rules;
  private final Planning planning;
  private final transient LoadContext context;
  private final transient List<Field> fields;
  private final transient VectorSizes sizes = new VectorSizes();

  /**
   * @param marksAbsent whether the rows end with the marks of the keys that their record lacks
   */
  RecordPlan(
      StructPlan row,
      Shape shape,
      boolean marksAbsent,
      @Nullable Flattener flattener,
      ScalarRules rules,
      Planning planning,
      LoadContext context) {
    this.row = row;
    this.shape = shape;
    this.flattener = flattener;
    this.marksAbsent = marksAbsent;
    this.rules = rules;
    this.planning = planning;
    this.context = context;
    fields = columns().stream().map(c -> BatchLayout.field(c.name(), c.type())).toList();
  }

  /** The same plan for another process, to which it came without a context. */
  public RecordPlan in(LoadContext other) {
    return new RecordPlan(row, shape, marksAbsent, flattener, rules, planning, other);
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

  /** The size to aim for in a batch, for an input of so many bytes; 0 if that is unknown. */
  public int batchBytes(long inputBytes) {
    return context.batchBytes(slots(row.type()), inputBytes);
  }

  /** How many records to convert at once: a key that they lack takes room in a batch too. */
  int recordsPerBatch(long inputBytes) {
    int fitting = 2 * batchBytes(inputBytes) / (SLOT_BYTES * slots(row.type()));
    return (int) Math.max(1, Math.min(fitting, context.mostParsedRows()));
  }

  /** How much text to convert at once, for the same reason. */
  int textPerBatch(long inputBytes) {
    int repeated = Math.max(FEW_REPEATED_SLOTS, repeatedSlots(row.type()));
    return batchBytes(inputBytes) / repeated * FEW_REPEATED_SLOTS;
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
  public Batch convert(RecordFeed.Parsed parsed, Consumer<Rejection> rejections) {
    JsonRecords records = parsed.records();
    if (flattener != null) {
      flattener.flatten(records, planning.origins());
    }
    BitSet refused = new BitSet();
    Conversion conversion = new Conversion(records);
    Batch batch = write(conversion, refused, parsed.bytes());
    if (conversion.refusals.isEmpty()) {
      return batch;
    }
    // Writing the others again is simpler than taking half a record back out of nested vectors.
    batch.close();
    conversion.refusals.forEach(
        (record, refusal) -> {
          refused.set(record);
          rejections.accept(rejection(records, record, refusal));
        });
    return write(conversion, refused, parsed.bytes());
  }

  /** Writes the records that are not known to be refused. */
  private Batch write(Conversion conversion, BitSet refused, int textBytes) {
    int rows = conversion.records.size() - refused.cardinality();
    List<FieldVector> vectors = new ArrayList<>();
    BigIntVector origins = new BigIntVector("origin", context.allocator());
    VarCharVector raw =
        context.keepsRawText() ? new VarCharVector("raw", context.allocator()) : null;
    Batch batch = new Batch(rows, vectors, origins, raw);
    try {
      for (Field field : fields) {
        vectors.add(field.createVector(context.allocator()));
      }
      sizes.allocate(batch.allVectors(), rows, textBytes);
      new RowWriter(conversion, batch, origins).writeAllBut(refused);
      sizes.learn(batch.allVectors(), rows, textBytes);
      return batch;
    } catch (RuntimeException | Error e) {
      batch.close();
      throw e;
    }
  }

  /** Fills a batch, a block of records at a time. */
  private final class RowWriter {
    private final Conversion conversion;
    private final JsonRecords records;
    private final ValuePlan.Writer writer;
    private final BigIntVector origins;
    private final @Nullable VarCharVector raw;
    private final @Nullable VarCharVector marks;
    private final int[] block = new int[ValuePlan.BLOCK];
    private int rows;

    RowWriter(Conversion conversion, Batch batch, BigIntVector origins) {
      this.conversion = conversion;
      this.origins = origins;
      records = conversion.records;
      raw = batch.rawTexts();
      List<FieldVector> vectors = batch.vectors();
      marks = marksAbsent ? (VarCharVector) vectors.get(vectors.size() - 1) : null;
      writer =
          shape == Shape.MEMBERS
              ? row.rowWriter(vectors, conversion)
              : row.firstMember().writer(vectors.get(0), conversion);
    }

    void writeAllBut(BitSet refused) {
      for (int record = refused.nextClearBit(0); record < records.size(); ) {
        int firstRow = rows;
        record = fillBlock(record, refused);
        writer.write(block, 0, firstRow, rows - firstRow);
        if (conversion.misleadingRecord() != JsonRecords.NONE) {
          throw new SampleMisledException(place(records, conversion.misleadingRecord()));
        }
      }
      writer.finish(rows);
      origins.getValidityBuffer().setOne(0L, (rows + 7L) / Byte.SIZE);
      origins.setValueCount(rows);
      if (marks != null) {
        marks.setValueCount(rows);
      }
      if (raw != null) {
        raw.setValueCount(rows);
      }
    }

    /** Takes records from {@code first} on, and returns the next one. */
    private int fillBlock(int first, BitSet refused) {
      conversion.column = null;
      int record = first;
      for (int i = 0;
          i < block.length
              && record < records.size()
              && records.root(record) - records.root(first) < BLOCK_VALUES;
          i++) {
        block[i] = valueOf(record);
        describe(record, rows++);
        record = refused.nextClearBit(record + 1);
      }
      return record;
    }

    /** What the writer is to write for a record. */
    private int valueOf(int record) {
      int root = records.root(record);
      boolean isObject = records.kind(root) == ValueKind.OBJECT;
      if (shape == Shape.NO_OBJECTS && isObject) {
        conversion.mislead(root);
      } else if (shape == Shape.MEMBERS && !isObject) {
        conversion.refuse(
            root,
            JsonBuffer.quote(records, root)
                + " is not an object, as other records are;"
                + " remove it, or set such records aside with --rejects");
      } else if (!rules.isNull(records, root)) {
        return root;
      }
      return JsonRecords.NONE;
    }

    /** Writes what a row carries beside its values. */
    private void describe(int record, int index) {
      origins.getDataBuffer().setLong((long) index * Long.BYTES, records.origin(record));
      if (marks != null) {
        row.markAbsent(conversion, records.root(record), marks, index);
      }
      if (raw != null) {
        ByteBuffer text = records.rawText(record);
        raw.setSafe(index, text, text.position(), text.remaining());
      }
    }
  }

  private Rejection rejection(JsonRecords records, int record, Conversion.Refusal refusal) {
    return new Rejection(
        ErrorCode.VALUE_REFUSED,
        place(records, record),
        shape == Shape.MEMBERS ? refusal.column() : columns().get(0).name(),
        refusal.reason(),
        context.keepsRawText() ? UTF_8.decode(records.rawText(record)).toString() : null);
  }

  private Place place(JsonRecords records, int record) {
    return planning.origins().place(records.origin(record));
  }
}
