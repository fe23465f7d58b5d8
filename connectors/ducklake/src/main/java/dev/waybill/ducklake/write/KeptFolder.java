package dev.waybill.ducklake.write;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which {@code --resume} keeps one table's parts, locked for this load. The catalog
 * cannot remove it in its commit, so it names the load that is about to publish it: once the
 * history has that load, the folder is spent.
 */
final class KeptFolder implements AutoCloseable {
  static final String HEADING = "heading";
  private static final String PUBLISHER = "publisher";
  private static final String LOCK = ".lock";

  private final Path folder;
  private final CommitLock lock;

  private KeptFolder(Path folder, CommitLock lock) {
    this.folder = folder;
    this.lock = lock;
  }

  private static String prefix(CatalogAddress address) {
    return ".waybill-kept-" + address.identity() + "-";
  }

  static Path of(Path root, CatalogAddress address, TableName table) {
    return root.resolve(prefix(address) + DigestText.digest(LakeMetadata.key(table).spelling()));
  }

  /** Null if a running load has it. */
  static @Nullable KeptFolder claim(Path folder) throws IOException {
    CommitLock lock = CommitLock.tryToTake(Path.of(folder + LOCK));
    if (lock != null) {
      Permissions.makePrivateIfOwn(folder);
    }
    return lock == null ? null : new KeptFolder(folder, lock);
  }

  /** Removes the folders whose rows a load had published when it died. */
  static void sweep(Path root, CatalogAddress address, Predicate<String> isInHistory) {
    try (DirectoryStream<Path> found = Files.newDirectoryStream(root, prefix(address) + "*")) {
      for (Path path : found) {
        Path folder = Path.of(path.toString().replaceFirst("\\.lock$", ""));
        boolean unfinished =
            Files.exists(folder.resolve(HEADING)) && !Files.exists(folder.resolve(PUBLISHER));
        try (KeptFolder kept = unfinished ? null : claim(folder)) {
          if (kept != null && kept.isSpent(isInHistory)) {
            kept.clear();
          }
        }
      }
    } catch (IOException e) {
      // There are none, or they are left for the next load.
    }
  }

  boolean isSpent(Predicate<String> isInHistory) throws IOException {
    String publisher = read(PUBLISHER);
    return !Files.exists(path(HEADING)) || (publisher != null && isInHistory.test(publisher));
  }

  void publishAs(String loadId) throws IOException {
    write(PUBLISHER, loadId);
  }

  Path path(String name) {
    return folder.resolve(name);
  }

  List<String> names() throws IOException {
    return Files.exists(folder)
        ? Disk.children(folder).stream().map(Disk::name).toList()
        : List.of();
  }

  @Nullable String read(String name) throws IOException {
    return Files.exists(path(name)) ? Files.readString(path(name)) : null;
  }

  /** Stores a text wholly or not at all, and on the disk. */
  void write(String name, String text) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(requireNonNull(folder.getParent()));
      ScratchSpace.createPrivateFolder(folder);
    }
    add(Files.writeString(path("unfinished"), text), name);
    Disk.sync(folder);
  }

  void add(Path file, String name) throws IOException {
    Disk.sync(file);
    Files.move(file, path(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** The heading goes first, as nothing counts without it. */
  void clear() throws IOException {
    Files.deleteIfExists(path(HEADING));
    for (String name : names()) {
      Files.delete(path(name));
    }
    Files.deleteIfExists(folder);
  }

  @Override
  public void close() {
    lock.close();
  }
}
