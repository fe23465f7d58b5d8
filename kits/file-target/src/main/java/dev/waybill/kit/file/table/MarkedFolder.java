package dev.waybill.kit.file.table;

import dev.waybill.api.LoadContext;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.StoredFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TaskArea} for a table whose files count only once a manifest lists them, so that tasks
 * put them straight in their places, at their {@link FileLayout#relativePath}.
 *
 * @param folder an absolute path or a URL without settings, ending in a slash
 * @param mark what the name of each task's file starts with, and that of no other
 * @param staging gives a folder on the same disk, which all machines share and the connector
 *     removes. It is not asked if the files go to a store
 */
public record MarkedFolder(FileIo io, String folder, String mark, Supplier<Path> staging)
    implements TaskArea {

  private record InFolder(
      FileIo.Portable files, String folder, String mark, @Nullable String staging)
      implements Access {
    @Override
    public Placement open(FileLayout layout, String attempt, LoadContext context) {
      FileIo io = files.open(context);
      return new Placement() {
        @Override
        public Path newPath() {
          Path parent = staging == null ? context.scratch().get() : TaskArea.requireShared(staging);
          return parent.resolve(UUID.randomUUID() + ".part");
        }

        @Override
        public String placeOf(StagedFile file) {
          return folder + layout.relativePath(file, mark + UUID.randomUUID() + ".parquet");
        }

        @Override
        public void move(Path file, String place) {
          io.put(file, place);
        }
      };
    }
  }

  @Override
  public Access access() {
    return new InFolder(
        io.portable(List.of(folder)),
        folder,
        mark,
        FilePaths.isRemote(folder) ? null : staging.get().toString());
  }

  @Override
  public Map<String, Long> list() {
    Map<String, Long> sizes = new HashMap<>();
    for (StoredFile file : io.uncancellable().list(folder)) {
      if (FilePaths.lastStep(file.name()).startsWith(mark)) {
        sizes.put(FilePaths.within(folder, file.name()), file.size());
      }
    }
    return sizes;
  }

  @Override
  public void delete(List<String> places) {
    io.deleteAll(places);
  }
}
