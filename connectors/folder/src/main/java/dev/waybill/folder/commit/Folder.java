package dev.waybill.folder.commit;

import dev.waybill.api.Location;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.files.io.FileIo;
import dev.waybill.folder.table.FolderView;
import dev.waybill.kit.file.resume.KeptFolders;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A target's folder, on a disk or in a store. The two differ in how a load commits to them. */
public interface Folder extends FolderView {
  /** An absolute path or a URL without settings, ending in a slash. */
  String root();

  /** With its settings; null if the folder is on this machine. */
  @Nullable StoreUrl store();

  /** Reads its files by their names. */
  FileIo io();

  /** One of its folders as a source. */
  Location locate(String folder);

  /** Completes or undoes the commits of dead loads. */
  void recover();

  /** Starts a load into the tables with these folders. */
  FolderWrite begin(List<String> tables);

  /** Where the finished splits of {@code --resume} wait. */
  KeptFolders keptFolders();

  /** Removes a committed file. False if it is not in this folder. */
  boolean remove(String file);

  /** Removes the empty folders that kept splits have left. */
  default void tidy() {}
}
