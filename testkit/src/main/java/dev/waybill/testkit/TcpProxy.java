package dev.waybill.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Stands before a server on the loopback interface, and cuts or stalls the first connection that
 * sends a chosen text. A stalled connection stays open on both sides, and passes nothing on.
 */
public final class TcpProxy implements AutoCloseable {
  /** What happens at the request that holds the text. */
  public enum Fault {
    /** It never arrives. The client is hung up on, and the server is not told. */
    CUT_REQUEST,
    /** It arrives, and the client is hung up on. */
    CUT_REPLY,
    /** As {@link #CUT_REPLY}, and new connections are refused. */
    CUT_EVERYTHING,
    /** It never arrives. */
    STALL_REQUEST,
    /** It arrives, and its reply does not. */
    STALL_REPLY,
    /** As {@link #STALL_REPLY}, and all other connections stall too, new ones included. */
    STALL_EVERYTHING
  }

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicBoolean armed = new AtomicBoolean(true);
  private final CountDownLatch struck = new CountDownLatch(1);
  private final int serverPort;
  private final String text;
  private final Fault fault;
  private final long replyBytes;

  public TcpProxy(int serverPort, String text, Fault fault) throws IOException {
    this(serverPort, text, fault, 0);
  }

  /** Lets at least so many bytes of the reply through before the fault. */
  public TcpProxy(int serverPort, String text, Fault fault, long replyBytes) throws IOException {
    this.serverPort = serverPort;
    this.text = text;
    this.fault = fault;
    this.replyBytes = replyBytes;
    inBackground(this::accept);
  }

  /** The server's URL, changed to lead through the proxy. */
  public String in(String url) {
    return url.replace(":" + serverPort + "/", ":" + listener.getLocalPort() + "/");
  }

  /** Hangs up on every connection that is open. */
  public void cutAll() throws IOException {
    List<Socket> open = List.copyOf(sockets);
    sockets.removeAll(open);
    for (Socket socket : open) {
      socket.close();
    }
  }

  public boolean hasStruck() {
    return struck.getCount() == 0;
  }

  public void awaitFault() throws InterruptedException {
    if (!struck.await(2, TimeUnit.MINUTES)) {
      throw new AssertionError("no request held " + text);
    }
  }

  private void accept() throws IOException {
    while (!listener.isClosed()) {
      Socket client = listener.accept();
      try {
        Link link = new Link(client, new Socket(listener.getInetAddress(), serverPort));
        inBackground(link::forward);
        inBackground(link::reply);
      } catch (SocketException serverIsDown) {
        client.close();
      }
    }
  }

  private boolean isStalledForAll() {
    return fault == Fault.STALL_EVERYTHING && hasStruck();
  }

  private final class Link {
    private final Socket client;
    private final Socket server;
    private volatile boolean doomed;

    Link(Socket client, Socket server) throws IOException {
      this.client = client;
      this.server = server;
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      sockets.addAll(List.of(client, server));
    }

    void forward() throws IOException {
      byte[] bytes = new byte[1 << 16];
      InputStream in = client.getInputStream();
      for (int count = read(in, bytes); count >= 0; count = read(in, bytes)) {
        if (isStalledForAll()) {
          return;
        }
        if (armed.get()
            && new String(bytes, 0, count, ISO_8859_1).contains(text)
            && armed.getAndSet(false)) {
          doomed = true;
          if (fault == Fault.CUT_REQUEST || fault == Fault.STALL_REQUEST) {
            strike();
            return;
          }
        }
        server.getOutputStream().write(bytes, 0, count);
      }
      server.close();
    }

    void reply() throws IOException {
      byte[] bytes = new byte[1 << 16];
      InputStream in = server.getInputStream();
      long allowed = replyBytes;
      for (int count = read(in, bytes); count >= 0; count = read(in, bytes)) {
        if (isStalledForAll()) {
          return;
        }
        if (doomed) {
          if (allowed <= 0) {
            strike();
            return;
          }
          allowed -= count;
        }
        client.getOutputStream().write(bytes, 0, count);
      }
      if (!isStalledForAll() && !(doomed && hasStruck())) {
        client.close();
      }
    }

    private void strike() throws IOException {
      if (fault == Fault.CUT_EVERYTHING) {
        listener.close();
      }
      struck.countDown();
      if (fault == Fault.CUT_REQUEST || fault == Fault.CUT_REPLY || fault == Fault.CUT_EVERYTHING) {
        client.close();
      }
    }
  }

  /** A reset counts as the end. */
  private static int read(InputStream in, byte[] bytes) {
    try {
      return in.read(bytes);
    } catch (IOException e) {
      return -1;
    }
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void inBackground(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException expected) {
                // One of its sockets was closed.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
