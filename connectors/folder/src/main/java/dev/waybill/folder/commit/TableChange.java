package dev.waybill.folder.commit;

import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.io.StoredFile;
import dev.waybill.folder.history.NewNote;
import dev.waybill.folder.table.FolderListing;
import dev.waybill.kit.file.table.StagedFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a commit does in one table's folder.
 *
 * @param before the table as it was planned
 * @param partitionBy the columns that the added files' partitions are values of
 * @param removed those files of {@code before} that go
 */
public record TableChange(
    FolderListing before,
    List<String> partitionBy,
    List<StagedFile> added,
    List<StoredFile> removed,
    @Nullable NewNote note) {
  String folder() {
    return before.folder();
  }

  boolean removesAll() {
    return !removed.isEmpty() && removed.size() == before.files().size();
  }

  String historyFolder() {
    return before.folder() + FolderNames.HISTORY + "/";
  }

  /** Whether it makes the table, which then must not take over the notes of an earlier one. */
  boolean startsHistory() {
    return before.isEmpty();
  }
}
