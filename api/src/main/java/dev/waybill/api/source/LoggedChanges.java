package dev.waybill.api.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a database's log says of one table, from a stored position up to the source's view.
 *
 * @param position where the next run goes on. It is committed with the rows
 * @param rows null if the log does not tell all that has changed
 * @param whyNot why it does not, to follow the word "as"
 */
public record LoggedChanges(String position, @Nullable Rows rows, String whyNot) {
  /**
   * The changed rows.
   *
   * @param since the stored position from which they were read
   * @param key the columns of the spool's keys
   * @param current those of the rows that the view has, each once and as a plain load reads them
   */
  public record Rows(String since, List<String> key, ChangeSpool spool, SourceTable current) {}

  public static LoggedChanges of(String position, Rows rows) {
    return new LoggedChanges(position, rows, "");
  }

  public static LoggedChanges untold(String position, String whyNot) {
    return new LoggedChanges(position, null, whyNot);
  }
}
