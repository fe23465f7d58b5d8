package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.delimited.Chunker.Chunk;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.ColumnWriter;
import dev.waybill.files.format.typing.ColumnWriter.Outcome;
import dev.waybill.files.format.typing.Slices;
import dev.waybill.files.format.typing.TypingRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** Turns chunks into one batch, a block of rows and then a column at a time. Used once. */
final class BatchBuilder {
  /**
   * The chunks' rows, and what became of their other records.
   *
   * @param skipped how many of each kind
   * @param failure what stopped the parsing, after the rejections
   */
  record Parsed(
      Batch batch,
      List<Rejection> rejections,
      Map<String, Long> skipped,
      List<Place> suspectQuotes,
      List<String> notices,
      @Nullable LoadException failure) {}

  private final DelimitedPlan table;
  private final TypingRules rules;
  private final LoadContext context;
  private final List<FieldVector> vectors = new ArrayList<>();
  private final List<ColumnWriter> writers = new ArrayList<>();
  private final BigIntVector origins;
  private final @Nullable VarCharVector rawTexts;
  private @Nullable ColumnWriter rawWriter;

  /** The writer of each of the table's columns; null if it is left out. */
  private final @Nullable ColumnWriter[] columnWriters;

  private final List<Rejection> rejections = new ArrayList<>();
  private final List<Place> suspectQuotes = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private final Map<String, Long> skipped = new LinkedHashMap<>();
  private int rowCount;

  BatchBuilder(DelimitedPlan table, LoadContext context) {
    this.table = table;
    this.rules = table.rules();
    this.context = context;
    columnWriters = new ColumnWriter[table.columns().size()];
    origins = new BigIntVector("origin", context.allocator());
    rawTexts = context.keepsRawText() ? new VarCharVector("raw", context.allocator()) : null;
  }

  /** Releases the chunks, which may be of several files. */
  Parsed parse(List<Chunk> chunks) {
    Parsed parsed = null;
    try {
      parsed = fill(chunks);
      return parsed;
    } finally {
      for (Chunk chunk : chunks) {
        chunk.close();
      }
      if (parsed == null) {
        batch().close();
      }
    }
  }

  private Parsed fill(List<Chunk> chunks) {
    allocate(chunks);
    LoadException failure = null;
    try {
      for (Chunk chunk : chunks) {
        new ChunkParser(chunk).parse();
      }
    } catch (LoadException e) {
      failure = e;
    }
    for (ColumnWriter writer : writers) {
      writer.finish(rowCount);
    }
    if (rawWriter != null) {
      rawWriter.finish(rowCount);
    }
    origins.getValidityBuffer().setOne(0L, (rowCount + 7L) / 8);
    origins.setValueCount(rowCount);
    return new Parsed(batch(), rejections, skipped, suspectQuotes, notices, failure);
  }

  private Batch batch() {
    return new Batch(rowCount, vectors, origins, rawTexts);
  }

  private void allocate(List<Chunk> chunks) {
    // One to spare, which a text vector needs to mark where its last row ends.
    int capacity = 1;
    long bytes = 0;
    for (Chunk chunk : chunks) {
      capacity += chunk.records;
      bytes += chunk.to - chunk.from;
    }
    for (int column = 0; column < columnWriters.length; column++) {
      if (table.kept().get(column)) {
        ColumnPlan plan = table.plans().get(column);
        FieldVector vector = plan.newVector(context.allocator(), capacity, bytes);
        vectors.add(vector);
        ColumnWriter writer = plan.writer(vector);
        columnWriters[column] = writer;
        writers.add(writer);
      }
    }
    origins.allocateNew(capacity);
    if (rawTexts != null) {
      rawTexts.allocateNew(bytes + ColumnWriter.TEXT_SLACK, capacity);
      rawWriter =
          rules
              .profile("raw", DataType.VARCHAR, true)
              .decide(Evidence.EVERYTHING, new Origins(List.of(), "line"))
              .writer(rawTexts);
    }
  }

  /** Adds the rows of one chunk. */
  private final class ChunkParser {
    private final TextLayout layout;
    private final int[] columns;
    private final RowCursor rows;
    private final RecordCursor record;
    private final RowBlock block;

    /** A bit for each row of the block that is set aside. */
    private long refused;

    // The first row of the block that ends the reading, and why. Later rows no longer matter.
    private int stopRow;
    private @Nullable RuntimeException stop;

    ChunkParser(Chunk chunk) {
      layout = chunk.layout;
      columns = table.columns().of(layout);
      rows = new RowCursor(layout, chunk, table.options(), context.keepsRawText(), rejections::add);
      record = rows.record;
      block = new RowBlock(rows, layout.width(), chunk.records);
    }

    void parse() {
      int firstRejection = rejections.size();
      try {
        boolean more = true;
        while (more) {
          more = block.fill();
          addBlock();
        }
      } finally {
        // They were found a column at a time.
        if (rejections.size() > firstRejection) {
          rejections
              .subList(firstRejection, rejections.size())
              .sort(Comparator.comparingLong(rejection -> rejection.place().number()));
        }
      }
      if (block.failure != null) {
        throw block.failure;
      }
      if (block.lacksPad) {
        throw unforeseen(rows.place());
      }
      skipped.merge("blank line", rows.blankLines, Long::sum);
      skipped.merge("empty row", rows.separatorRows, Long::sum);
      skipped.merge("comment", rows.comments, Long::sum);
      skipped.merge("repeated header", rows.repeatedHeaders, Long::sum);
      if (rows.suspectQuote != null) {
        suspectQuotes.add(rows.suspectQuote);
      }
      rows.lastRowNotice().ifPresent(notices::add);
    }

    private void addBlock() {
      refused = 0;
      stopRow = block.count;
      // A refused row's other values are written too, since they bear on their columns' types.
      for (int field = 0; field < columns.length; field++) {
        ColumnWriter writer = columnWriters[columns[field]];
        if (writer != null) {
          convert(field, writer);
        } else if (!table.unused().get(columns[field])) {
          requireEmpty(field);
        }
      }
      if (stop != null) {
        throw stop;
      }
      if (refused != 0) {
        removeRefused();
      }
      addOrigins();
    }

    private void convert(int field, ColumnWriter writer) {
      for (int row = 0; row < stopRow; row++) {
        int slice = row * block.width + field;
        row +=
            writer.writePlain(
                rowCount + row, stopRow - row, record.bytes, block.slices, slice, block.width);
        if (row < stopRow) {
          convertValue(row, field, writer);
        }
      }
    }

    private void convertValue(int row, int field, ColumnWriter writer) {
      long slice = block.slices[row * block.width + field];
      record.select(slice);
      if (!Slices.isQuoted(slice) && rules.isNull(record.value, record.valueFrom, record.valueTo)) {
        writer.writeNull(rowCount + row);
        return;
      }
      Outcome outcome =
          writer.write(rowCount + row, record.value, record.valueFrom, record.valueTo);
      if (outcome == Outcome.MISLED) {
        stopAt(row, unforeseen(place(row)));
      } else if (outcome == Outcome.REFUSED && (refused >>> row & 1) == 0) {
        refuse(row, table.columns().name(columns[field]), writer.reason());
      }
    }

    private void refuse(int row, String column, String reason) {
      int start = block.starts[row];
      String raw =
          rawTexts == null ? null : new String(record.bytes, start, block.ends[row] - start, UTF_8);
      Rejection rejection = new Rejection(ErrorCode.VALUE_REFUSED, place(row), column, reason, raw);
      if (raw == null) {
        stopAt(row, LoadException.of(rejection));
      } else {
        refused |= 1L << row;
        rejections.add(rejection);
      }
    }

    private void stopAt(int row, RuntimeException why) {
      stopRow = row;
      stop = why;
    }

    /** Guards a column that is left out for having no value. */
    private void requireEmpty(int field) {
      for (int row = 0; row < stopRow; row++) {
        record.select(block.slices[row * block.width + field]);
        if (record.valueFrom < record.valueTo) {
          ColumnProfile profile = rules.profile("");
          profile.observe(record.value, record.valueFrom, record.valueTo, 0);
          if (profile.hasValues()) {
            stopAt(row, unforeseen(place(row)));
          }
        }
      }
    }

    private void removeRefused() {
      int end = rowCount + block.count;
      for (long rest = refused; rest != 0; rest ^= Long.highestOneBit(rest), end--) {
        int row = rowCount + Long.SIZE - 1 - Long.numberOfLeadingZeros(rest);
        for (ColumnWriter writer : writers) {
          writer.remove(row, end);
        }
      }
    }

    private void addOrigins() {
      // A record with a stray quote may have turned out to be several rows.
      while (rowCount + block.count > origins.getValueCapacity()) {
        origins.reAlloc();
      }
      long address = origins.getDataBufferAddress();
      for (int row = 0; row < block.count; row++) {
        if ((refused >>> row & 1) == 0) {
          MemoryUtil.putLong(address + (long) rowCount * Long.BYTES, block.origins[row]);
          if (rawWriter != null) {
            rawWriter.write(rowCount, record.bytes, block.starts[row], block.ends[row]);
          }
          rowCount++;
        }
      }
    }

    private Place place(int row) {
      return Place.line(layout.file().name(), block.lines[row]);
    }
  }

  private RuntimeException unforeseen(Place place) {
    return table.seen() == Evidence.SAMPLE
        ? new SampleMisledException(place)
        : new LoadException(
            ErrorCode.SOURCE_FAILED, place + ": the file changed while it was read; load it again");
  }
}
