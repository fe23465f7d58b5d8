package dev.waybill.folder;

import dev.waybill.api.LoadContext;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.target.TablePlan;
import dev.waybill.files.disk.Disk;
import dev.waybill.sql.DuckDb;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tasks write into a load's staging folder, which all machines share. The files of other attempts
 * stay there, and go with it.
 */
final class SharedFolderStage implements SharedStage {
  private record Written(String path, long bytes, List<@Nullable String> partition, boolean empty)
      implements Serializable {}

  private final PartsStage stage;
  private final Opener opener;
  private final List<Written> adopted = new ArrayList<>();

  SharedFolderStage(PartsStage stage, ParquetEncoding encoding, Path staging, String destination) {
    this.stage = stage;
    opener = new InFolder(staging.toString(), stage.table(), encoding, destination);
  }

  @Override
  public Opener opener() {
    return opener;
  }

  @Override
  public void adopt(List<? extends Serializable> files) {
    files.forEach(file -> adopted.add((Written) file));
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    List<Written> kept = adopted.stream().filter(file -> !file.empty()).toList();
    List<Part> parts = new ArrayList<>();
    for (Written file : kept.isEmpty() ? adopted.subList(0, 1) : kept) {
      if (new File(file.path()).length() != file.bytes()) {
        throw SharedStage.lost(file.path());
      }
      parts.add(new Part(Path.of(file.path()), file.partition()));
    }
    return stage.sealWith(parts);
  }

  @Override
  public long rowsRemoved() {
    return stage.rowsRemoved();
  }

  @Override
  public boolean holds(String condition) {
    return stage.holds(condition);
  }

  private record InFolder(
      String folder, StoredTable table, ParquetEncoding encoding, String destination)
      implements Opener {
    @Override
    public Attempt open(TablePlan plan, String name, LoadContext context) {
      Path path = SharedStage.requireShared(folder).resolve("task-" + name + ".part");
      PartsStage.fitThreads(DuckDb.of(context), List.of(table));
      PartsStage own = new PartsStage(DuckDb.of(context), plan, table, encoding, path, destination);
      return new Attempt() {
        private boolean handedOver;

        @Override
        public OldStage stage() {
          return own;
        }

        @Override
        public List<Written> handOver() {
          List<Written> files = new ArrayList<>();
          try {
            for (Part part : own.parts()) {
              Disk.sync(part.file());
              files.add(
                  new Written(
                      part.file().toString(),
                      Files.size(part.file()),
                      part.partition(),
                      own.rows() == 0));
            }
          } catch (IOException e) {
            throw Disk.failure(destination, e);
          }
          handedOver = true;
          return files;
        }

        @Override
        public void close() {
          own.close();
          if (!handedOver) {
            ScratchSpace.deleteQuietly(path);
          }
        }
      };
    }
  }
}
