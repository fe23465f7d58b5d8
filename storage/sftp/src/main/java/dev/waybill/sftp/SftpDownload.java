package dev.waybill.sftp;

import dev.waybill.api.net.BulkInputStream;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import dev.waybill.api.storage.StoredObject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.client.SftpClient.Handle;
import org.apache.sshd.sftp.client.SftpClient.OpenMode;

/**
 * A range of a file, of which many blocks are asked for ahead. A file can change while it is open,
 * so its version is checked before the first byte is given, and again before the last.
 */
final class SftpDownload extends BulkInputStream {
  private record Read(int id, long offset, int length) {}

  private final SftpChannel channel;
  private final StoredObject object;
  private final String path;
  private final long end;
  private final Handle file;
  private final Deque<Read> pending = new ArrayDeque<>();
  private ByteBuffer block = ByteBuffer.allocate(0);
  private long requested;
  private boolean closed;

  SftpDownload(SftpChannel channel, StoredObject object, long offset, long end) throws IOException {
    this.channel = channel;
    this.object = object;
    this.end = end;
    path = RemoteFiles.path(object.key());
    requested = offset;
    file = channel.open(path, OpenMode.Read);
    try {
      int stat = channel.sendStat(path);
      askAhead();
      requireUnchanged(channel.awaitStat(stat));
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  private void askAhead() throws IOException {
    while (requested < end && pending.size() < channel.blocksAhead()) {
      int length = (int) Math.min(channel.blockBytes(), end - requested);
      pending.add(ask(requested, length));
      requested += length;
    }
  }

  private Read ask(long offset, int length) throws IOException {
    return new Read(channel.sendRead(file, offset, length), offset, length);
  }

  private void requireUnchanged(Attributes now) throws StoreException {
    if (!RemoteFiles.version(now).equals(object.version())) {
      throw changed();
    }
  }

  private static StoreException changed() {
    return new StoreException(Kind.CONDITION_FAILED, "the file has changed");
  }

  @Override
  public int available() {
    return block.remaining();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (!block.hasRemaining()) {
      if (pending.isEmpty()) {
        return -1;
      }
      try {
        block = nextBlock();
      } catch (IOException e) {
        throw channel.failed(e);
      }
    }
    int count = Math.min(length, block.remaining());
    block.get(buffer, offset, count);
    return count;
  }

  private ByteBuffer nextBlock() throws IOException {
    Read read = pending.remove();
    ByteBuffer bytes = channel.awaitRead(read.id(), read.length());
    int count = bytes.remaining();
    if (count == 0) {
      throw changed();
    }
    if (count < read.length()) {
      // A server may give less than it was asked for.
      pending.addFirst(ask(read.offset() + count, read.length() - count));
    }
    askAhead();
    if (pending.isEmpty()) {
      requireUnchanged(channel.stat(path));
    }
    return bytes;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      channel.abandon(file, pending.stream().map(Read::id).toList());
      pending.clear();
    }
  }
}
