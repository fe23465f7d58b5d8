package dev.waybill.benchmarks.formats;

import dev.waybill.testkit.storage.SftpServer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.keyverifier.AcceptAllServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClientFactory;
import org.tukaani.xz.XZInputStream;

/** The baselines of {@link StreamJobs}: a library copies one file, in a JVM of its own. */
public final class StreamAlone {
  private StreamAlone() {}

  /** Takes {@code bz2 FILE}, {@code xz FILE}, {@code get FILE PORT} or {@code put FILE PORT}. */
  public static void main(String[] arguments) throws IOException {
    Path file = Path.of(arguments[1]);
    if (arguments.length == 2) {
      unpack(arguments[0], file);
    } else {
      transfer(arguments[0], file, Integer.parseInt(arguments[2]));
    }
  }

  private static void unpack(String packing, Path file) throws IOException {
    try (InputStream stored = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
        InputStream content =
            packing.equals("xz")
                ? new XZInputStream(stored)
                : new BZip2CompressorInputStream(stored, true)) {
      content.transferTo(OutputStream.nullOutputStream());
    }
  }

  private static void transfer(String direction, Path file, int port) throws IOException {
    Duration patience = Duration.ofMinutes(1);
    try (SshClient client = SshClient.setUpDefaultClient()) {
      client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
      client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
      client.setServerKeyVerifier(AcceptAllServerKeyVerifier.INSTANCE);
      // Waybill's choice. SSHD's own is slower.
      client.setCipherFactoriesNames("aes128-gcm@openssh.com");
      client.start();
      ClientSession session =
          client.connect(SftpServer.USER, "127.0.0.1", port).verify(patience).getSession();
      session.addPasswordIdentity(SftpServer.PASSWORD);
      session.auth().verify(patience);
      try (SftpClient sftp = SftpClientFactory.instance().createSftpClient(session)) {
        String remote = "/" + file.getFileName();
        if (direction.equals("put")) {
          sftp.put(file, remote);
        } else {
          try (InputStream content = sftp.read(remote)) {
            content.transferTo(OutputStream.nullOutputStream());
          }
        }
      }
    }
  }
}
