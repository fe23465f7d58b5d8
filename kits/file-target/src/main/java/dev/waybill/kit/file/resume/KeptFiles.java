package dev.waybill.kit.file.resume;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.target.KeptSplits;
import dev.waybill.api.target.TablePlan;
import dev.waybill.files.commit.ResumeNotes;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.write.ColumnStats;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.StagedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table's kept splits: their finished data files, and a receipt for each split. */
public final class KeptFiles implements KeptSplits {
  private static final String RECEIPT = ".json";

  /**
   * A stored receipt. The components' names are its keys.
   *
   * @param layout the {@link FileLayout#digest} that the files follow
   */
  record StoredReceipt(String layout, List<StoredFile> files, String note) {}

  /** A file of a receipt. The first release stored two more keys, which follow from the others. */
  @JsonIgnoreProperties({"path", "mapping"})
  record StoredFile(
      long rows,
      long bytes,
      long footerBytes,
      Map<Long, ColumnStats> stats,
      List<@Nullable String> partition) {

    static StoredFile of(StagedFile file) {
      return new StoredFile(
          file.rows(), file.bytes(), file.footerBytes(), file.stats(), file.partition());
    }

    StagedFile at(Path path) {
      return new StagedFile(path.toString(), false, rows, bytes, footerBytes, stats, partition);
    }
  }

  private final TableName table;
  private final KeptFolder folder;

  private KeptFiles(TableName table, KeptFolder folder) {
    this.table = table;
    this.folder = folder;
  }

  static KeptFiles claim(TableName table, Path location, Predicate<String> isInHistory) {
    KeptFolder folder = KeptFolder.claim(location);
    if (folder == null) {
      throw new LoadException(
          ErrorCode.TARGET_LOCKED,
          "another load into table %s is running, and holds its kept parts; wait until that ends"
              .formatted(table));
    }
    try {
      folder.clearIfSpent(isInHistory);
    } catch (RuntimeException e) {
      folder.close();
      throw e;
    }
    return new KeptFiles(table, folder);
  }

  @Override
  public @Nullable String heading() {
    return folder.read(KeptFolder.HEADING);
  }

  @Override
  public Set<Integer> finished() {
    return folder.names().stream()
        .filter(name -> name.matches("\\d+\\" + RECEIPT))
        .map(name -> Integer.valueOf(name.replace(RECEIPT, "")))
        .collect(toSet());
  }

  @Override
  public String note(int split) {
    return receipt(split).note();
  }

  private StoredReceipt receipt(int split) {
    return ResumeNotes.read(
        requireNonNull(folder.read(split + RECEIPT)), StoredReceipt.class, table);
  }

  @Override
  public void start(TablePlan plan, String heading) {
    folder.create();
    folder.write(KeptFolder.HEADING, heading);
  }

  /** Where to write a split's files, cleared of what a killed load wrote there. */
  public Path newPath(int split) {
    Path path = unfinished(split);
    ScratchSpace.deleteQuietly(path);
    return path;
  }

  private Path unfinished(int split) {
    return folder.path("unfinished-" + split + ".files");
  }

  private static String fileName(int split, int index) {
    return split + "-" + index + ".part";
  }

  /** Stores the files and then their receipt, without which they do not count. */
  public void keep(int split, String layout, List<StagedFile> files, String note) {
    for (int i = 0; i < files.size(); i++) {
      folder.add(files.get(i).localPath(), fileName(split, i));
    }
    ScratchSpace.deleteQuietly(unfinished(split));
    List<StoredFile> stored = files.stream().map(StoredFile::of).toList();
    folder.write(split + RECEIPT, ResumeNotes.write(new StoredReceipt(layout, stored, note)));
  }

  /** The files of a finished split, which must follow this layout. */
  public List<StagedFile> files(int split, String layout) {
    StoredReceipt receipt = receipt(split);
    if (!receipt.layout().equals(layout)) {
      throw ResumeNotes.cannotResume(
          ErrorCode.COLUMN_MISMATCH, table, "the table's definition has changed");
    }
    return IntStream.range(0, receipt.files().size())
        .mapToObj(i -> receipt.files().get(i).at(folder.path(fileName(split, i))))
        .toList();
  }

  /** Gives a kept file a second name for the commit to move, as the commit may fail. */
  public StagedFile link(StagedFile file, Path link) {
    try {
      try {
        Files.createLink(link, file.localPath());
      } catch (IOException | UnsupportedOperationException e) {
        Files.copy(file.localPath(), link);
      }
    } catch (IOException e) {
      throw Disk.failure(file.localPath(), e);
    }
    return StoredFile.of(file).at(link);
  }

  /** Called before the commit that publishes the splits. */
  void publishAs(String loadId) {
    if (heading() != null) {
      folder.write(KeptFolder.PUBLISHER, loadId);
    }
  }

  /** Called after it. */
  void published() {
    try {
      folder.clear();
    } catch (LoadException e) {
      // The next load finds it spent.
    }
  }

  void close() {
    folder.close();
  }
}
