package dev.waybill.folder.commit;

import dev.waybill.api.LoadContext;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.LocalFileIo;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TaskArea;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * A folder in a load's staging folder, which all machines of a cluster share. The files of late
 * attempts stay there, and go with it.
 */
record StagingArea(String folder, LoadContext context) implements TaskArea {
  private static final String FINISHED = "finished-";

  private record InFolder(String folder) implements Access {
    @Override
    public Placement open(FileLayout layout, String attempt, LoadContext context) {
      Path shared = TaskArea.requireShared(folder);
      AtomicInteger names = new AtomicInteger();
      return new Placement() {
        @Override
        public Path newPath() {
          return shared.resolve(attempt + "-" + names.incrementAndGet() + ".part");
        }

        @Override
        public String placeOf(StagedFile file) {
          return shared.resolve(FINISHED + Disk.name(newPath())).toString();
        }

        @Override
        public void move(Path file, String place) {
          try {
            Disk.sync(Files.move(file, Path.of(place)));
          } catch (IOException e) {
            throw Disk.failure(folder, e);
          }
        }
      };
    }
  }

  @Override
  public Access access() {
    return new InFolder(folder);
  }

  @Override
  public FileIo io() {
    return new LocalFileIo(context);
  }

  @Override
  public Map<String, Long> list() {
    try {
      return Disk.children(Path.of(folder)).stream()
          .filter(file -> Disk.name(file).startsWith(FINISHED))
          .collect(Collectors.toMap(Path::toString, file -> file.toFile().length()));
    } catch (IOException e) {
      throw Disk.failure(folder, e);
    }
  }

  @Override
  public void delete(List<String> places) {
    places.forEach(io()::delete);
  }
}
