package dev.waybill.api.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketOption;
import javax.net.SocketFactory;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * The socket factory to name to a driver. Its sockets send TCP keep-alives often enough to notice a
 * dead peer in two minutes. If the driver makes it within {@link Watch#connect}, they are watched.
 */
public class WatchedSockets extends SocketFactory {
  /**
   * When to send keep-alives. A zero leaves that figure to the operating system.
   *
   * @param count how many may go unanswered
   */
  public record KeepAlive(boolean on, int idleSeconds, int intervalSeconds, int count) {
    public static final KeepAlive USUAL = new KeepAlive(true, 60, 10, 6);
  }

  private final @Nullable Watch watch = Watch.connecting();
  private final KeepAlive keepAlive;

  public WatchedSockets() {
    this(KeepAlive.USUAL);
  }

  protected WatchedSockets(KeepAlive keepAlive) {
    this.keepAlive = keepAlive;
  }

  @Override
  public Socket createSocket() throws IOException {
    Socket socket = watch == null ? new Socket() : new WatchedSocket(watch);
    socket.setKeepAlive(keepAlive.on());
    set(socket, ExtendedSocketOptions.TCP_KEEPIDLE, keepAlive.idleSeconds());
    set(socket, ExtendedSocketOptions.TCP_KEEPINTERVAL, keepAlive.intervalSeconds());
    set(socket, ExtendedSocketOptions.TCP_KEEPCOUNT, keepAlive.count());
    return socket;
  }

  private static void set(Socket socket, SocketOption<Integer> option, int value)
      throws IOException {
    if (value > 0 && socket.supportedOptions().contains(option)) {
      socket.setOption(option, value);
    }
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return connected(new InetSocketAddress(host, port), null);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return connected(new InetSocketAddress(host, port), null);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return connected(new InetSocketAddress(host, port), new InetSocketAddress(local, localPort));
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return connected(new InetSocketAddress(host, port), new InetSocketAddress(local, localPort));
  }

  private Socket connected(InetSocketAddress remote, @Nullable InetSocketAddress local)
      throws IOException {
    Socket socket = createSocket();
    try {
      socket.bind(local);
      socket.connect(remote);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }
}
