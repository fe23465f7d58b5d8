package dev.waybill.sftp;

import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.Retries;
import dev.waybill.api.storage.StoreAccess;
import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.sftp.ssh.SshSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.jspecify.annotations.Nullable;

/** The requests to one server. They share a connection, which is made again when it has broken. */
final class SftpStore implements StoreClient {
  /** One attempt, over an open channel. */
  interface Request<T> {
    T send(SftpChannel channel) throws IOException;
  }

  private final SshSettings settings;
  private final ReentrantLock connecting = new ReentrantLock();
  private volatile @Nullable SftpChannel current;
  private volatile boolean closed;

  /** Kept, as servers lock out whoever tries a wrong password again and again. */
  private @Nullable LoadException refusal;

  private SftpStore(SshSettings settings) {
    this.settings = settings;
  }

  static StoreClient open(StoreUrl url) {
    url.allowSettings(SshSettings.NAMES);
    return new SftpStore(
        SshSettings.of(
            url.bucket(),
            url.settings(),
            System.getenv(),
            Path.of(System.getProperty("user.home"))));
  }

  <T> T call(Request<T> request) throws StoreException {
    SftpChannel channel;
    try {
      channel = channel();
    } catch (IOException e) {
      throw SftpErrors.describe(e);
    }
    try {
      return request.send(channel);
    } catch (IOException e) {
      throw channel.failed(e);
    }
  }

  private SftpChannel channel() throws IOException {
    try {
      connecting.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    try {
      SftpChannel channel = current;
      if (channel == null || !channel.isOpen()) {
        channel = reconnect(channel);
      }
      return channel;
    } finally {
      connecting.unlock();
    }
  }

  private SftpChannel reconnect(@Nullable SftpChannel broken) throws IOException {
    if (broken != null) {
      broken.close();
    }
    if (refusal != null) {
      throw refusal;
    }
    SftpChannel channel;
    try {
      channel = SftpChannel.open(settings);
    } catch (LoadException e) {
      refusal = e;
      throw e;
    }
    current = channel;
    if (closed) {
      channel.close();
      throw new StoreException(Kind.OTHER, "the load has ended");
    }
    return channel;
  }

  @Override
  public StoredObject stat(String key) throws IOException {
    Attributes found = call(channel -> channel.stat(RemoteFiles.path(key)));
    if (!RemoteFiles.isFile(found)) {
      throw new StoreException(Kind.NO_OBJECT, "it is no file");
    }
    return RemoteFiles.object(key, found);
  }

  /** A server lists in no order, so all is one page. */
  @Override
  public Page list(String prefix, boolean deep, int pageSize, @Nullable String page)
      throws IOException {
    return call(channel -> new FolderWalk(channel).list(prefix, deep));
  }

  @Override
  public InputStream read(StoredObject object, long offset, long end) throws IOException {
    return call(channel -> new SftpDownload(channel, object, offset, end));
  }

  @Override
  public void upload(Upload upload, Retries retries) throws IOException {
    new SftpUpload(this, upload, retries).run();
  }

  /** A file has no metadata. An upload finds out for itself what became of a lost reply. */
  @Override
  public @Nullable String uploadId(String key) {
    return null;
  }

  @Override
  public void delete(String key) throws IOException {
    remove(RemoteFiles.path(key));
  }

  /** Returns the path. */
  String remove(String path) throws StoreException {
    return call(
        channel -> {
          channel.remove(path);
          return path;
        });
  }

  /** A login opens more than some files, so it is handed to no other program. */
  @Override
  public StoreAccess access() {
    return new StoreAccess("sftp", Map.of(), Map.of());
  }

  @Override
  public String accessRemedy() {
    return "check what %s may do there; a path in the home folder starts with /~/"
        .formatted(Texts.printable(settings.user()));
  }

  @Override
  public void close() {
    closed = true;
    SftpChannel channel = current;
    if (channel != null) {
      channel.close();
    }
  }
}
