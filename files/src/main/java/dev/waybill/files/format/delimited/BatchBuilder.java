package dev.waybill.files.format.delimited;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.files.format.delimited.Chunker.Chunk;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.ColumnWriter;
import dev.waybill.files.format.typing.ColumnWriter.Outcome;
import dev.waybill.files.format.typing.TypingRules;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** Turns one chunk into one batch. Used once. */
final class BatchBuilder {
  /**
   * A chunk's rows, and what became of its other records.
   *
   * @param failure what stopped the parsing, after the rejections
   */
  record Parsed(
      Batch batch,
      List<Rejection> rejections,
      long blankLines,
      long separatorRows,
      long comments,
      @Nullable Place suspectQuote,
      @Nullable Place totalsRow,
      @Nullable LoadException failure) {}

  private final TextLayout layout;
  private final DelimitedPlan table;
  private final TypingRules rules;
  private final LoadContext context;
  private final List<FieldVector> vectors = new ArrayList<>();
  private final List<ColumnWriter> writers = new ArrayList<>();
  private final BigIntVector origins;
  private final @Nullable VarCharVector rawTexts;

  /** The writer of each of the file's fields; null if its column is left out. */
  private final @Nullable ColumnWriter[] fieldWriters;

  private int rowCount;

  BatchBuilder(TextLayout layout, DelimitedPlan table, LoadContext context) {
    this.layout = layout;
    this.table = table;
    this.rules = table.rules();
    this.context = context;
    fieldWriters = new ColumnWriter[layout.names().size()];
    origins = new BigIntVector("origin", context.allocator());
    rawTexts = context.keepsRawText() ? new VarCharVector("raw", context.allocator()) : null;
  }

  Parsed parse(Chunk chunk) {
    Parsed parsed = null;
    try (chunk) {
      parsed = fill(chunk);
      return parsed;
    } finally {
      if (parsed == null) {
        batch().close();
      }
    }
  }

  private Parsed fill(Chunk chunk) {
    List<Rejection> rejections = new ArrayList<>();
    RowCursor rows =
        new RowCursor(layout, chunk, table.options(), context.keepsRawText(), rejections::add);
    allocate(chunk);
    LoadException failure = null;
    try {
      while (rows.next()) {
        add(rows);
      }
    } catch (LoadException e) {
      failure = e;
    }
    for (ColumnWriter writer : writers) {
      writer.finish(rowCount);
    }
    origins.setValueCount(rowCount);
    if (rawTexts != null) {
      rawTexts.setValueCount(rowCount);
    }
    return new Parsed(
        batch(),
        rejections,
        rows.blankLines,
        rows.separatorRows,
        rows.comments,
        rows.suspectQuote,
        rows.totalsRow,
        failure);
  }

  private Batch batch() {
    return new Batch(rowCount, vectors, origins, rawTexts);
  }

  private void allocate(Chunk chunk) {
    // One to spare, which a text vector needs to mark where its last row ends.
    int capacity = chunk.records + 1;
    int bytes = chunk.to - chunk.from;
    ColumnWriter[] byColumn = new ColumnWriter[table.columns().size()];
    for (int column = 0; column < byColumn.length; column++) {
      if (table.kept().get(column)) {
        ColumnPlan plan = table.plans().get(column);
        FieldVector vector = plan.newVector(context.allocator(), capacity, bytes);
        vectors.add(vector);
        byColumn[column] = plan.writer(vector);
        writers.add(byColumn[column]);
      }
    }
    int[] columns = table.columns().of(layout);
    for (int field = 0; field < columns.length; field++) {
      fieldWriters[field] = byColumn[columns[field]];
    }
    origins.allocateNew(capacity);
    if (rawTexts != null) {
      rawTexts.allocateNew(bytes, capacity);
    }
  }

  private void add(RowCursor rows) {
    RecordCursor record = rows.record;
    if (record.lacksPad) {
      throw unforeseen(rows);
    }
    int fields = rows.fields();
    boolean refused = false;
    // Goes on after a refusal, since the row's other values still bear on their columns' types.
    for (int field = 0; field < fieldWriters.length; field++) {
      ColumnWriter writer = fieldWriters[field];
      if (field < fields) {
        record.select(field);
      }
      if (writer == null) {
        if (field < fields && holdsValue(record)) {
          throw unforeseen(rows);
        }
      } else if (field >= fields
          || (rules.isNull(record.value, record.valueFrom, record.valueTo)
              && !record.isQuoted(field))) {
        writer.writeNull(rowCount);
      } else {
        Outcome outcome =
            ColumnWriter.send(writer, rowCount, record.value, record.valueFrom, record.valueTo);
        if (outcome == Outcome.MISLED) {
          throw unforeseen(rows);
        }
        if (outcome == Outcome.REFUSED && !refused) {
          refused = true;
          String column = table.columns().name(table.columns().of(layout)[field]);
          rows.reject(ErrorCode.VALUE_REFUSED, column, writer.reason());
        }
      }
    }
    if (!refused) {
      origins.set(rowCount, rows.origin());
      if (rawTexts != null) {
        rawTexts.setSafe(rowCount, record.bytes, record.start, record.end - record.start);
      }
      rowCount++;
    }
  }

  private boolean holdsValue(RecordCursor record) {
    if (record.valueFrom == record.valueTo) {
      return false;
    }
    ColumnProfile profile = rules.profile("");
    profile.observe(record.value, record.valueFrom, record.valueTo, 0);
    return profile.values() > 0;
  }

  private RuntimeException unforeseen(RowCursor rows) {
    return table.seen() == Evidence.SAMPLE
        ? new SampleMisledException(rows.place())
        : new LoadException(
            ErrorCode.SOURCE_FAILED,
            rows.place() + ": the file changed while it was read; load it again");
  }
}
