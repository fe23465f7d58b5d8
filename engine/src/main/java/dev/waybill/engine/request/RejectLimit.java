package dev.waybill.engine.request;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import java.math.BigDecimal;

/**
 * {@code --max-rejects}.
 *
 * @param rows of all tables together
 * @param percent of the rows that are read for one table
 */
public record RejectLimit(long rows, double percent) {
  public static final RejectLimit NONE = new RejectLimit(Long.MAX_VALUE, 100);

  boolean isValid() {
    return rows >= 0 && percent >= 0 && percent <= 100;
  }

  /** The share is known only once a table has been read. */
  public void requireShare(TableReport table) {
    BigDecimal allowed =
        BigDecimal.valueOf(percent).multiply(BigDecimal.valueOf(table.rowsRead())).movePointLeft(2);
    if (allowed.compareTo(BigDecimal.valueOf(table.rowsRejected())) < 0) {
      throw new LoadException(
          ErrorCode.TOO_MANY_REJECTS,
          "%s of the %s read for table %s %s rejected, which is more than %s%%, so nothing was loaded; see the reasons in %s, and mend the rows or raise --max-rejects"
              .formatted(
                  table.rowsRejected(),
                  Texts.count(table.rowsRead(), "row"),
                  table.name(),
                  table.rowsRejected() == 1 ? "was" : "were",
                  BigDecimal.valueOf(percent).stripTrailingZeros().toPlainString(),
                  table.rejectsFile()));
    }
  }
}
