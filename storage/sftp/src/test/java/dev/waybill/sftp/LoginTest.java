package dev.waybill.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.sftp.ssh.SshConnection;
import dev.waybill.sftp.ssh.SshSettings;
import dev.waybill.testkit.storage.SftpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.KeyPair;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LoginTest extends ServerTests {
  private static final Map<String, String> PASSWORD = Map.of("SSH_PASSWORD", SftpServer.PASSWORD);

  @BeforeEach
  void makeHome() throws IOException {
    knownHosts =
        Files.move(
            knownHosts, Files.createDirectory(folder.resolve(".ssh")).resolve("known_hosts"));
  }

  private void logIn(Map<String, String> given, Map<String, String> environment)
      throws IOException {
    logIn("ann@127.0.0.1:" + server.port(), given, environment);
  }

  private void logIn(String authority, Map<String, String> given, Map<String, String> environment)
      throws IOException {
    try (SshConnection connection =
        SshConnection.open(SshSettings.of(authority, given, environment, folder))) {
      assertThat(connection.session().isAuthenticated()).isTrue();
    }
  }

  private String hostRefusal() throws IOException {
    String before = Files.readString(knownHosts);
    String message = refusal(ErrorCode.CONNECTION_FAILED, () -> logIn(Map.of(), PASSWORD));
    assertThat(server.passwordsSeen()).isZero();
    assertThat(knownHosts).hasContent(before);
    return message;
  }

  private static String lineToAdd(String message) {
    return message.substring(message.indexOf("to the file: ") + "to the file: ".length());
  }

  private Path newKey(String name, String kind, String passphrase) throws Exception {
    KeyPair key = SftpServer.newKey(kind);
    server.authorize(key);
    OpenSSHKeyEncryptionContext encryption = new OpenSSHKeyEncryptionContext();
    encryption.setPassword(passphrase);
    encryption.setCipherType("256");
    try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
      OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(key, "", encryption, out);
    }
    return folder.resolve(name);
  }

  @Test
  void unknownHostIsRefusedWithTheLineThatAdmitsIt() throws IOException {
    Files.writeString(
        knownHosts,
        "# none\nnot a line\n[127.0.0.1]:1 " + PublicKeyEntry.toString(HOST_KEY.getPublic()));
    String message = hostRefusal();
    assertThat(message)
        .contains("is not in " + knownHosts, KeyUtils.getFingerPrint(HOST_KEY.getPublic()));
    Files.writeString(knownHosts, "\n" + lineToAdd(message), StandardOpenOption.APPEND);
    logIn(Map.of(), PASSWORD);
  }

  @Test
  void changedKeyIsRefusedWithTheLineThatAdmitsIt() throws IOException {
    Files.writeString(knownHosts, "\n" + server.knownHostsLine(SftpServer.newKey("Ed25519")));
    String message = hostRefusal();
    assertThat(message)
        .contains("differs from line 2 of", KeyUtils.getFingerPrint(HOST_KEY.getPublic()));
    Files.writeString(knownHosts, lineToAdd(message));
    logIn(Map.of(), PASSWORD);
  }

  @Test
  void revokedKeyIsRefusedThoughItIsKnown() throws IOException {
    Files.writeString(
        knownHosts,
        "@revoked * " + PublicKeyEntry.toString(HOST_KEY.getPublic()),
        StandardOpenOption.APPEND);
    assertThat(hostRefusal()).contains("is revoked by line 2 of");
  }

  @Test
  void anAuthoritysKeyIsNoHostKey() throws IOException {
    Files.writeString(knownHosts, "@cert-authority " + server.knownHostsLine(HOST_KEY));
    assertThat(hostRefusal()).contains("is not in");
  }

  @Test
  void hostIsFoundByItsHashOrWithoutItsPort() throws Exception {
    byte[] salt = new byte[20];
    Mac mac = Mac.getInstance("HmacSHA1");
    mac.init(new SecretKeySpec(salt, "HmacSHA1"));
    byte[] hash = mac.doFinal(("[127.0.0.1]:" + server.port()).getBytes(UTF_8));
    Base64.Encoder base64 = Base64.getEncoder();
    for (String host :
        List.of(
            "|1|" + base64.encodeToString(salt) + "|" + base64.encodeToString(hash),
            "other,127.0.0.*")) {
      Files.writeString(
          knownHosts,
          host + " " + PublicKeyEntry.toString(SECOND_HOST_KEY.getPublic()) + " a note");
      logIn(Map.of(), PASSWORD);
    }
  }

  @Test
  void theUsualKeysAreTriedAndALockedOneIsNamed() throws Exception {
    assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> logIn(Map.of(), Map.of())))
        .contains("no key or password", "key_file", "SSH_PASSWORD");
    newKey(".ssh/id_ed25519", "Ed25519", "a horse");
    assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> logIn(Map.of(), Map.of())))
        .contains("id_ed25519 has a passphrase; set SSH_PASSPHRASE");
    logIn(Map.of(), Map.of("SSH_PASSPHRASE", "a horse"));
    newKey(".ssh/id_ecdsa", "EC", "");
    logIn(Map.of(), Map.of());
  }

  @Test
  void namedKeyMustBeUsable() throws Exception {
    newKey("locked", "Ed25519", "a horse");
    Files.writeString(folder.resolve("locked.pub"), PublicKeyEntry.toString(HOST_KEY.getPublic()));
    Map.of(
            "locked",
            "the passphrase does not open",
            "locked.pub",
            "is no private key",
            "absent",
            "cannot read the key")
        .forEach(
            (name, cause) ->
                assertThat(
                        refusal(
                            ErrorCode.INVALID_OPTION,
                            () ->
                                logIn(
                                    Map.of("key_file", "~/" + name, "passphrase", "another horse"),
                                    PASSWORD)))
                    .contains(cause));
    logIn(
        Map.of("key_file", "~/locked", "passphrase", "a horse"), Map.of("SSH_PASSPHRASE", "other"));
  }

  @Test
  void passwordAnswersAPrompt() throws IOException {
    server.sshd().setUserAuthFactories(List.of(UserAuthKeyboardInteractiveFactory.INSTANCE));
    logIn(Map.of(), PASSWORD);
  }

  @Test
  void wrongPasswordIsSentOnceForEachWayOfLoggingIn() throws IOException {
    Files.copy(knownHosts, folder.resolve("known_hosts"));
    try (ObjectStore store = open(server.url("").replace("battery", "staple"))) {
      assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> store.stat("a")))
          .contains("does not accept the password");
      refusal(ErrorCode.ACCESS_DENIED, () -> store.list(""));
    }
    assertThat(server.passwordsSeen()).isEqualTo(2);
  }

  @Test
  void serverThatHangsUpOnWrongPasswordsHasRefusedTheLogin() {
    CoreModuleProperties.MAX_AUTH_REQUESTS.set(server.sshd(), 0);
    refusal(ErrorCode.ACCESS_DENIED, () -> logIn(Map.of("password", "a horse"), Map.of()));
  }

  @Test
  void configurationGivesTheHostThePortTheUserAndTheKey() throws Exception {
    Files.writeString(
        folder.resolve(".ssh/config"),
        """
        Include other/*
        Match exec "false"
          Port 1
        Host drop
          HostName = 127.0.0.1
          port %s
          SetEnv A=b
          IdentityFile "%s"
        Host 127.0.0.1
          ProxyCommand ssh -o A=b -W %%h:%%p gate
        Host *
          User ann
        """
            .formatted(server.port(), newKey("a key", "Ed25519", "")));
    logIn("drop", Map.of(), Map.of());
    assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> logIn("bob@drop", Map.of(), Map.of())))
        .contains("as bob@");
    assertThat(refusal(ErrorCode.INVALID_OPTION, () -> logIn(Map.of(), PASSWORD)))
        .contains("through a proxy", "ssh_config=none");
    Files.writeString(folder.resolve(".ssh/config"), "Port many");
    assertThat(refusal(ErrorCode.INVALID_OPTION, () -> logIn(Map.of(), PASSWORD)))
        .contains("cannot read", "ssh_config=none");
    logIn(Map.of("ssh_config", "none"), PASSWORD);
  }
}
