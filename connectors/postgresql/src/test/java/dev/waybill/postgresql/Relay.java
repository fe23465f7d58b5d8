package dev.waybill.postgresql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.testkit.PostgresServer.Database;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Passes loopback connections on to the test server, and cuts one at a chosen moment. */
final class Relay implements AutoCloseable {
  /** What happens to the message that holds the chosen text. */
  enum Cut {
    /** It never arrives, and the server is not told. */
    REQUEST,
    /** It arrives, but its reply does not. */
    REPLY,
    /** As {@link #REPLY}, and the server cannot be reached afterwards. */
    EVERYTHING
  }

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final Database database;
  private final String text;
  private final Cut cut;
  private volatile Socket doomed;

  Relay(Database database, String text, Cut cut) throws IOException {
    this.database = database;
    this.text = text;
    this.cut = cut;
    inBackground(this::accept);
  }

  String url() {
    return new Database(listener.getLocalPort(), database.name()).url();
  }

  boolean hasCut() {
    return doomed != null;
  }

  private void accept() throws IOException {
    while (!listener.isClosed()) {
      Socket client = listener.accept();
      Socket server = new Socket(InetAddress.getLoopbackAddress(), database.port());
      sockets.addAll(List.of(client, server));
      inBackground(() -> forward(client, server));
      inBackground(() -> reply(server, client));
    }
  }

  private void forward(Socket client, Socket server) throws IOException {
    byte[] bytes = new byte[1 << 16];
    InputStream in = client.getInputStream();
    for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
      if (doomed == null && new String(bytes, 0, count, ISO_8859_1).contains(text)) {
        doomed = client;
        if (cut == Cut.REQUEST) {
          client.close();
          return;
        }
        if (cut == Cut.EVERYTHING) {
          listener.close();
        }
      }
      server.getOutputStream().write(bytes, 0, count);
    }
    server.close();
  }

  private void reply(Socket server, Socket client) throws IOException {
    byte[] bytes = new byte[1 << 16];
    InputStream in = server.getInputStream();
    for (int count = in.read(bytes); count >= 0 && !client.equals(doomed); count = in.read(bytes)) {
      client.getOutputStream().write(bytes, 0, count);
    }
    client.close();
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
