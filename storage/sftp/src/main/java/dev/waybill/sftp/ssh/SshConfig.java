package dev.waybill.sftp.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.sshd.client.config.hosts.HostConfigEntry;
import org.jspecify.annotations.Nullable;

/** Reads a host's name, port, user and keys from OpenSSH's configuration. */
final class SshConfig {
  private static final Pattern USED_LINE =
      Pattern.compile(
          "(?i)\\s*(host|match|hostname|port|user|identityfile|proxyjump|proxycommand)[\\s=]+(\\S.*)");

  private SshConfig() {}

  /**
   * An entry with a host's name, a port and a user.
   *
   * @param port -1 if none was given
   */
  static HostConfigEntry resolve(
      @Nullable Path file, String alias, int port, @Nullable String user) {
    HostConfigEntry entry = file == null ? null : read(file, alias, port, user);
    if (entry == null) {
      return new HostConfigEntry(
          "*",
          alias,
          port < 0 ? SshSettings.USUAL_PORT : port,
          user == null ? System.getProperty("user.name") : user);
    }
    if (entry.getProxyJump() != null && !entry.getProxyJump().equals("none")) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s reaches %s through a proxy, which Waybill cannot do; forward a port with ssh -L, or set ssh_config=none to connect directly"
              .formatted(file, alias));
    }
    return entry;
  }

  private static @Nullable HostConfigEntry read(
      Path file, String alias, int port, @Nullable String user) {
    try {
      String used = usedLines(new String(Files.readAllBytes(file), UTF_8));
      return HostConfigEntry.toHostConfigEntryResolver(
              HostConfigEntry.readHostConfigEntries(new StringReader(used), true))
          .resolveEffectiveHost(alias, port, null, user, null, null);
    } catch (IOException | IllegalArgumentException e) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "cannot read %s (%s); correct it, or set ssh_config=none"
              .formatted(
                  file,
                  Files.exists(file)
                      ? Texts.printable(String.valueOf(e.getMessage()))
                      : "no such file"),
          e);
    }
  }

  /** SSHD refuses a whole file for one line that it does not understand, such as a Match. */
  private static String usedLines(String text) {
    return text.lines()
        .map(USED_LINE::matcher)
        .filter(Matcher::matches)
        .map(
            line ->
                switch (line.group(1).toLowerCase(Locale.ROOT)) {
                  case "match" -> "Host !*";
                  case "proxyjump", "proxycommand" ->
                      "ProxyJump " + (line.group(2).strip().equals("none") ? "none" : "some");
                  case "host" -> "Host " + line.group(2);
                  // Only after an equals sign does SSHD keep the spaces of a value.
                  default -> line.group(1) + "=" + line.group(2).replace("\"", "");
                })
        .collect(joining("\n"));
  }
}
