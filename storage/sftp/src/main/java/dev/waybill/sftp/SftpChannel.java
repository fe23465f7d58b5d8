package dev.waybill.sftp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.net.Peer;
import dev.waybill.api.storage.StoreException;
import dev.waybill.sftp.ssh.SshConnection;
import dev.waybill.sftp.ssh.SshSettings;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.sftp.SftpModuleProperties;
import org.apache.sshd.sftp.client.SftpErrorDataHandler;
import org.apache.sshd.sftp.client.SftpVersionSelector;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHLimitsExtension;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHLimitsExtensionInfo;
import org.apache.sshd.sftp.client.impl.DefaultSftpClient;
import org.apache.sshd.sftp.client.impl.SftpResponse;
import org.apache.sshd.sftp.client.impl.SftpStatus;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;
import org.jspecify.annotations.Nullable;

/**
 * SSHD's client, with requests that are sent now and answered later, and with Waybill's limit on
 * silence. SSHD's own streams know no end of a range, and download all that they have asked for
 * when they are closed. Thread-safe.
 */
final class SftpChannel extends DefaultSftpClient {
  /** The largest read or write that every server must take. */
  private static final int USUAL_BLOCK = 32 << 10;

  private static final int LARGEST_BLOCK = 128 << 10;

  /** How much of one transfer is on its way, as in OpenSSH's client. */
  private static final int BYTES_AHEAD = 2 << 20;

  private static final long TICK_MILLIS = 100;

  /** Room before a request, in which SSHD puts its length, type and id without a copy. */
  private static final int HEADER_BYTES = 9;

  private final SshConnection connection;
  private final Queue<Integer> unwanted = new ConcurrentLinkedQueue<>();
  private final int blockBytes;
  private volatile long lastHeard;

  private SftpChannel(SshConnection connection) throws IOException {
    // Nearly all servers speak only version 3, so the others get it too.
    super(
        connection.session(),
        SftpVersionSelector.fixedVersionSelector(SftpConstants.SFTP_V3),
        SftpErrorDataHandler.EMPTY);
    this.connection = connection;
    OpenSSHLimitsExtension server = getExtension(OpenSSHLimitsExtension.class);
    blockBytes = server.isSupported() ? largestBlock(server.limits()) : USUAL_BLOCK;
  }

  private static int largestBlock(OpenSSHLimitsExtensionInfo limits) {
    long stated = Math.min(limits.maxReadLength, limits.maxWriteLength);
    return stated <= 0 ? USUAL_BLOCK : (int) Math.min(stated, LARGEST_BLOCK);
  }

  /** How much to read or write in one request. */
  int blockBytes() {
    return blockBytes;
  }

  /** How many requests of one transfer may be unanswered. */
  int blocksAhead() {
    return BYTES_AHEAD / blockBytes;
  }

  static SftpChannel open(SshSettings settings) throws IOException {
    SshConnection connection = SshConnection.open(settings);
    try {
      SFTP_CLIENT_CMD_TIMEOUT.set(connection.session(), Peer.timeout());
      SftpModuleProperties.SFTP_CHANNEL_OPEN_TIMEOUT.set(connection.session(), Peer.timeout());
      return new SftpChannel(connection);
    } catch (IOException | RuntimeException e) {
      boolean declined = connection.session().isOpen() && isClosedByServer(e);
      connection.close();
      if (declined) {
        throw new LoadException(
            ErrorCode.CONNECTION_FAILED,
            "%s logs in, but the server does not start SFTP; ask its owner to allow that for this user"
                .formatted(settings),
            e);
      }
      throw e;
    }
  }

  private static boolean isClosedByServer(Exception failure) {
    return !(failure instanceof InterruptedIOException
        || failure.getCause() instanceof TimeoutException);
  }

  @Override
  protected int data(byte[] bytes, int start, int length) throws IOException {
    lastHeard = System.nanoTime();
    return super.data(bytes, start, length);
  }

  @Override
  protected void process(Buffer reply) throws IOException {
    super.process(reply);
    synchronized (this) {
      notifyAll();
    }
  }

  /**
   * A reply may be queued behind those of other threads, so only silence to all of them counts.
   * SSHD's own wait cannot be extended: once it has run out, the reply ends the connection.
   */
  @Override
  public synchronized Buffer receive(int id) throws IOException {
    long start = System.nanoTime();
    while (true) {
      Buffer reply = receive(id, Duration.ZERO);
      if (reply != null) {
        return reply;
      }
      if (isClosing() || !isOpen()) {
        throw new EOFException();
      }
      long now = System.nanoTime();
      if (Math.min(now - start, now - lastHeard) >= Peer.timeout().toNanos()) {
        throw new SocketTimeoutException();
      }
      try {
        wait(TICK_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }
  }

  private static Buffer request(Handle file, int moreBytes) {
    byte[] id = file.getIdentifier();
    Buffer request =
        new ByteArrayBuffer(HEADER_BYTES + Integer.BYTES + id.length + moreBytes, false);
    request.wpos(HEADER_BYTES);
    request.rpos(HEADER_BYTES);
    request.putBytes(id);
    return request;
  }

  int sendRead(Handle file, long offset, int length) throws IOException {
    Buffer request = request(file, Long.BYTES + Integer.BYTES);
    request.putLong(offset);
    request.putUInt(length);
    return send(SftpConstants.SSH_FXP_READ, request);
  }

  /** At most the bytes that were asked for; none at the file's end. */
  ByteBuffer awaitRead(int id, int length) throws IOException {
    SftpResponse reply = response(SftpConstants.SSH_FXP_READ, id);
    if (reply.getType() == SftpConstants.SSH_FXP_STATUS) {
      SftpStatus status = SftpStatus.parse(reply);
      if (status.getStatusCode() != SftpConstants.SSH_FX_EOF) {
        throw new SftpException(status.getStatusCode(), status.getMessage());
      }
      return ByteBuffer.allocate(0);
    }
    Buffer data = reply.getBuffer();
    int count = reply.getType() == SftpConstants.SSH_FXP_DATA ? data.getInt() : -1;
    if (count < 0 || count > length || count > data.available()) {
      throw new StoreException(
          StoreException.Kind.OTHER, "the server sends other bytes than were asked for");
    }
    return ByteBuffer.wrap(data.array(), data.rpos(), count);
  }

  int sendWrite(Handle file, long offset, byte[] bytes, int length) throws IOException {
    Buffer request = request(file, Long.BYTES + Integer.BYTES + length);
    request.putLong(offset);
    request.putBytes(bytes, 0, length);
    return send(SftpConstants.SSH_FXP_WRITE, request);
  }

  void awaitWrite(int id) throws IOException {
    checkResponseStatus(response(SftpConstants.SSH_FXP_WRITE, id));
  }

  int sendStat(String path) throws IOException {
    return send(
        SftpConstants.SSH_FXP_STAT,
        putReferencedName(SftpConstants.SSH_FXP_STAT, new ByteArrayBuffer(), path, 0));
  }

  Attributes awaitStat(int id) throws IOException {
    return checkAttributesResponse(response(SftpConstants.SSH_FXP_STAT, id));
  }

  /** Null if there is nothing at this path. */
  @Nullable Attributes find(String path) throws IOException {
    try {
      return stat(path);
    } catch (SftpException e) {
      if (SftpErrors.isMissing(e)) {
        return null;
      }
      throw e;
    }
  }

  /** Closes a file or a folder without waiting, and gives up these requests. */
  void abandon(Handle file, Collection<Integer> requests) {
    try {
      // SSHD keeps each reply until it is taken.
      for (Iterator<Integer> earlier = unwanted.iterator(); earlier.hasNext(); ) {
        if (receive(earlier.next(), Duration.ZERO) != null) {
          earlier.remove();
        }
      }
      unwanted.addAll(requests);
      unwanted.add(send(SftpConstants.SSH_FXP_CLOSE, request(file, 0)));
    } catch (IOException e) {
      // The server closes the files of a connection that ends.
      close();
    }
  }

  /**
   * Describes the failure of a request. Unless the server has answered it, the connection is
   * dropped, and the next request makes another.
   */
  StoreException failed(IOException failure) {
    if (!(failure instanceof SftpException || failure instanceof StoreException)) {
      close();
    }
    return SftpErrors.describe(failure);
  }

  @Override
  public void close() {
    connection.close();
  }
}
