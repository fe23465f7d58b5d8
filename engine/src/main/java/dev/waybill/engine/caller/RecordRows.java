package dev.waybill.engine.caller;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.source.CallerRows;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.RowPass;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Java records as rows, with a column for each component. */
public final class RecordRows implements CallerRows {
  private final Iterable<?> records;
  private final Class<?> type;

  public RecordRows(Iterable<?> records, Class<?> type) {
    this.records = records;
    this.type = type;
  }

  @Override
  public String description() {
    return "the " + type.getSimpleName() + " records";
  }

  @Override
  public boolean isRepeatable() {
    return records instanceof Collection;
  }

  @Override
  public RowPass open(LoadContext context) {
    return new Pass(new RecordCodec(type, List.of()), context);
  }

  private final class Pass implements RowPass {
    private final RecordCodec codec;
    private final List<RecordCodec.Member> members;
    private final LoadContext context;
    private @Nullable Iterator<?> iterator;
    private boolean ended;
    private long rowNumber;
    private int capacity = 1;

    Pass(RecordCodec codec, LoadContext context) {
      this.codec = codec;
      this.context = context;
      members = codec.members();
    }

    @Override
    public List<Column> columns() {
      return codec.type().members();
    }

    @Override
    public boolean dependsOnValues() {
      return codec.dependsOnValues();
    }

    @Override
    public List<String> notices() {
      return members.stream()
          .filter(member -> member.codec().fellBackToText())
          .map(
              member ->
                  "column %s is loaded as text, as no DECIMAL or timestamp holds all of its values; round them to get one"
                      .formatted(Texts.quote(member.name())))
          .toList();
    }

    @Override
    public void rewind() {
      iterator = null;
      ended = false;
      rowNumber = 0;
    }

    @Override
    public @Nullable Batch next(List<Rejection> rejections) {
      if (ended) {
        return null;
      }
      List<FieldVector> vectors =
          members.stream()
              .map(member -> vector(member.name(), member.codec().rawType(), capacity))
              .toList();
      BigIntVector origins = new BigIntVector("origin", context.allocator());
      try {
        int rows = fill(vectors, origins, rejections);
        capacity = rows + 1;
        Batch batch = new Batch(rows, vectors, origins, null);
        batch.allVectors().forEach(vector -> vector.setValueCount(rows));
        return batch;
      } catch (RuntimeException | Error e) {
        new Batch(0, vectors, origins, null).close();
        throw e;
      }
    }

    private FieldVector vector(String name, DataType columnType, int rows) {
      FieldVector vector = BatchLayout.field(name, columnType).createVector(context.allocator());
      // Arrow would reserve five times as much for each level of lists.
      vector.setInitialCapacity(columnType.kind().isNested() ? 1 : rows);
      vector.allocateNew();
      return vector;
    }

    /** A bad row ends the batch, which drops what was written of it. */
    private int fill(List<FieldVector> vectors, BigIntVector origins, List<Rejection> rejections) {
      int rows = 0;
      int column = 0;
      try {
        if (iterator == null) {
          iterator = records.iterator();
        }
        for (long room = context.batchBytes(); room > 0; rows++) {
          context.cancellation().throwIfCancelled();
          if (!iterator.hasNext()) {
            ended = true;
            break;
          }
          Object record = iterator.next();
          if (record == null) {
            rejections.add(reject(null, "it is null; leave it out"));
            break;
          }
          for (column = 0; column < members.size(); column++) {
            room -= members.get(column).write(record, vectors.get(column), rows);
          }
          origins.setSafe(rows, Origins.of(0, ++rowNumber));
        }
      } catch (Codec.Misfit e) {
        rejections.add(reject(members.get(column).name(), requireNonNull(e.getMessage())));
      } catch (OutOfMemoryException e) {
        throw e;
      } catch (RuntimeException e) {
        context.cancellation().throwIfCancelled();
        throw new LoadException(
            ErrorCode.SOURCE_FAILED,
            "cannot read %s: %s"
                .formatted(Place.row(description(), rowNumber + 1), Texts.printable(e.toString())),
            e);
      }
      return rows;
    }

    private Rejection reject(@Nullable String column, String reason) {
      return new Rejection(
          ErrorCode.VALUE_REFUSED, Place.row(description(), ++rowNumber), column, reason, null);
    }

    @Override
    public Batch typed(Batch raw) {
      List<FieldVector> vectors = new ArrayList<>(raw.vectors());
      for (int i = 0; i < vectors.size(); i++) {
        Codec member = members.get(i).codec();
        if (member.dependsOnValues()) {
          FieldVector typed = vector(members.get(i).name(), member.type(), raw.rowCount());
          try (FieldVector from = vectors.set(i, typed)) {
            for (int row = 0; row < raw.rowCount(); row++) {
              member.copyNullable(from, typed, row);
            }
          }
          typed.setValueCount(raw.rowCount());
        }
      }
      return new Batch(raw.rowCount(), vectors, raw.origins(), null);
    }
  }
}
