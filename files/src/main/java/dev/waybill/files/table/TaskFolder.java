package dev.waybill.files.table;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.api.target.Stage;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.FilePaths;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.DuckDbChecks;
import dev.waybill.sql.scan.ScanQuery;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lake's folder, in which a cluster's tasks put data files. None counts before a commit lists it,
 * so they go straight to their places.
 *
 * @param folder a local path or a URL without settings, ending in a slash
 * @param bucket its URL with settings; null if it is local
 * @param staging where files are written before they move to a local folder
 * @param mark what the name of each file starts with, and that of no other
 */
public record TaskFolder(
    String folder, @Nullable StoreUrl bucket, @Nullable String staging, String mark)
    implements Serializable {
  private static final int DELETES_AT_ONCE = 8;

  /** A folder in a store. */
  public static TaskFolder in(ObjectStore bucket, String folder, String mark) {
    return new TaskFolder(folder, bucket.portableUrl().withKey(""), null, mark);
  }

  /** A folder that all machines share, as they do the one for {@code staging} on the same disk. */
  public static TaskFolder onDisk(String folder, Path staging, String mark) {
    return new TaskFolder(
        FilePaths.asFolder(FilePaths.absolute(folder).toString()), null, staging.toString(), mark);
  }

  /** In a task: an unused name in an existing folder, for the files of an attempt. */
  public Path newName(LoadContext context) {
    Path parent = staging == null ? context.scratch().get() : SharedStage.requireShared(staging);
    return parent.resolve(UUID.randomUUID() + ".part");
  }

  /** A name that no other file has. */
  public String newFileName() {
    return mark + UUID.randomUUID() + ".parquet";
  }

  /** In a task: moves a written file to a path in this folder, for good. */
  public void put(Path file, String path, LoadContext context) {
    if (bucket != null) {
      ObjectStore.shared(context, bucket).upload(file, FilePaths.url(path).key());
      return;
    }
    try {
      Path place = Path.of(path);
      Path parent = requireNonNull(place.getParent());
      List<Path> made = Disk.missing(parent);
      Permissions.copyFromNeighbour(place, file);
      Files.createDirectories(parent);
      Disk.sync(Files.move(file, place));
      Disk.sync(parent);
      for (Path each : made) {
        Disk.sync(requireNonNull(each.getParent()));
      }
    } catch (IOException e) {
      throw Disk.failure(path, e);
    }
  }

  /**
   * Sees that the files with these paths and sizes are there, and removes those of other attempts.
   */
  public void keepOnly(Map<String, Long> listed, LoadContext context) {
    Map<String, Long> stored = list(context);
    listed.forEach(
        (path, bytes) -> {
          if (!bytes.equals(stored.remove(spelled(path)))) {
            throw SharedStage.lost(path);
          }
        });
    Threads.forEach(
        "delete", List.copyOf(stored.keySet()), DELETES_AT_ONCE, file -> delete(file, context));
  }

  /** Removes the files of all attempts. */
  public void discard(LoadContext context) {
    keepOnly(Map.of(), context);
  }

  private String spelled(String path) {
    return bucket == null ? Path.of(path).toString() : FilePaths.url(path).key();
  }

  private Map<String, Long> list(LoadContext context) {
    if (bucket != null) {
      return ObjectStore.shared(context, bucket)
          .uncancellable()
          .list(spelled(folder))
          .filter(file -> file.key().startsWith(mark, file.key().lastIndexOf('/') + 1))
          .collect(Collectors.toMap(StoredObject::key, StoredObject::size));
    }
    Map<String, Long> found = new HashMap<>();
    addFiles(new File(folder), found);
    return found;
  }

  private void addFiles(File directory, Map<String, Long> found) {
    for (File child : Objects.requireNonNullElse(directory.listFiles(), new File[0])) {
      if (child.getName().startsWith(mark)) {
        found.put(child.getPath(), child.length());
      } else if (child.isDirectory() && !Files.isSymbolicLink(child.toPath())) {
        addFiles(child, found);
      }
    }
  }

  private void delete(String file, LoadContext context) {
    if (bucket != null) {
      ObjectStore.shared(context, bucket).delete(file);
      return;
    }
    try {
      Files.deleteIfExists(Path.of(file));
    } catch (IOException e) {
      throw Disk.failure(file, e);
    }
  }

  /**
   * Evaluates a condition as {@link Stage#holds} does, over the files with these paths and sizes.
   */
  public boolean holds(
      String condition, List<TableField> fields, Map<String, Long> files, LoadContext context) {
    List<DataFile> all =
        files.entrySet().stream()
            .map(file -> new DataFile(file.getKey(), file.getValue(), null, Map.of(), null, null))
            .toList();
    try (Closer closer = new Closer()) {
      TableStore store =
          new TableStore(
              new FileIo.Portable(Stream.ofNullable(bucket).toList()).open(context), context);
      DuckDb connection = closer.add(DuckDb.of(context).duplicate());
      Scan scan =
          new ParquetTable(fields, all, null, null, List.of())
              .scan(ReadRequest.DEFAULT, store, closer.add(connection.duplicate()));
      String rows =
          "(SELECT %s FROM (%s))"
              .formatted(
                  DuckDbSql.identifiers(fields.stream().map(TableField::name).toList()),
                  ScanQuery.openStrictly(scan, connection, closer));
      return DuckDbChecks.holds(connection, rows, condition);
    }
  }
}
