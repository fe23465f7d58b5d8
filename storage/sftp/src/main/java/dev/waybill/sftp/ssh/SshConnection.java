package dev.waybill.sftp.ssh;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.net.Peer;
import dev.waybill.api.storage.StoreClient;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.client.auth.password.UserAuthPasswordFactory;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.future.CancelOption;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/** A session with a server whose host key is known, logged in. */
public final class SshConnection implements AutoCloseable {
  /** What one channel may have on its way. SSHD's 2 MB would limit a link with latency. */
  private static final long WINDOW_BYTES = 32 << 20;

  /** Routers forget a connection that is quiet while a load does other work. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(30);

  private final SshClient client;
  private final ClientSession session;

  private SshConnection(SshClient client, ClientSession session) {
    this.client = client;
    this.session = session;
  }

  /**
   * Connects, checks the host key, and only then logs in.
   *
   * @throws LoadException for what another attempt would not mend, such as a refused key or login
   * @throws IOException if the server is not reached, or stops answering
   */
  public static SshConnection open(SshSettings settings) throws IOException {
    Ed25519.install();
    KnownHosts knownHosts = new KnownHosts(settings);
    Credentials credentials = new Credentials(settings);
    AtomicReference<@Nullable LoadException> wrongHost = new AtomicReference<>();
    SshClient client = newClient(knownHosts);
    client.setServerKeyVerifier(
        (session, address, key) -> {
          LoadException refusal = knownHosts.refusal(key);
          wrongHost.set(refusal);
          return refusal == null;
        });
    LoginWatch login = new LoginWatch();
    client.addSessionListener(login);
    boolean opened = false;
    try {
      client.start();
      ClientSession session = connect(client, settings);
      credentials.addTo(session);
      session.auth().verify(Peer.timeout());
      opened = true;
      return new SshConnection(client, session);
    } catch (SshException e) {
      LoadException refusal = wrongHost.get();
      if (refusal != null) {
        throw refusal;
      }
      if (login.turnedAway
          || e.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
        throw credentials.refusal();
      }
      if (e.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_KEY_EXCHANGE_FAILED) {
        throw new LoadException(
            ErrorCode.CONNECTION_FAILED,
            "cannot agree on encryption with %s (%s); ask its owner to allow current algorithms"
                .formatted(settings.server(), Texts.printable(String.valueOf(e.getMessage()))));
      }
      throw e.getCause() instanceof TimeoutException ? new SocketTimeoutException() : e;
    } finally {
      if (!opened) {
        client.close(true);
      }
    }
  }

  /** After too many wrong keys or passwords, a server hangs up and calls it a protocol error. */
  private static final class LoginWatch implements SessionListener {
    private volatile boolean turnedAway;

    @Override
    public void sessionDisconnect(
        Session session, int reason, String message, String language, boolean byClient) {
      turnedAway =
          !byClient
              && (reason == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE
                  || message.toLowerCase(Locale.ROOT).contains("too many authentication"));
    }
  }

  private static SshClient newClient(KnownHosts knownHosts) {
    SshClient client = SshClient.setUpDefaultClient();
    // SSHD would otherwise read ~/.ssh by rules of its own.
    client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
    client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
    client.setUserAuthFactories(
        List.of(
            UserAuthPublicKeyFactory.INSTANCE,
            UserAuthPasswordFactory.INSTANCE,
            UserAuthKeyboardInteractiveFactory.INSTANCE));
    // A server has keys of several types, and shows the first that is asked for.
    client.setSignatureFactories(
        client.getSignatureFactories().stream()
            .filter(algorithm -> !algorithm.getName().contains("-cert-"))
            // OpenSSH's first choice, whose fingerprint is the one that users have been given.
            .sorted(Comparator.comparing(algorithm -> !algorithm.getName().equals("ssh-ed25519")))
            .sorted(Comparator.comparing(algorithm -> !knownHosts.hasKeyFor(algorithm.getName())))
            .toList());
    // Processors do AES themselves, while SSHD's first choice is written in Java.
    client.setCipherFactories(
        client.getCipherFactories().stream()
            .sorted(Comparator.comparing(cipher -> !cipher.getName().contains("-gcm")))
            .sorted(Comparator.comparing(cipher -> !cipher.getName().matches("aes.*-(gcm@.*|ctr)")))
            .toList());
    CoreModuleProperties.NIO_WORKERS.set(client, 1);
    CoreModuleProperties.NIO2_READ_BUFFER_SIZE.set(client, 256 << 10);
    CoreModuleProperties.TCP_NODELAY.set(client, true);
    CoreModuleProperties.WINDOW_SIZE.set(client, WINDOW_BYTES);
    CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, HEARTBEAT);
    return client;
  }

  private static ClientSession connect(SshClient client, SshSettings settings) throws IOException {
    try {
      return client
          .connect(settings.user(), settings.host(), settings.port())
          .verify(StoreClient.CONNECT_TIMEOUT, CancelOption.CANCEL_ON_TIMEOUT)
          .getSession();
    } catch (SshException e) {
      throw e.getCause() instanceof TimeoutException ? new ConnectException() : e;
    }
  }

  public ClientSession session() {
    return session;
  }

  /** Drops the connection without waiting for the server. */
  @Override
  public void close() {
    client.close(true);
  }
}
