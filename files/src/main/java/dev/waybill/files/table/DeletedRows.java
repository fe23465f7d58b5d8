package dev.waybill.files.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.JavaFunctions;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells a running query which rows are deleted. It holds a bit for each row of the files that are
 * being read, and nothing of the others.
 */
final class DeletedRows implements AutoCloseable {
  private final List<DataFile> files;
  private final TableStore store;
  private final DuckDb connection;
  private final int mostKept;

  /** From the least to the most recently used. */
  private final Map<Integer, BitSet> kept = new LinkedHashMap<>(16, 0.75f, true);

  private @Nullable String function;
  private @Nullable DuckDb reader;

  DeletedRows(List<DataFile> files, TableStore store, DuckDb connection) {
    this.files = files;
    this.store = store;
    this.connection = connection;
    mostKept = connection.context().jobs() + 1;
  }

  /** SQL that is true for a row that is not deleted. */
  String isLive(String file, String position) {
    if (function == null) {
      reader = connection.duplicate();
      function = JavaFunctions.absentFrom(connection, this::of);
    }
    return "%s(%s, %s)".formatted(function, file, position);
  }

  private synchronized BitSet of(int index) {
    BitSet positions = kept.get(index);
    if (positions == null) {
      if (kept.size() == mostKept) {
        kept.remove(kept.keySet().iterator().next());
      }
      positions = read(files.get(index));
      kept.put(index, positions);
    }
    return positions;
  }

  private BitSet read(DataFile file) {
    BitSet positions = new BitSet();
    long rows = Math.min(requireNonNullElse(file.rows(), Long.MAX_VALUE), Integer.MAX_VALUE);
    requireNonNull(file.deletedPositions())
        .read(
            store,
            requireNonNull(reader),
            position -> {
              if (position < 0 || position >= rows) {
                throw new LoadException(
                    ErrorCode.MALFORMED_INPUT,
                    "the table marks row %s of %s as deleted, and only %s can be; rewrite the file with the program that keeps the table"
                        .formatted(
                            position + 1, Texts.printable(file.path()), Texts.count(rows, "row")));
              }
              positions.set((int) position);
            });
    return positions;
  }

  @Override
  public synchronized void close() {
    kept.clear();
    if (reader != null) {
      reader.close();
    }
  }
}
