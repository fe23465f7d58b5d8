package dev.waybill.folder;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.files.commit.CommittedView;
import dev.waybill.files.commit.Journal;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A local folder as a target. */
final class FolderTarget extends FolderTables<TableFolder> {
  private final Path root;
  private final Set<Path> schemaFolders = new HashSet<>();
  private final Set<Path> tableFolders = new HashSet<>();

  FolderTarget(
      Path path,
      FolderLayout layout,
      OutputOptions options,
      Mode mode,
      boolean writable,
      LoadContext context) {
    super(layout, options, mode, context);
    root = path.toAbsolutePath();
    // Now, as the source may be this very folder.
    Journal journal = new Journal(root);
    if (writable && journal.exists()) {
      try (CommitLock lock = journal.lock(context.cancellation())) {
        journal.undo();
      } catch (IOException e) {
        throw Disk.failure(root, e);
      }
    }
  }

  @Override
  TableFolder list(TableName name) {
    Path path = Disk.resolve(root, String.join("/", layout.steps(name)));
    if (layout.run() != null) {
      return new TableFolder(path, List.of(), UnaryOperator.identity());
    }
    Path above = Disk.parent(path);
    try {
      TableFolder folder = committed(path);
      tableFolders.add(path);
      if (name.schema() != null
          && schemaFolders.add(above)
          && (tableFolders.contains(above) || !committed(above).files().isEmpty())) {
        throw bothTableAndSchema(above);
      }
      if (schemaFolders.contains(path) || (folder.files().isEmpty() && holdsTables(path))) {
        throw bothTableAndSchema(path);
      }
      return folder;
    } catch (IOException e) {
      throw Disk.failure(path, e);
    }
  }

  /** A commit that begins during a listing may hide the table for a moment, so it looks twice. */
  private TableFolder committed(Path path) throws IOException {
    Cancellation cancellation = context.cancellation();
    try {
      TableFolder folder = TableFolder.list(path, new CommittedView(cancellation));
      if (!folder.isEmpty()) {
        return folder;
      }
    } catch (NoSuchFileException e) {
      // It was moved while it was listed.
    }
    return TableFolder.list(path, new CommittedView(cancellation));
  }

  private boolean holdsTables(Path folder) throws IOException {
    for (Path child : Files.isDirectory(folder) ? Disk.children(folder) : List.<Path>of()) {
      if (Files.isDirectory(child) && !committed(child).files().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public FolderLoad begin() {
    return new FolderTransaction(root, planned(), encoding, mode, context);
  }

  @Override
  @Nullable StoreUrl store() {
    return null;
  }

  @Override
  boolean remove(String file) {
    Path path = Disk.resolve(Path.of(""), file).normalize();
    Path top = root.normalize();
    if (!path.startsWith(top)) {
      return false;
    }
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw Disk.failure(path, e);
    }
    Disk.removeEmpty(
        Stream.iterate(Disk.parent(path), above -> !above.equals(top), Disk::parent).toList());
    return true;
  }
}
