package dev.waybill.api.source;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import java.io.Serializable;
import java.util.List;

/** A file's first row, taken for its header though nothing in the file tells it from a row. */
public record AssumedHeader(Place place, List<String> cells) implements Serializable {
  /** Refuses the file unless the row has one of the names that its columns are known to have. */
  public void requireOneOf(List<String> names) {
    if (cells.stream().noneMatch(cell -> names.stream().anyMatch(cell::equalsIgnoreCase))) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "%s may be a header or a row, as %s names none of the columns; say which with --header or --no-header, or in a query with header = true or header = false"
              .formatted(place, Texts.quote(String.join(", ", cells))));
    }
  }
}
