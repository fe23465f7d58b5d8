package dev.waybill.api.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;

/**
 * What later loads into a table need to know of earlier ones, such as a cursor.
 *
 * @param version 1 for a table's first state, and one more than the stored one for each change
 */
public record TableState(TableName table, long version, String text) {
  /** The refusal for when another load has stored this version. */
  public LoadException conflict() {
    return new LoadException(
        ErrorCode.CONFLICT,
        "another load into table %s committed first, so this one loaded nothing; run it again"
            .formatted(table));
  }
}
