package dev.waybill.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.sftp.ssh.Ed25519;
import dev.waybill.testkit.storage.SftpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.stream.Stream;
import org.apache.sshd.sftp.SftpModuleProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A server for each test, whose files the test reaches directly. */
@Timeout(60)
abstract class ServerTests {
  static final int BLOCK_BYTES = 32 << 10;
  static final KeyPair HOST_KEY = SftpServer.newKey("Ed25519");
  static final KeyPair SECOND_HOST_KEY = SftpServer.newKey("EC");

  final Cancellation cancellation = new Cancellation();
  final FaultySftp faults = new FaultySftp();
  @TempDir Path folder;
  Path root;
  Path knownHosts;
  SftpServer server;

  @BeforeEach
  void startServer() throws IOException {
    Ed25519.install();
    root = Files.createDirectory(folder.resolve("root"));
    knownHosts = folder.resolve("known_hosts");
    server = new SftpServer(root, knownHosts, faults, HOST_KEY, SECOND_HOST_KEY);
    // The tests count requests.
    SftpModuleProperties.MAX_READDATA_PACKET_LENGTH.set(server.sshd(), BLOCK_BYTES);
  }

  @AfterEach
  void stopServer() throws IOException {
    server.close();
  }

  ObjectStore open(String url) {
    return ObjectStore.open(StoreUrl.parse(Location.of(url)), cancellation);
  }

  Path put(String path, byte[] content) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    return Files.write(root.resolve(path), content);
  }

  Path put(String path, String content) throws IOException {
    return put(path, content.getBytes(UTF_8));
  }

  /** All files on the server, hidden ones too, but for those of tables' histories. */
  List<String> files() throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths
          .filter(Files::isRegularFile)
          .map(path -> root.relativize(path).toString())
          .filter(path -> !path.contains("_waybill_history"))
          .sorted()
          .toList();
    }
  }

  /** The message of a failure, which has this code and holds no password, even in its causes. */
  static String refusal(ErrorCode code, Executable action) {
    LoadException failure = assertThrows(LoadException.class, action);
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain("horse");
    assertThat(failure.code()).as(trace.toString()).isEqualTo(code);
    return failure.getMessage();
  }
}
