package dev.waybill.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.source.Split;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.type.Column;
import dev.waybill.postgresql.decode.BatchDecoder;
import dev.waybill.postgresql.decode.CopyRows;
import dev.waybill.postgresql.decode.UnfitValue;
import dev.waybill.postgresql.decode.WireColumn;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A scan that reads each split by one binary COPY. */
record CopyScan(
    RowSet rows,
    List<WireColumn> wireColumns,
    @Override List<String> primaryKey,
    @Override List<String> notices,
    @Override List<Split> splits,
    Opener opener,
    IntFunction<TaskSplits> divider,
    Evidence evidence,
    LoadContext context)
    implements BatchScan {
  /** Starts on the rows of a split. */
  interface Opener {
    QueryRunner.RowStream open(Split split, Consumer<String> notices);
  }

  @Override
  public List<Column> columns() {
    return wireColumns.stream().map(WireColumn::column).toList();
  }

  @Override
  public List<String> decisions() {
    return rows.decisions();
  }

  @Override
  public boolean isFiltered() {
    return true;
  }

  @Override
  public @Nullable String comment() {
    return rows.table() == null ? null : rows.table().comment();
  }

  @Override
  public TaskSplits splitForTasks(int readers) {
    return divider.apply(readers);
  }

  @Override
  public int maxReaders() {
    return splits.size();
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    return new Reader(split, account);
  }

  private static String jsonString(String text) {
    return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  private final class Reader implements BatchReader {
    private static final int LONGEST_KEY_PART = 200;

    private final ReadAccount account;
    private final BatchDecoder decoder = new BatchDecoder(wireColumns, context.allocator());
    private final QueryRunner.RowStream stream;
    private long weightLeft;
    private boolean ended;

    Reader(Split split, ReadAccount account) {
      this.account = account;
      this.stream = opener.open(split, account::notice);
      this.weightLeft = split.weight();
    }

    @Override
    public @Nullable Batch next() {
      if (ended) {
        return null;
      }
      int full = context.batchBytes(wireColumns.size());
      while (!ended && decoder.bytes() < full) {
        CopyRows some = stream.next();
        if (some == null) {
          ended = true;
          // Another reader may be waiting for the connection.
          stream.close();
        } else {
          decoder.add(some, this::refuse);
        }
      }
      long progress = ended ? weightLeft : Math.min(weightLeft, decoder.bytes());
      weightLeft -= progress;
      account.advance(progress);
      return decoder.take();
    }

    private void refuse(CopyRows some, int row, Column column, UnfitValue value) {
      if (value.isUnforeseen() && evidence == Evidence.SAMPLE) {
        throw new SampleMisledException(place(some, row));
      }
      account.reject(
          new Rejection(
              ErrorCode.VALUE_REFUSED,
              place(some, row),
              column.name(),
              requireNonNull(value.getMessage()),
              context.keepsRawText() ? json(some, row) : null));
    }

    private Place place(CopyRows some, int row) {
      List<String> names = columns().stream().map(Column::name).toList();
      String key =
          primaryKey.stream()
              .map(name -> name + " = " + keyPart(some, row, names.indexOf(name)))
              .collect(joining(", "));
      return Place.somewhereIn(
          Texts.printable(rows.description() + (key.isEmpty() ? "" : " at " + key)));
    }

    private String keyPart(CopyRows some, int row, int column) {
      return Texts.shorten(
          decoder.spell(some, row, column, value -> String.valueOf(value.text(0)), text -> text),
          LONGEST_KEY_PART);
    }

    private String json(CopyRows some, int row) {
      return IntStream.range(0, wireColumns.size())
          .mapToObj(
              i ->
                  jsonString(wireColumns.get(i).column().name())
                      + ":"
                      + decoder.spell(some, row, i, value -> value.json(0), CopyScan::jsonString))
          .collect(joining(",", "{", "}"));
    }

    @Override
    public void close() {
      decoder.close();
      stream.close();
    }
  }
}
