package dev.waybill.engine.output;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.ScratchSpace;
import dev.waybill.engine.Session;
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
final class FileTarget implements StoredFiles {
  private static final String STAGING_PREFIX = ".waybill-staging-";

  /** Tells one state of the file from another. */
  private record Version(@Nullable Object key, FileTime modified, long size) {}

  private final String shown;
  private final Path file;
  private final Encoding encoding;
  private final Mode mode;
  private final Session session;
  private final @Nullable Version found;

  FileTarget(Path path, Encoding encoding, Mode mode, Session session) {
    shown = Texts.printable(path.toString());
    this.encoding = encoding;
    this.mode = mode;
    this.session = session;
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
  public TableName onlyTable() {
    return new TableName(
        null, Disk.name(file).replaceFirst("(?i)(?<=.)\\.\\w+(\\.gz|\\.zst)?$", ""));
  }

  @Override
  public @Nullable Location locate(TableName name) {
    return found == null ? null : Location.of(file.toString());
  }

  @Override
  public boolean replacesColumns() {
    return true;
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    if (found != null && mode != Mode.REPLACE) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s already exists%s; use --mode replace to exchange it, or load into a folder, as in --to exports/, where --mode append adds files"
              .formatted(
                  shown, mode == Mode.APPEND ? ", and a single file takes no more rows" : ""));
    }
    return found == null ? null : new ExistingTable(name, List.of());
  }

  @Override
  public TablePlan plan(TableRequest request) {
    return stored(request).plan(request, encoding, List.of());
  }

  private StoredTable stored(TableRequest request) {
    return StoredTable.of(request, encoding, List.of());
  }

  @Override
  public Transaction begin() {
    return new Exchange();
  }

  @Override
  public void close() {}

  private final class Exchange implements Transaction {
    private final Path folder = Disk.parent(file);
    private final List<Path> made = Disk.missing(folder);
    private final ScratchSpace staging =
        new ScratchSpace(folder, STAGING_PREFIX, session.context().loadId());
    private @Nullable PartsStage stage;

    @Override
    public Stage stage(TablePlan plan) {
      try {
        Path part = staging.make().resolve("rows.part");
        stage =
            new PartsStage(session.duckDb(), plan, stored(plan.request()), encoding, part, shown);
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
            CommitLock.take(
                file.resolveSibling(".waybill-lock"), session.context().cancellation())) {
          if (!Objects.equals(found, version())) {
            throw Disk.changedMeanwhile(shown);
          }
          if (found != null) {
            Disk.copyPermissions(file, part);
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
