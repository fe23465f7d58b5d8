package dev.waybill.folder;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.target.TablePlan;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.sql.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One local file as a target. It is written beside its place, and published by one rename. */
final class FileTarget extends SingleFile {
  private static final String STAGING_PREFIX = ".waybill-staging-";

  /** Tells one state of the file from another. */
  private record Version(@Nullable Object key, FileTime modified, long size) {}

  private final Path file;
  private final LoadContext context;
  private final @Nullable Version found;

  FileTarget(Path path, Encoding encoding, Mode mode, LoadContext context) {
    super(Texts.printable(path.toString()), encoding, mode);
    this.context = context;
    try {
      // A link stays, and the file behind it is replaced.
      file = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
      found = version();
    } catch (IOException e) {
      throw Disk.failure(shown, e);
    }
  }

  private @Nullable Version version() throws IOException {
    if (!Disk.exists(file)) {
      return null;
    }
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new IOException("it is no ordinary file; name another");
    }
    return new Version(attributes.fileKey(), attributes.lastModifiedTime(), attributes.size());
  }

  @Override
  public @Nullable Location locate(TableName name) {
    return found == null ? null : Location.of(file.toString());
  }

  @Override
  public OldTransaction begin() {
    return new Exchange();
  }

  @Override
  String fileName() {
    return Disk.name(file);
  }

  private final class Exchange implements OldTransaction {
    private final Path folder = Disk.parent(file);
    private final List<Path> made = Disk.missing(folder);
    private final ScratchSpace staging = new ScratchSpace(folder, STAGING_PREFIX, context.loadId());
    private @Nullable PartsStage stage;

    @Override
    public OldStage stage(TablePlan plan) {
      try {
        Path part = staging.make().resolve("rows.part");
        stage =
            new PartsStage(DuckDb.of(context), plan, stored(plan.request()), encoding, part, shown);
        stage.replace(() -> OldRows.onDisk(List.of(file), encoding, DuckDb.of(context)));
        return stage;
      } catch (IOException e) {
        throw Disk.failure(shown, e);
      }
    }

    @Override
    public void commit() {
      Path part = requireNonNull(stage).parts().get(0).file();
      try {
        Disk.sync(part);
        try (CommitLock lock =
            CommitLock.take(file.resolveSibling(".waybill-lock"), context.cancellation())) {
          if (!Objects.equals(found, version())) {
            throw Disk.changedMeanwhile(shown);
          }
          if (found != null) {
            Permissions.copy(file, part);
          }
          Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
        }
      } catch (IOException e) {
        throw Disk.failure(shown, e);
      }
      try {
        Disk.sync(folder);
        for (Path each : made) {
          Disk.sync(Disk.parent(each));
        }
      } catch (IOException e) {
        throw new LoadException(
            ErrorCode.COMMIT_UNKNOWN,
            "%s is in place, but the disk did not confirm it (%s); check the file before loading again"
                .formatted(shown, e.getMessage()),
            e);
      }
    }

    @Override
    public void close() {
      if (stage != null) {
        stage.close();
      }
      staging.close();
      Disk.removeEmpty(made);
    }
  }
}
