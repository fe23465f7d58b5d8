package dev.waybill.jdbc.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Stands before a server on the loopback interface, and cuts a connection at a chosen point. */
final class CuttingProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final int serverPort;
  private final String lastRequest;
  private final long mostReplyBytes;

  private CuttingProxy(int serverPort, String lastRequest, long mostReplyBytes) throws IOException {
    this.serverPort = serverPort;
    this.lastRequest = lastRequest;
    this.mostReplyBytes = mostReplyBytes;
    background(this::accept);
  }

  /** The server gets the request that ends in this text, and its reply is lost. */
  static CuttingProxy afterRequest(int serverPort, String text) throws IOException {
    return new CuttingProxy(serverPort, text, Long.MAX_VALUE);
  }

  static CuttingProxy afterReplyBytes(int serverPort, long bytes) throws IOException {
    return new CuttingProxy(serverPort, "no such request", bytes);
  }

  /** The server's URL, changed to lead through the proxy. */
  String in(String url) {
    return url.replace(":" + serverPort + "/", ":" + listener.getLocalPort() + "/");
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void background(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException e) {
                // A closed socket is how each task ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      Socket server = new Socket(listener.getInetAddress(), serverPort);
      AtomicBoolean asked = new AtomicBoolean();
      AtomicLong replied = new AtomicLong();
      background(
          () ->
              pass(
                  client,
                  server,
                  text -> {
                    asked.compareAndSet(false, text.endsWith(lastRequest));
                    return true;
                  }));
      background(
          () ->
              pass(
                  server,
                  client,
                  text -> !asked.get() && replied.addAndGet(text.length()) <= mostReplyBytes));
    }
  }

  private static void pass(Socket from, Socket to, Predicate<String> goesOn) throws IOException {
    try (from;
        to) {
      byte[] bytes = new byte[1 << 16];
      int size;
      while ((size = from.getInputStream().read(bytes)) > 0
          && goesOn.test(new String(bytes, 0, size, ISO_8859_1))) {
        to.getOutputStream().write(bytes, 0, size);
      }
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
