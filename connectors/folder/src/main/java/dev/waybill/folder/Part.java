package dev.waybill.folder;

import dev.waybill.files.disk.FolderNames;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One written file of a table.
 *
 * @param file where it waits, under a name that no reader takes for data
 * @param partition its values of the table's partition columns, as text
 */
public record Part(Path file, List<@Nullable String> partition) {
  /** The folders, such as {@code year=2031}, that it belongs in below the table's own. */
  public List<String> folders(StoredTable table) {
    return IntStream.range(0, partition.size())
        .mapToObj(i -> FolderNames.ofPartition(table.partitionBy().get(i), partition.get(i)))
        .toList();
  }
}
