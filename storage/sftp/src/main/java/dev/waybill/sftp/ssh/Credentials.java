package dev.waybill.sftp.ssh;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.jspecify.annotations.Nullable;

/** The keys and the password that a login offers. */
final class Credentials {
  private final SshSettings settings;
  private final List<KeyPair> keys = new ArrayList<>();
  private final List<String> offered = new ArrayList<>();

  /** Why a key file is not among them, with the remedy. */
  private @Nullable String leftOut;

  Credentials(SshSettings settings) {
    this.settings = settings;
    for (Path file : settings.keyFiles()) {
      String fault = settings.namedKey() || Files.exists(file) ? load(file) : null;
      if (fault != null && settings.namedKey()) {
        throw new LoadException(ErrorCode.INVALID_OPTION, fault);
      }
      leftOut = leftOut == null ? fault : leftOut;
    }
    if (settings.password() != null) {
      offered.add("the password");
    }
  }

  /** Returns what is wrong with the file, if anything. */
  private @Nullable String load(Path file) {
    if (!Files.isReadable(file)) {
      return "cannot read the key %s; check its path and its permissions".formatted(file);
    }
    AtomicBoolean encrypted = new AtomicBoolean();
    try (InputStream text = Files.newInputStream(file)) {
      Iterable<KeyPair> pairs =
          SecurityUtils.loadKeyPairIdentities(
              null,
              NamedResource.ofName(file.toString()),
              text,
              (session, name, attempt) -> {
                encrypted.set(true);
                return settings.passphrase();
              });
      if (pairs != null) {
        pairs.forEach(keys::add);
        offered.add("the key " + file);
        return null;
      }
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      // Not kept, as a parser's message may quote the key.
    }
    if (!encrypted.get()) {
      return "%s is no private key in OpenSSH's format; name the file without .pub, or convert it with ssh-keygen -p -f FILE"
          .formatted(file);
    }
    return (settings.passphrase() == null
            ? "the key %s has a passphrase; set SSH_PASSPHRASE"
            : "the passphrase does not open the key %s; correct it")
        .formatted(file);
  }

  void addTo(ClientSession session) {
    keys.forEach(session::addPublicKeyIdentity);
    if (settings.password() != null) {
      session.addPasswordIdentity(settings.password());
    }
  }

  /** For a server that took none of them. */
  LoadException refusal() {
    String cause =
        offered.isEmpty()
            ? "there is no key or password to offer"
            : "the server does not accept " + String.join(" or ", offered);
    return new LoadException(
        ErrorCode.ACCESS_DENIED,
        "cannot log in as %s: %s; %s"
            .formatted(
                settings,
                cause,
                requireNonNullElse(
                    leftOut,
                    "check the user, and name its key with key_file or set SSH_PASSWORD")));
  }
}
