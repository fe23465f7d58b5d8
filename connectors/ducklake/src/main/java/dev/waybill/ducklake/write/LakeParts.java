package dev.waybill.ducklake.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.KeptParts;
import dev.waybill.api.legacy.KeptStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.TablePlan;
import dev.waybill.ducklake.commit.FilePlacement;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.NewFile;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.files.commit.ResumeNotes;
import dev.waybill.files.disk.Disk;
import dev.waybill.sql.DuckDbSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One table's kept parts in a lake: finished data files, and a receipt for each part's. */
final class LakeParts implements KeptParts, AutoCloseable {
  private static final String RECEIPT = ".json";

  /**
   * What a part has made.
   *
   * @param layout a digest of the column ids and the partitioning that the files follow
   * @param files each with the folders of its partition as its path
   */
  record Made(String layout, List<NewFile> files, String note) {}

  private interface Step<T> {
    T run() throws IOException;
  }

  private final TableName table;
  private final Path location;
  private final KeptFolder folder;
  private final Function<TablePlan, LakeStage> partStages;

  /**
   * @param partStages makes a stage of files, with a pending and a connection of its own
   */
  LakeParts(
      TableName table,
      Path location,
      Predicate<String> isInHistory,
      Function<TablePlan, LakeStage> partStages) {
    this.table = table;
    this.location = location;
    this.partStages = partStages;
    try {
      KeptFolder claimed = KeptFolder.claim(location);
      if (claimed == null) {
        throw new LoadException(
            ErrorCode.TARGET_LOCKED,
            "another load into table %s is running, and holds its kept parts; wait until that ends"
                .formatted(table));
      }
      folder = claimed;
      try {
        if (folder.isSpent(isInHistory)) {
          folder.clear();
        }
      } catch (IOException | RuntimeException e) {
        folder.close();
        throw e;
      }
    } catch (IOException e) {
      throw Disk.failure(location, e);
    }
  }

  /** Removes a folder, unless a running load has it. What fails is left for the next load. */
  static void discard(Path location) {
    try (KeptFolder kept = Files.exists(location) ? KeptFolder.claim(location) : null) {
      if (kept != null) {
        kept.clear();
      }
    } catch (IOException e) {
      // They are in no reader's way.
    }
  }

  private <T> T onDisk(Step<T> step) {
    try {
      return step.run();
    } catch (IOException e) {
      throw Disk.failure(location, e);
    }
  }

  @Override
  public @Nullable String heading() {
    return Files.exists(folder.path(KeptFolder.HEADING)) ? text(KeptFolder.HEADING) : null;
  }

  private String text(String name) {
    return onDisk(() -> requireNonNull(folder.read(name)));
  }

  @Override
  public Set<Integer> finished() {
    return onDisk(folder::names).stream()
        .filter(name -> name.matches("\\d+\\" + RECEIPT))
        .map(name -> Integer.valueOf(name.replace(RECEIPT, "")))
        .collect(toSet());
  }

  private Made made(int part) {
    return ResumeNotes.read(text(part + RECEIPT), Made.class, table);
  }

  @Override
  public String note(int part) {
    return made(part).note();
  }

  @Override
  public void start(TablePlan plan, String heading) {
    onDisk(
        () -> {
          folder.clear();
          folder.write(KeptFolder.HEADING, heading);
          return true;
        });
  }

  @Override
  public Part open(TablePlan plan, int part) {
    return new OpenPart(partStages.apply(plan), part);
  }

  private static String fileName(int part, int index) {
    return part + "-" + index + ".part";
  }

  @Override
  public KeptStage stage(OldTransaction transaction, TablePlan plan) {
    LakeStage stage = (LakeStage) transaction.stage(plan);
    LakeTable planned = stage.change.table;
    // A merge only reads the kept files, and writes others.
    LakeStage files =
        stage instanceof MergeStage
            ? new LakeStage(
                plan, new LakeTableChange(planned, null), stage.writer.another(), stage.connection)
            : stage;
    for (int part : new TreeSet<>(finished())) {
      Made made = made(part);
      if (!made.layout().equals(LayoutDigest.of(planned))) {
        throw ResumeNotes.cannotResume(
            ErrorCode.COLUMN_MISMATCH, table, "the table's definition has changed");
      }
      for (int i = 0; i < made.files().size(); i++) {
        NewFile file = made.files().get(i);
        Path kept = folder.path(fileName(part, i));
        if (stage instanceof MergeStage) {
          files.writer.staged().add(kept);
        } else {
          stage.change.added.add(onDisk(() -> stage.writer.adopt(kept, file)));
        }
      }
    }
    if (stage instanceof MergeStage) {
      stage.write(
          "SELECT %s FROM %s".formatted(DuckDbSql.identifiers(stage.given), files.sealedRows()),
          false);
    }
    return new Whole(stage);
  }

  /** Called before the commit that publishes the parts. */
  void publishAs(String loadId) {
    onDisk(
        () -> {
          if (heading() != null) {
            folder.publishAs(loadId);
          }
          return true;
        });
  }

  /** Called after it. */
  void published() {
    try {
      folder.clear();
    } catch (IOException e) {
      // The next load finds it spent.
    }
  }

  @Override
  public void close() {
    folder.close();
  }

  private final class OpenPart extends LakeStage implements Part {
    private final int number;

    OpenPart(LakeStage stage, int number) {
      super(stage.plan, stage.change, stage.writer, stage.connection);
      this.number = number;
    }

    @Override
    public void keep(String note) {
      onDisk(
          () -> {
            List<NewFile> files = new ArrayList<>();
            for (NewFile file : change.added) {
              folder.add(writer.staged().get(files.size()), fileName(number, files.size()));
              String path = file.path();
              files.add(
                  file.at(
                      path.substring(change.table.folder().length(), path.lastIndexOf('/') + 1)));
            }
            folder.write(
                number + RECEIPT,
                ResumeNotes.write(new Made(LayoutDigest.of(change.table), files, note)));
            return true;
          });
    }

    @Override
    public void close() {
      try (FilePlacement pending = writer.pending()) {
        connection.close();
      } catch (LoadException e) {
        // It holds nothing that outlives the instance.
      }
    }
  }

  /** The commit adds the files, or what the merge makes of them, as it does any stage's. */
  private record Whole(LakeStage stage) implements KeptStage {
    @Override
    public long seal(List<OldReceipt> receipts) {
      return stage.seal(receipts);
    }

    @Override
    public long rowsRemoved() {
      return stage.rowsRemoved();
    }

    @Override
    public boolean holds(String condition) {
      return stage.holds(condition);
    }

    @Override
    public Scan readBack() {
      return stage.readBack();
    }

    @Override
    public long deliver() {
      return stage.change.added.stream().mapToLong(NewFile::rows).sum();
    }

    @Override
    public MergeCounts merge() {
      return ((MergeStage) stage).merge();
    }
  }
}
