package dev.waybill.kit.file.table;

import dev.waybill.files.write.ColumnStats;
import dev.waybill.files.write.WrittenFile;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data file that no commit lists yet. A receipt is a list of these.
 *
 * @param path where it is now: an absolute path, or a store's URL without settings
 * @param isPlaced whether a {@link Placement} has moved it there. If not, it waits on this machine
 *     where it was written
 * @param stats by field id; empty if the files have no ids
 * @param partition its value of each partition key, as text
 */
public record StagedFile(
    String path,
    boolean isPlaced,
    long rows,
    long bytes,
    long footerBytes,
    Map<Long, ColumnStats> stats,
    List<@Nullable String> partition)
    implements Serializable {

  /** A file that waits where it was written. */
  public static StagedFile of(WrittenFile file) {
    return new StagedFile(
        file.file().toString(),
        false,
        file.rows(),
        file.bytes(),
        file.footerBytes(),
        file.stats(),
        file.partition());
  }

  /** The same for a file that has no footer. */
  public static StagedFile of(Path file, long rows) {
    return new StagedFile(
        file.toString(), false, rows, file.toFile().length(), 0, Map.of(), List.of());
  }

  /** The file on this machine. */
  public Path localPath() {
    return Path.of(path);
  }

  /** The same file, once it was moved to this place. */
  public StagedFile placedAt(String place) {
    return new StagedFile(place, true, rows, bytes, footerBytes, stats, partition);
  }
}
