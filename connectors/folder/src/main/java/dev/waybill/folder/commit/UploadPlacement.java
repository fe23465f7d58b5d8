package dev.waybill.folder.commit;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.LoadContext;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.disk.ScratchFiles;
import dev.waybill.files.io.FileIo;
import dev.waybill.folder.table.HiveLayout;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/** Uploads a table's files under their final names, while later ones are written. */
final class UploadPlacement implements Placement {
  private final String folder;
  private final String namePrefix;
  private final HiveLayout layout;
  private final FileIo io;
  private final BiConsumer<Path, String> upload;
  private final LoadContext context;
  private final AtomicInteger files = new AtomicInteger();

  UploadPlacement(
      String folder,
      String namePrefix,
      HiveLayout layout,
      FileIo io,
      BiConsumer<Path, String> upload,
      LoadContext context) {
    this.folder = folder;
    this.namePrefix = namePrefix;
    this.layout = layout;
    this.io = io;
    this.upload = upload;
    this.context = context;
  }

  @Override
  public Path newPath() {
    return ScratchFiles.newPath(context);
  }

  @Override
  public Pace pace() {
    return Pace.UPLOADING;
  }

  @Override
  public String placeOf(StagedFile file) {
    return folder
        + layout.relativePath(file, FolderNames.numbered(namePrefix, files.getAndIncrement()));
  }

  @Override
  public void move(Path file, String place) {
    upload.accept(file, place);
  }

  @Override
  public FileIo io() {
    return io;
  }

  @Override
  public long fileSize() {
    return requireNonNullElse(layout.options().fileSize(), 0L);
  }
}
