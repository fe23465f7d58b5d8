package dev.waybill.folder.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.files.disk.WriteBehind;
import dev.waybill.files.io.LocalFile;
import dev.waybill.files.io.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A local file. The new one is written beside it, and published by one rename. */
public final class LocalFilePlace implements FilePlace {
  private static final String STAGING_PREFIX = ".waybill-staging-";

  private final String shown;
  private final Path file;
  private final LoadContext context;
  private final @Nullable LocalFile found;

  public LocalFilePlace(Path path, LoadContext context) {
    shown = Texts.printable(path.toString());
    this.context = context;
    try {
      // A link stays, and the file behind it is replaced.
      file = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
      found = look();
    } catch (IOException e) {
      throw Disk.failure(shown, e);
    }
  }

  private @Nullable LocalFile look() throws IOException {
    if (!Disk.exists(file)) {
      return null;
    }
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new IOException("it is no ordinary file; name another");
    }
    return new LocalFile(shown, file, attributes);
  }

  /** Tells one state of the file from another. */
  private static String version(@Nullable LocalFile file) {
    return file == null ? "" : file.listed().fileKey() + " " + file.version();
  }

  @Override
  public String shown() {
    return shown;
  }

  @Override
  public String name() {
    return Disk.name(file);
  }

  @Override
  public Location location() {
    return Location.of(file.toString());
  }

  @Override
  public @Nullable StoredFile found() {
    return found;
  }

  @Override
  public String destination() {
    return shown;
  }

  @Override
  public Exchange begin() {
    return new Rename();
  }

  private final class Rename implements Exchange {
    private final Path folder = Disk.parent(file);
    private final List<Path> made = Disk.missing(folder);
    private final ScratchSpace staging = new ScratchSpace(folder, STAGING_PREFIX, context.loadId());
    private final AtomicInteger names = new AtomicInteger();
    private final Map<Path, WriteBehind> syncs = new ConcurrentHashMap<>();

    @Override
    public Path newPath() {
      try {
        Path path = staging.make().resolve(names.incrementAndGet() + ".part");
        syncs.put(path, new WriteBehind(path));
        return path;
      } catch (IOException e) {
        throw Disk.failure(shown, e);
      }
    }

    @Override
    public void commit(Path written) {
      try {
        requireNonNull(syncs.get(written)).finish();
        try (CommitLock lock =
            CommitLock.take(file.resolveSibling(".waybill-lock"), context.cancellation())) {
          if (!version(found).equals(version(look()))) {
            throw Disk.changedMeanwhile(shown);
          }
          if (found != null) {
            Permissions.copy(file, written);
          }
          Files.move(written, file, StandardCopyOption.ATOMIC_MOVE);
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
      syncs.values().forEach(WriteBehind::close);
      staging.close();
      Disk.removeEmpty(made);
    }
  }
}
