package dev.waybill.kit.file.table;

import dev.waybill.files.io.FileIo;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's new files are written, and where they go before the commit. By default they wait
 * where they were written, and the commit moves them.
 */
public interface Placement {
  /** How rows reach the files. */
  enum Pace {
    /** DuckDB writes them all by one statement. */
    ONE_QUERY,
    /** The same, but the rows come as batches, with a call of {@link #measure} before each. */
    MEASURED,
    /**
     * The rows come as batches. Files are uploaded and deleted while later ones are written, within
     * the load's scratch budget. The kit writes them in scratch space.
     */
    UPLOADING
  }

  /**
   * An unused name in an existing folder, for a file or a folder of files. The connector removes
   * what is left there. Thread-safe.
   */
  Path newPath();

  /** Any but the first needs a layout without {@link FileLayout#rules}, and does not merge. */
  default Pace pace() {
    return Pace.ONE_QUERY;
  }

  /**
   * Names the path or URL to which a finished file goes at once. It is asked for one file at a
   * time, in their order.
   *
   * @return null if the file waits for the commit
   */
  default @Nullable String placeOf(StagedFile file) {
    return null;
  }

  /** Moves or uploads a file to the place that was named for it. Thread-safe. */
  default void move(Path file, String place) {
    throw new IllegalStateException("no place was named for " + file);
  }

  /** Reads files back. Asked only if their places are in a store. */
  default FileIo io() {
    throw new IllegalStateException("no file was placed in a store");
  }

  /** For {@link Pace#UPLOADING}: the size that the user wants of each file, or 0. */
  default long fileSize() {
    return 0;
  }

  /** Refuses the load if the files now exceed the scratch budget. Also called after each check. */
  default void measure() {}
}
