package dev.waybill.ducklake.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.files.table.TableStore;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches a lake's files, by their paths as the catalog has them: local, or in an object store. */
public final class LakeStore extends TableStore {
  private static final int TRAILER_BYTES = 8;

  private final LoadContext context;

  public LakeStore(LoadContext context) {
    super(context);
    this.context = context;
  }

  /** One spelling for all paths of a file. */
  public static String real(String path) {
    try {
      return isRemote(path)
          ? path
          : absolute(path).toRealPath().toString().replace(File.separatorChar, '/');
    } catch (IOException e) {
      return path;
    }
  }

  /** Refuses a {@code --data-path} that is not the lake's. */
  public void requireSame(@Nullable String given, String stored, CatalogAddress address) {
    if (given != null && !asFolder(adopt(given)).equals(asFolder(adopt(stored)))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s keeps its files in %s, not in %s; give that as --data-path, or leave the option out"
              .formatted(address, Texts.printable(stored), Texts.printable(adopt(given))));
    }
  }

  /** A version 7 UUID, so that names sort by time. */
  public static String newUuid() {
    UUID random = UUID.randomUUID();
    return new UUID(
            System.currentTimeMillis() << 16 | 0x7000 | (random.getMostSignificantBits() & 0xFFF),
            random.getLeastSignificantBits())
        .toString();
  }

  /** Local files that end as these do. Of an object only the footer is there, in its place. */
  public List<Path> footers(List<String> paths) {
    return inParallel(paths, path -> isRemote(path) ? downloadFooter(path) : file(path).local());
  }

  private <T, R> List<R> inParallel(List<T> items, Function<T, R> task) {
    return Threads.runAll(
        "lake",
        items.size(),
        context.jobs(),
        index -> task.apply(items.get(index)),
        new FirstFailure());
  }

  private Path newCopy() {
    return context.scratch().get().resolve("lake-" + newUuid() + ".parquet");
  }

  private Path downloadFooter(String path) {
    StoredObject object = stat(path);
    Path copy = newCopy();
    try (RandomAccessFile sparse = new RandomAccessFile(copy.toFile(), "rw")) {
      byte[] tail = tail(path, object, TRAILER_BYTES);
      if (new String(tail, UTF_8).endsWith("PAR1") && tail.length == TRAILER_BYTES) {
        tail =
            tail(
                path,
                object,
                TRAILER_BYTES
                    + Integer.toUnsignedLong(
                        ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt()));
      }
      sparse.seek(object.size() - tail.length);
      sparse.write(tail);
      return copy;
    } catch (IOException e) {
      throw Disk.failure(copy, e);
    }
  }

  private byte[] tail(String path, StoredObject object, long bytes) throws IOException {
    long length = Math.min(bytes, object.size());
    try (InputStream stream = bucket(path).read(object, object.size() - length, length)) {
      return stream.readAllBytes();
    }
  }

  @Override
  protected LoadException missing(String path) {
    return new LoadException(
        ErrorCode.SOURCE_NOT_FOUND,
        "the lake's file %s is missing; %s"
            .formatted(
                Texts.printable(path),
                isRemote(path) || Path.of(path).isAbsolute()
                    ? "put it back from a backup, or replace the table"
                    : "its path is relative, so run in the folder where the lake was made"));
  }

  /** Puts staged files in their places, for good. */
  public void publish(Map<Path, String> files) {
    Set<Path> folders = ConcurrentHashMap.newKeySet();
    inParallel(
        List.copyOf(files.entrySet()),
        file -> {
          String path = file.getValue();
          try {
            if (isRemote(path)) {
              bucket(path).upload(file.getKey(), url(path).key());
            } else {
              Path place = absolute(path);
              Path folder = requireNonNull(place.getParent());
              Permissions.copyFromNeighbour(place, file.getKey());
              Files.createDirectories(folder);
              Disk.sync(Files.move(file.getKey(), place));
              // The lowest folder that the staged file shares has the first new name.
              for (Path above = folder; above != null; above = above.getParent()) {
                folders.add(above);
                if (file.getKey().startsWith(above)) {
                  break;
                }
              }
            }
            return path;
          } catch (IOException e) {
            throw Disk.failure(path, e);
          }
        });
    for (Path folder : folders) {
      try {
        Disk.sync(folder);
      } catch (IOException e) {
        throw Disk.failure(folder, e);
      }
    }
  }

  /** The paths of all files in a folder, at any depth. */
  public List<String> filesBelow(String folder) throws IOException {
    if (isRemote(folder)) {
      StoreUrl url = url(folder);
      return bucket(folder)
          .list(url.key())
          .map(file -> url.withKey(file.key()).canonical())
          .toList();
    }
    if (!Files.isDirectory(absolute(folder))) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(absolute(folder))) {
      return paths.map(path -> path.toString().replace(File.separatorChar, '/')).toList();
    }
  }

  public void delete(String path) throws IOException {
    if (isRemote(path)) {
      bucket(path).delete(url(path).key());
    } else {
      Files.deleteIfExists(absolute(path));
    }
  }
}
