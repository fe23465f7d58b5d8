package dev.waybill.folder.commit;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.ObjectFile;
import dev.waybill.files.io.ObjectFileIo;
import dev.waybill.files.io.StoredFile;
import dev.waybill.folder.table.FolderListing;
import dev.waybill.kit.file.resume.KeptFolders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A folder in an object store. A {@link JournalWrite} commits to it. */
public final class StoreFolder implements Folder {
  private final ObjectStore store;
  private final FileIo io;
  private final StoreJournal journal;
  private final LoadContext context;

  public StoreFolder(ObjectStore store, LoadContext context) {
    this.store = store;
    this.context = context;
    io = new ObjectFileIo(store, context);
    journal = new StoreJournal(store, store.url().folderPrefix(), context);
  }

  static String key(String path) {
    return FilePaths.url(path).key();
  }

  @Override
  public String root() {
    return FilePaths.asFolder(store.url().withKey(store.url().folderPrefix()).canonical());
  }

  @Override
  public StoreUrl store() {
    return store.url();
  }

  @Override
  public Location locate(String folder) {
    return store.url().withKey(key(folder)).location();
  }

  @Override
  public void recover() {
    journal.recover();
  }

  @Override
  public FolderListing list(String folder) {
    List<StoredFile> files = new ArrayList<>();
    List<StoredFile> notes = new ArrayList<>();
    boolean hasOtherFolders = false;
    for (StoredFile file : committed(folder)) {
      List<String> steps = List.of(file.name().substring(folder.length()).split("/", -1));
      List<String> folders = steps.subList(0, steps.size() - 1);
      if (folders.equals(List.of(FolderNames.HISTORY))) {
        notes.add(file);
      } else if (!folders.stream().allMatch(FolderNames::isPartition)) {
        hasOtherFolders = true;
      } else if (FolderNames.isData(steps.get(steps.size() - 1))) {
        files.add(file);
      }
    }
    return new FolderListing(folder, files, () -> notes, hasOtherFolders);
  }

  @Override
  public List<StoredFile> notes(String folder) {
    return committed(folder + FolderNames.HISTORY + "/");
  }

  private List<StoredFile> committed(String folder) {
    return journal.committed(store.list(key(folder)).toList()).stream()
        .<StoredFile>map(object -> new ObjectFile(store, object, context))
        .toList();
  }

  @Override
  public List<String> children(String folder) {
    FileIo.Children children = io.children(folder);
    return Stream.concat(
            children.files().stream().map(StoredFile::name), children.folders().stream())
        .map(path -> path.substring(folder.length()))
        .toList();
  }

  @Override
  public FolderWrite begin(List<String> tables) {
    return new JournalWrite(store, journal, tables, context);
  }

  /** They wait in {@code --temp-dir}: in the store, other programs would read them. */
  @Override
  public KeptFolders keptFolders() {
    Map<String, String> settings = store.url().settings();
    String identity =
        System.getProperty("user.name")
            + " "
            + root()
            + " "
            + settings.get("endpoint")
            + " "
            + settings.get("account");
    return new KeptFolders(
        Disk.parent(context.scratch().get()),
        ".waybill-kept-" + DigestText.digest(identity) + "-",
        FolderNames::of);
  }

  @Override
  public boolean remove(String file) {
    if (file.startsWith(root())) {
      io.delete(file);
    }
    return file.startsWith(root());
  }

  @Override
  public FileIo io() {
    return io;
  }
}
