package dev.waybill.jdbc.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.net.Watch;
import dev.waybill.api.net.WatchedSockets;
import dev.waybill.jdbc.session.JdbcSession;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.Client;
import org.mariadb.jdbc.client.tls.MariaDbX509DeferredIdentityTrustManager;
import org.mariadb.jdbc.export.SslMode;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;
import org.mariadb.jdbc.plugin.tls.TlsSocketPluginLoader;

/**
 * Reads the binary log over a connection of its own, to the host and with the TLS of a session's.
 */
final class BinlogConnection {
  /** Held so that its level stays. The library reports each connection on standard error. */
  private static final Logger LIBRARY = Logger.getLogger("com.github.shyiko.mysql.binlog");

  private static final int CONNECT_MILLIS = 30_000;

  private final LoadContext context;
  private final Configuration settings;
  private final HostAddress address;
  private final @Nullable SSLContext tls;
  private final SslMode mode;
  private @Nullable Exception failure;
  private boolean isDone;

  BinlogConnection(JdbcSession session, LoadContext context) throws SQLException {
    this.context = context;
    Client client = session.connection().unwrap(org.mariadb.jdbc.Connection.class).getClient();
    settings = client.getContext().getConf();
    address = client.getHostAddress();
    if (address == null
        || address.host == null
        || settings.localSocket() != null
        || settings.pipe() != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--log reads the binary log over TCP; name a host, without localSocket or pipe");
    }
    mode = address.sslMode != null ? address.sslMode : settings.sslMode();
    tls = mode == SslMode.DISABLE ? null : tls(client);
  }

  private SSLContext tls(Client client) throws SQLException {
    TlsSocketPlugin plugin = TlsSocketPluginLoader.get(settings.tlsSocketType());
    TrustManager[] trust = plugin.getTrustManager(settings, client.getExceptionFactory(), address);
    try {
      SSLContext made = SSLContext.getInstance("TLS");
      // That one lets any certificate pass, for a proof in the driver's own login.
      made.init(
          plugin.getKeyManager(settings, client.getExceptionFactory()),
          trust[0] instanceof MariaDbX509DeferredIdentityTrustManager ? null : trust,
          null);
      return made;
    } catch (GeneralSecurityException e) {
      throw new SQLException(e.getMessage(), "08000", e);
    }
  }

  /** Returns once the listener answers false, or the log or the connection has ended. */
  void read(Coordinates start, Predicate<Event> listener) throws IOException {
    LIBRARY.setLevel(Level.OFF);
    try (Watch watch =
            new Watch(
                "the binary log at " + address.host + ":" + address.port,
                context.cancellation(),
                null);
        Socket socket = watch.connect(WatchedSockets::new).createSocket();
        Cancellation.Registration cancelling = context.cancellation().onCancel(watch::cut)) {
      BinaryLogClient client = client(start, socket);
      client.registerEventListener(event -> hear(listener, event, watch));
      client.registerLifecycleListener(
          new BinaryLogClient.AbstractLifecycleListener() {
            @Override
            public void onCommunicationFailure(BinaryLogClient same, Exception cause) {
              fail(cause, watch);
            }

            @Override
            public void onEventDeserializationFailure(BinaryLogClient same, Exception cause) {
              fail(cause, watch);
            }
          });
      client.connect();
    }
    if (failure instanceof LoadException own) {
      throw own;
    } else if (failure != null) {
      throw failure instanceof IOException lost ? lost : new IOException(failure);
    }
  }

  /** The library would swallow a listener's failure, and go on. */
  private void hear(Predicate<Event> listener, Event event, Watch watch) {
    try {
      if (!isDone && !listener.test(event)) {
        isDone = true;
        watch.cut();
      }
    } catch (RuntimeException e) {
      fail(e, watch);
    }
  }

  private void fail(Exception cause, Watch watch) {
    if (!isDone) {
      failure = cause;
      isDone = true;
      watch.cut();
    }
  }

  private BinaryLogClient client(Coordinates start, Socket socket) {
    BinaryLogClient client =
        new BinaryLogClient(
            address.host,
            address.port,
            requireNonNullElse(settings.user(), ""),
            requireNonNullElse(settings.password(), ""));
    // It then has no server id, and so cannot push a replica off.
    client.setBlocking(false);
    client.setKeepAlive(false);
    client.setConnectTimeout(CONNECT_MILLIS);
    client.setSocketFactory(() -> socket);
    client.setBinlogFilename(start.file());
    client.setBinlogPosition(start.offset());
    client.setEventDeserializer(new LenientEvents());
    if (tls != null) {
      client.setSSLMode(SSLMode.REQUIRED);
      client.setSslSocketFactory(this::secured);
    }
    return client;
  }

  private SSLSocket secured(Socket plain) throws SocketException {
    try {
      SSLSocket socket =
          (SSLSocket)
              requireNonNull(tls)
                  .getSocketFactory()
                  .createSocket(plain, address.host, address.port, true);
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm(mode == SslMode.VERIFY_FULL ? "HTTPS" : null);
      socket.setSSLParameters(parameters);
      return socket;
    } catch (IOException e) {
      throw (SocketException) new SocketException(e.getMessage()).initCause(e);
    }
  }
}
