package dev.waybill.engine.caller;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Place;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.CallerRows;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.RowPass;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The caller's rows as a source, which the engine may plan and read as often as it needs. */
public final class CallerSource implements Source, SourceTable {
  private final String description;
  private final RowPass pass;
  private final Rewind replay;
  private final boolean mayLook;

  /**
   * Opens the rows, and reads none.
   *
   * @param mayStartAgain whether the load may need its rows a second time, whatever their types
   */
  public CallerSource(
      CallerRows rows, boolean isDryRun, boolean mayStartAgain, LoadContext context) {
    description = rows.description();
    pass = rows.open(context);
    // The real load is still to come, and needs the rows.
    mayLook = rows.isRepeatable() || !isDryRun;
    replay = new Rewind(rows, pass, mayStartAgain || pass.dependsOnValues(), context);
  }

  @Override
  public List<SourceTable> tables() {
    return List.of(this);
  }

  @Override
  public SourceName name() {
    return SourceName.of(null, description);
  }

  @Override
  public Scan plan(ReadRequest request) {
    if (pass.dependsOnValues() && mayLook) {
      look(request.evidence());
    }
    List<String> notices = new ArrayList<>(pass.notices());
    if (pass.dependsOnValues() && !mayLook) {
      notices.add(
          "a dry run leaves %s unread, and the values may change the types".formatted(description));
    }
    return new Rows(pass.columns(), notices);
  }

  private void look(ReadRequest.Evidence evidence) {
    replay.rewind();
    for (Batch raw = replay.next(row -> {}); raw != null; raw = replay.next(row -> {})) {
      raw.close();
      if (evidence == ReadRequest.Evidence.SAMPLE) {
        return;
      }
    }
  }

  @Override
  public void close() {
    replay.close();
  }

  private final class Rows implements BatchScan {
    private final List<Column> columns;
    private final List<String> notices;

    Rows(List<Column> columns, List<String> notices) {
      this.columns = columns;
      this.notices = notices;
    }

    @Override
    public List<Column> columns() {
      return columns;
    }

    @Override
    public List<String> notices() {
      return notices;
    }

    @Override
    public Origins origins() {
      return new Origins(List.of(description), "row");
    }

    @Override
    public List<String> fileNames() {
      return List.of();
    }

    @Override
    public List<Split> splits() {
      return List.of(new Split(0, description, 0));
    }

    @Override
    public BatchReader read(Split split, ReadAccount account) {
      replay.rewind();
      return new BatchReader() {
        @Override
        public @Nullable Batch next() {
          Batch raw = replay.next(account::reject);
          if (raw != null && pass.dependsOnValues() && !pass.columns().equals(columns)) {
            raw.close();
            throw new SampleMisledException(Place.somewhereIn(description));
          }
          return raw == null ? null : pass.typed(raw);
        }

        @Override
        public void close() {}
      };
    }
  }

  @Override
  public boolean mayBeEmptyByAccident() {
    return true;
  }
}
