package dev.waybill.sftp.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.jspecify.annotations.Nullable;

/** What a {@code known_hosts} file says of one server. The file is never written. */
final class KnownHosts {
  /**
   * @param key its type and its bytes in Base64
   */
  private record Line(int number, String type, String key) {}

  private final SshSettings settings;
  private final List<Line> known = new ArrayList<>();
  private final List<Line> revoked = new ArrayList<>();

  /** OpenSSH falls back on these for a port that has no line of its own. */
  private final List<Line> knownWithoutPort = new ArrayList<>();

  KnownHosts(SshSettings settings) {
    this.settings = settings;
    List<String> lines = read(settings.knownHosts());
    for (int i = 0; i < lines.size(); i++) {
      try {
        add(i + 1, lines.get(i).strip());
      } catch (IllegalArgumentException e) {
        // OpenSSH too passes over a line that it cannot read.
      }
    }
  }

  private static List<String> read(Path file) {
    try {
      return Files.readAllLines(file, ISO_8859_1);
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.INVALID_OPTION, "cannot read " + file, e);
    }
  }

  private void add(int number, String text) {
    // A revoked key counts for no host, however its line names them.
    KnownHostEntry entry =
        KnownHostEntry.parseKnownHostEntry(text.replaceFirst("^@revoked\\s+\\S+", "@revoked *"));
    if (entry == null) {
      return;
    }
    String type = entry.getKeyEntry().getKeyType();
    Line line =
        new Line(
            number,
            type,
            type + " " + Base64.getEncoder().encodeToString(entry.getKeyEntry().getKeyData()));
    String host = settings.host().toLowerCase(Locale.ROOT);
    if ("revoked".equals(entry.getMarker())) {
      revoked.add(line);
    } else if (entry.getMarker() == null && entry.isHostMatch(host, settings.port())) {
      known.add(line);
    } else if (entry.getMarker() == null && entry.isHostMatch(host, SshSettings.USUAL_PORT)) {
      knownWithoutPort.add(line);
    }
  }

  private List<Line> trusted() {
    return known.isEmpty() ? knownWithoutPort : known;
  }

  /** Whether a key for this algorithm of signatures is on file. */
  boolean hasKeyFor(String algorithm) {
    return trusted().stream()
        .anyMatch(line -> line.type().equals(KeyUtils.getCanonicalKeyType(algorithm)));
  }

  /** Why this key is not the server's; null if it is. */
  @Nullable LoadException refusal(PublicKey offered) {
    String key = PublicKeyEntry.toString(offered);
    String subject =
        "the host key of %s, %s %s,"
            .formatted(
                settings.server(), KeyUtils.getKeyType(offered), KeyUtils.getFingerPrint(offered));
    Path file = settings.knownHosts();
    for (Line line : revoked) {
      if (line.key().equals(key)) {
        return refused(
            "%s is revoked by line %s of %s; ask the server's owner for its new key"
                .formatted(subject, line.number(), file));
      }
    }
    if (trusted().stream().anyMatch(line -> line.key().equals(key))) {
      return null;
    }
    String newLine = settings.server().toLowerCase(Locale.ROOT) + " " + key;
    return refused(
        known.isEmpty()
            ? "%s is not in %s; if the server's owner confirms that fingerprint, add this line to the file: %s"
                .formatted(subject, file, newLine)
            : "%s differs from line %s of %s, so this may be another server; if its owner confirms that fingerprint, remove the old key and add this line to the file: %s"
                .formatted(subject, known.get(0).number(), file, newLine));
  }

  private static LoadException refused(String message) {
    return new LoadException(ErrorCode.CONNECTION_FAILED, message);
  }
}
