package dev.waybill.sftp;

import dev.waybill.api.LoadException;
import dev.waybill.api.net.Call;
import dev.waybill.api.storage.Retries;
import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.client.SftpClient.Handle;
import org.apache.sshd.sftp.client.SftpClient.OpenMode;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHFsyncExtension;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHPosixRenameExtension;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;
import org.jspecify.annotations.Nullable;

/** Writes a file under a hidden name, and then renames it, so that it appears whole. */
final class SftpUpload {
  private static final int PERMISSION_BITS = 0777;

  private final SftpStore store;
  private final StoreClient.Upload upload;
  private final Retries retries;
  private final String path;
  private final String part;
  private volatile boolean partMayExist;
  private volatile boolean renameSent;

  SftpUpload(SftpStore store, StoreClient.Upload upload, Retries retries) {
    this.store = store;
    this.upload = upload;
    this.retries = retries;
    path = RemoteFiles.path(upload.key());
    part = RemoteFiles.folder(path) + RemoteFiles.partName(upload.id());
  }

  void run() throws IOException {
    try {
      retries.send(() -> store.call(this::write));
      retries.send(() -> store.call(this::publish));
    } catch (IOException | RuntimeException e) {
      try {
        if (partMayExist) {
          retries.uncancellable().send(() -> store.remove(part));
        }
      } catch (IOException | LoadException alsoFailed) {
        // It stays hidden, and the first failure is the one to tell.
      }
      throw e;
    }
  }

  /** The file that is to be replaced, if there is one. Throws if the upload may not do that. */
  private @Nullable Attributes replaced(SftpChannel channel) throws IOException {
    Attributes old = channel.find(path);
    if (old != null && !RemoteFiles.isFile(old)) {
      throw new StoreException(
          Kind.OTHER, "that is a folder, or else no plain file; choose another name");
    }
    String version = upload.onlyIfVersion();
    if (old == null
        ? version != null
        : upload.onlyIfAbsent() || (version != null && !version.equals(RemoteFiles.version(old)))) {
      throw new StoreException(Kind.CONDITION_FAILED, "the file has changed");
    }
    return old;
  }

  private String write(SftpChannel channel) throws IOException {
    Attributes old = replaced(channel);
    Handle file = create(channel);
    Deque<Integer> pending = new ArrayDeque<>();
    try {
      if (old != null && (old.getPermissions() & PERMISSION_BITS) != 0) {
        // Before any byte, so that a private file stays private.
        trySetting(channel, new Attributes().perms(old.getPermissions() & PERMISSION_BITS));
      }
      send(channel, file, pending);
      OpenSSHFsyncExtension disk = channel.getExtension(OpenSSHFsyncExtension.class);
      if (disk.isSupported()) {
        disk.fsync(file);
      }
    } catch (IOException e) {
      channel.abandon(file, pending);
      throw e instanceof SftpException reply && reply.getStatus() == SftpConstants.SSH_FX_FAILURE
          // Version 3 of the protocol has no status for this.
          ? new StoreException(
              Kind.OTHER, SftpErrors.describe(e).getMessage() + "; check that its disk has room")
          : e;
    }
    channel.close(file);
    Attributes written = channel.stat(part);
    if (written.getSize() != upload.size()) {
      throw new StoreException(
          Kind.OTHER,
          "the server kept %s of %s bytes; check that its disk has room"
              .formatted(written.getSize(), upload.size()));
    }
    if (old != null
        && old.getModifyTime() != null
        && RemoteFiles.version(old).equals(RemoteFiles.version(written))) {
      // Within one second, a file of the same size would pass for the old one.
      FileTime later = FileTime.from(old.getModifyTime().toInstant().plusSeconds(1));
      trySetting(channel, new Attributes().accessTime(later).modifyTime(later));
    }
    return part;
  }

  /**
   * It is never truncated: a request of an earlier attempt may still arrive, with the same bytes.
   */
  private Handle create(SftpChannel channel) throws IOException {
    partMayExist = true;
    try {
      return channel.open(part, OpenMode.Write, OpenMode.Create);
    } catch (SftpException e) {
      if (!SftpErrors.isMissing(e)) {
        throw e;
      }
    }
    makeFolder(channel, parent(part));
    return channel.open(part, OpenMode.Write, OpenMode.Create);
  }

  private static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  private static void makeFolder(SftpChannel channel, String folder) throws IOException {
    if (folder.isEmpty() || channel.find(folder) != null) {
      return;
    }
    makeFolder(channel, parent(folder));
    try {
      channel.mkdir(folder);
    } catch (SftpException e) {
      // Another upload may have been quicker.
      if (channel.find(folder) == null) {
        throw e;
      }
    }
  }

  private void trySetting(SftpChannel channel, Attributes attributes) throws IOException {
    try {
      channel.setStat(part, attributes);
    } catch (SftpException e) {
      // Many servers let no client set attributes.
    }
  }

  private void send(SftpChannel channel, Handle file, Deque<Integer> pending) throws IOException {
    InputStream bytes = upload.open(0, upload.size());
    byte[] block = new byte[channel.blockBytes()];
    for (long offset = 0; offset < upload.size(); offset += block.length) {
      int length = bytes.readNBytes(block, 0, block.length);
      pending.add(channel.sendWrite(file, offset, block, length));
      if (pending.size() == channel.blocksAhead()) {
        channel.awaitWrite(pending.remove());
      }
    }
    while (!pending.isEmpty()) {
      channel.awaitWrite(pending.remove());
      Call.noteProgress();
    }
  }

  private String publish(SftpChannel channel) throws IOException {
    boolean repeated = renameSent;
    try {
      rename(channel);
    } catch (SftpException | StoreException e) {
      // If the reply to an earlier rename was lost, the hidden file is gone.
      if (!repeated || channel.find(part) != null) {
        throw e;
      }
    }
    return path;
  }

  private void rename(SftpChannel channel) throws IOException {
    boolean replaces = replaced(channel) != null;
    OpenSSHPosixRenameExtension overwriting =
        channel.getExtension(OpenSSHPosixRenameExtension.class);
    renameSent = true;
    if (overwriting.isSupported() && !upload.onlyIfAbsent()) {
      overwriting.posixRename(part, path);
      return;
    }
    try {
      // By the protocol this fails if the name is taken, though some servers then replace the file.
      channel.rename(part, path);
    } catch (SftpException e) {
      if (replaced(channel) != null && replaces && SftpErrors.kind(e) == Kind.OTHER) {
        throw new StoreException(
            Kind.OTHER,
            "the server cannot replace a file in one step; write to a new name, or remove the file first");
      }
      throw e;
    }
  }
}
