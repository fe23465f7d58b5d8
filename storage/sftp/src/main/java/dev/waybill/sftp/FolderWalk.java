package dev.waybill.sftp;

import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.net.Call;
import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import dev.waybill.api.storage.StoredObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.client.SftpClient.DirEntry;
import org.apache.sshd.sftp.client.SftpClient.Handle;
import org.apache.sshd.sftp.common.SftpException;

/** One listing of the files whose keys start with a prefix. Links are followed. */
final class FolderWalk {
  /** Each folder takes three round trips. */
  private static final int FOLDERS_AT_ONCE = 16;

  /**
   * @param key with its slash
   * @param links the real paths of the folders whose links led here
   */
  private record Folder(String key, Set<String> links) {}

  private final SftpChannel channel;
  private final Set<StoredObject> files =
      new ConcurrentSkipListSet<>(Comparator.comparing(StoredObject::key));

  FolderWalk(SftpChannel channel) {
    this.channel = channel;
  }

  StoreClient.Page list(String prefix, boolean deep) throws IOException {
    String top = RemoteFiles.folder(prefix);
    List<Folder> level = visit(new Folder(top, Set.of()), prefix.substring(top.length()));
    while (deep && !level.isEmpty()) {
      Call.noteProgress();
      try {
        level =
            Threads.map("list", level, FOLDERS_AT_ONCE, this::enter).stream()
                .flatMap(List::stream)
                .toList();
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    }
    return new StoreClient.Page(
        List.copyOf(files), level.stream().map(Folder::key).sorted().toList(), null);
  }

  private List<Folder> enter(Folder folder) {
    try {
      return visit(folder, "");
    } catch (SftpException e) {
      // No load reads a hidden folder that it only came across, so that need not be readable.
      if (SftpErrors.kind(e) == Kind.DENIED
          && folder.key().matches("(?s)(.*/)?(\\.[^/]*|lost\\+found)/")) {
        return List.of();
      }
      StoreException failure = SftpErrors.describe(e);
      throw new UncheckedIOException(
          new StoreException(failure.kind(), failure.getMessage() + " for " + folder.key()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Notes the files whose names start so, and returns such folders. */
  private List<Folder> visit(Folder folder, String start) throws IOException {
    Handle handle;
    try {
      handle = channel.openDir(RemoteFiles.path(folder.key()));
    } catch (SftpException e) {
      if (SftpErrors.isMissing(e)) {
        return List.of();
      }
      throw e;
    }
    List<Folder> folders = new ArrayList<>();
    try {
      for (List<DirEntry> entries = channel.readDir(handle);
          entries != null;
          entries = channel.readDir(handle)) {
        Call.noteProgress();
        for (DirEntry entry : entries) {
          String name = entry.getFilename();
          if (name.startsWith(start)
              && !name.matches("(?s)\\.{0,2}|.*/.*")
              && !RemoteFiles.isPart(name)) {
            add(folder, folder.key() + name, entry.getAttributes(), folders);
          }
        }
      }
    } finally {
      channel.abandon(handle, List.of());
    }
    return folders;
  }

  private void add(Folder parent, String key, Attributes listed, List<Folder> folders)
      throws IOException {
    Attributes found = listed.isSymbolicLink() ? channel.find(RemoteFiles.path(key)) : listed;
    if (found == null) {
      return;
    }
    if (RemoteFiles.isFile(found)) {
      files.add(RemoteFiles.object(key, found));
    } else if (found.isDirectory() && !listed.isSymbolicLink()) {
      folders.add(new Folder(key + "/", parent.links()));
    } else if (found.isDirectory()) {
      String target = realFolder(key);
      Set<String> links = new HashSet<>(parent.links());
      links.add(realFolder(parent.key()));
      // A link to a folder on the way here would repeat that folder's files without end.
      if (links.stream().noneMatch(passed -> passed.startsWith(target))) {
        folders.add(new Folder(key + "/", links));
      }
    }
  }

  private String realFolder(String key) throws IOException {
    return channel.canonicalPath(RemoteFiles.path(key)).replaceFirst("/?$", "/");
  }
}
