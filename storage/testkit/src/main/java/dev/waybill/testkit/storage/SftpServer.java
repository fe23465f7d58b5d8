package dev.waybill.testkit.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** SSHD's SFTP server on the loopback interface, with one folder as its root and as its home. */
public final class SftpServer implements AutoCloseable {
  public static final String USER = "ann";
  public static final String PASSWORD = "correct-horse-battery";

  private final SshServer server = SshServer.setUpDefaultServer();
  private final Path knownHosts;
  private final List<PublicKey> authorized = new CopyOnWriteArrayList<>();
  private final AtomicInteger passwords = new AtomicInteger();

  /**
   * Starts it.
   *
   * @param knownHosts is written, with the first of the host's keys
   */
  public SftpServer(Path root, Path knownHosts, SftpSubsystemFactory sftp, KeyPair... hostKeys)
      throws IOException {
    this.knownHosts = knownHosts;
    server.setHost("127.0.0.1");
    server.setKeyPairProvider(KeyPairProvider.wrap(hostKeys));
    server.setFileSystemFactory(new VirtualFileSystemFactory(root));
    server.setSubsystemFactories(List.of(sftp));
    server.setPasswordAuthenticator(
        (user, password, session) -> {
          passwords.incrementAndGet();
          return user.equals(USER) && password.equals(PASSWORD);
        });
    server.setPublickeyAuthenticator(
        (user, key, session) ->
            user.equals(USER) && KeyUtils.findMatchingKey(key, authorized) != null);
    CoreModuleProperties.TCP_NODELAY.set(server, true);
    server.start();
    Files.writeString(knownHosts, knownHostsLine(hostKeys[0]));
  }

  /** Of a kind such as {@code EC} or {@code Ed25519}. */
  public static KeyPair newKey(String kind) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(kind);
      if (kind.equals("EC")) {
        generator.initialize(256);
      }
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(e);
    }
  }

  public int port() {
    return server.getPort();
  }

  /** A path's URL, with the password, and with settings that leave {@code ~/.ssh} unread. */
  public String url(String path) {
    return "sftp://%s:%s@127.0.0.1:%s/%s?ssh_config=none&known_hosts=%s"
        .formatted(USER, PASSWORD, port(), path, knownHosts);
  }

  public String knownHostsLine(KeyPair key) {
    return "[127.0.0.1]:" + port() + " " + PublicKeyEntry.toString(key.getPublic()) + "\n";
  }

  public void authorize(KeyPair key) {
    authorized.add(key.getPublic());
  }

  /** How many passwords it has been sent. */
  public int passwordsSeen() {
    return passwords.get();
  }

  /** For settings that only one test needs. */
  public SshServer sshd() {
    return server;
  }

  @Override
  public void close() throws IOException {
    server.stop(true);
  }
}
