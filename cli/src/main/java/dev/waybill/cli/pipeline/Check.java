package dev.waybill.cli.pipeline;

import dev.waybill.Load;
import dev.waybill.Query;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.BitVector;

/** Reads a check's result, which must be empty or one column that is true in each row. */
public final class Check implements Query.Receiver {
  private static final int MOST_COLUMNS_SHOWN = 8;

  private List<Column> columns = List.of();

  private Check() {}

  /** Throws at the first row that fails the check. */
  public static void require(Load query) {
    Query.run(query, new Check());
  }

  @Override
  public void start(List<Column> columns) {
    this.columns = columns;
  }

  @Override
  public void accept(Batch batch) {
    BitVector verdicts =
        columns.size() == 1 && batch.vectors().get(0) instanceof BitVector bits ? bits : null;
    for (int row = 0; row < batch.rowCount(); row++) {
      if (verdicts == null || verdicts.isNull(row) || verdicts.get(row) == 0) {
        throw failure(batch, row, verdicts != null);
      }
    }
  }

  private LoadException failure(Batch batch, int row, boolean isVerdict) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < Math.min(columns.size(), MOST_COLUMNS_SHOWN); i++) {
      String text = ValueText.of(batch.vectors().get(i), columns.get(i).type()).text(row);
      String value = text == null ? "NULL" : isVerdict ? text : Texts.quote(text);
      values.add(isVerdict ? value : Texts.printable(columns.get(i).name()) + " = " + value);
    }
    // The value could be the key of a bad row, so the check does not pass.
    boolean mayMeanTrue = columns.size() == 1 && values.get(0).endsWith("= \"1\"");
    return new LoadException(
        ErrorCode.CHECK_FAILED,
        "the check gives %s%s; it must give true or no rows%s"
            .formatted(
                isVerdict ? "" : "a row with ",
                String.join(", ", values),
                mayMeanTrue ? ", so where true is 1, select the rows that are wrong" : ""));
  }
}
