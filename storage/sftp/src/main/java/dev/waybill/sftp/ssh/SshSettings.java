package dev.waybill.sftp.ssh;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.sshd.client.config.hosts.HostConfigEntry;
import org.jspecify.annotations.Nullable;

/**
 * Where to connect, and as whom.
 *
 * @param keyFiles tried in this order, before the password
 * @param namedKey whether the user named the one key file, which must then be usable
 */
public record SshSettings(
    String host,
    int port,
    String user,
    Path knownHosts,
    List<Path> keyFiles,
    boolean namedKey,
    @Nullable String passphrase,
    @Nullable String password) {
  /** The settings that {@link #of} reads. */
  public static final List<String> NAMES =
      List.of("key_file", "passphrase", "password", "known_hosts", "ssh_config");

  static final int USUAL_PORT = 22;
  private static final int LAST_PORT = 65_535;
  private static final List<String> USUAL_KEYS = List.of("id_ed25519", "id_ecdsa", "id_rsa");
  private static final Pattern AUTHORITY =
      Pattern.compile("(?s)(?:(.+)@)?(?:\\[(.+)\\]|([^:@]+))(?::(\\d{1,5}))?");

  /**
   * What the user gave comes first, then the environment, then OpenSSH's files.
   *
   * @param authority {@code [USER@]HOST[:PORT]}
   * @param home the folder that holds {@code .ssh}
   */
  public static SshSettings of(
      String authority, Map<String, String> given, Map<String, String> environment, Path home) {
    Matcher parts = AUTHORITY.matcher(authority);
    boolean wellFormed = parts.matches();
    int port = wellFormed && parts.group(4) != null ? Integer.parseInt(parts.group(4)) : -1;
    if (!wellFormed || port == 0 || port > LAST_PORT) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "%s is no server; write it as USER@HOST:PORT, with a port from 1 to %s"
              .formatted(Texts.quote(authority), LAST_PORT));
    }
    String alias = requireNonNullElse(parts.group(2), parts.group(3));
    String user = parts.group(1) == null ? null : ServerUrl.decode(parts.group(1));
    HostConfigEntry server = SshConfig.resolve(configuration(given, home), alias, port, user);
    String keyFile = given.get("key_file");
    List<Path> keyFiles;
    if (keyFile != null) {
      keyFiles = List.of(path(keyFile, home));
    } else if (given.containsKey("password")) {
      keyFiles = List.of();
    } else if (server.getIdentities().isEmpty()) {
      keyFiles = USUAL_KEYS.stream().map(home.resolve(".ssh")::resolve).toList();
    } else {
      keyFiles = server.getIdentities().stream().map(Path::of).toList();
    }
    return new SshSettings(
        server.getHostName(),
        server.getPort(),
        server.getUsername(),
        path(given.getOrDefault("known_hosts", "~/.ssh/known_hosts"), home),
        keyFiles,
        keyFile != null,
        secret(given.getOrDefault("passphrase", environment.get("SSH_PASSPHRASE"))),
        secret(given.getOrDefault("password", environment.get("SSH_PASSWORD"))));
  }

  private static @Nullable Path configuration(Map<String, String> given, Path home) {
    String named = given.get("ssh_config");
    if (named != null) {
      return named.equals("none") ? null : path(named, home);
    }
    Path usual = home.resolve(".ssh/config");
    return Files.exists(usual) ? usual : null;
  }

  private static Path path(String text, Path home) {
    return text.startsWith("~/") ? home.resolve(text.substring(2)) : Path.of(text);
  }

  private static @Nullable String secret(@Nullable String value) {
    return value == null || value.isEmpty() ? null : value;
  }

  /** The server as {@code known_hosts} names it. */
  String server() {
    return port == USUAL_PORT ? host : "[" + host + "]:" + port;
  }

  @Override
  public String toString() {
    return Texts.printable(user + "@" + server());
  }
}
