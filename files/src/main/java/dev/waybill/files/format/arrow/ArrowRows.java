package dev.waybill.files.format.arrow;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.source.CallerRows;
import dev.waybill.api.source.RowPass;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.union.FileGroup;
import dev.waybill.sql.convert.ColumnNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** The rows of the caller's Arrow reader, converted as those of an Arrow file are. */
public final class ArrowRows implements CallerRows, RecordBatches {
  private final ArrowReader reader;

  public ArrowRows(ArrowReader reader) {
    this.reader = reader;
  }

  @Override
  public String description() {
    return "the Arrow reader";
  }

  @Override
  public RowPass open(LoadContext context) {
    List<Rejection> pending = new ArrayList<>();
    ArrowBatches batches =
        new ArrowBatches(
            this,
            description(),
            0,
            0,
            (spelled, notices) ->
                new ColumnNames(Map.of()).columns(description(), spelled, notices),
            context,
            pending::add,
            bytes -> {});
    return new RowPass() {
      @Override
      public List<Column> columns() {
        return FileGroup.settled(batches.columns());
      }

      @Override
      public List<String> notices() {
        return batches.notices();
      }

      @Override
      public @Nullable Batch next(List<Rejection> rejections) {
        Batch batch = batches.next();
        rejections.addAll(pending);
        pending.clear();
        return batch;
      }
    };
  }

  @Override
  public <T> T attempt(Step<T> step) {
    try {
      return step.run(reader);
    } catch (LoadException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "cannot read %s: %s".formatted(description(), Texts.printable(e.toString())),
          e);
    }
  }

  /** The reader is the caller's to close. */
  @Override
  public void close() {}
}
