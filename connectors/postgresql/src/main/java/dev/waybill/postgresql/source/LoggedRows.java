package dev.waybill.postgresql.source;

import dev.waybill.api.source.ChangeSpool;
import dev.waybill.api.source.Split;
import dev.waybill.postgresql.decode.CopyRows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that a log has shown to have changed. They come from the log where that has
 * them as a plain load would, and are otherwise looked up by their keys.
 *
 * @param lookup gives the condition for the rows with some keys
 */
public record LoggedRows(ChangeSpool spool, Function<List<List<String>>, String> lookup) {
  /**
   * A split's rows.
   *
   * @param asLogged whether the server's own binary form is the one that is wanted
   * @param query starts on the rows that meet a condition
   */
  QueryRunner.RowStream open(
      Split split, boolean asLogged, Function<String, QueryRunner.RowStream> query) {
    List<ChangeSpool.Change> whole = new ArrayList<>();
    List<List<String>> keys = new ArrayList<>();
    for (ChangeSpool.Change change : spool.latest(split)) {
      if (change.kind() == ChangeSpool.Kind.ROW && asLogged) {
        whole.add(change);
      } else if (change.kind() != ChangeSpool.Kind.GONE) {
        keys.add(change.key());
      }
    }
    Iterator<ChangeSpool.Change> unread = whole.iterator();
    CopyRows rows = new CopyRows();
    return new QueryRunner.RowStream() {
      private QueryRunner.@Nullable RowStream found;

      @Override
      public @Nullable CopyRows next() {
        rows.clear();
        while (unread.hasNext() && !rows.isFull()) {
          ByteBuffer row = unread.next().row();
          int start = rows.add(row.remaining());
          row.get(rows.bytes(), start, row.remaining());
        }
        if (rows.count() > 0) {
          return rows;
        }
        if (found == null && !keys.isEmpty()) {
          found = query.apply(lookup.apply(keys));
        }
        return found == null ? null : found.next();
      }

      @Override
      public void close() {
        if (found != null) {
          found.close();
        }
      }
    };
  }
}
