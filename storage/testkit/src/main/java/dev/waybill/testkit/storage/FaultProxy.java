package dev.waybill.testkit.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands before an HTTP server on the loopback interface, counts what passes and breaks what it is
 * told to. A rule's pattern is looked for in a request's line and headers: {@code "^GET .*\\.csv"}.
 */
public final class FaultProxy implements AutoCloseable {
  public static final int ALWAYS = Integer.MAX_VALUE;

  private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");

  private sealed interface Fault {}

  private record Answer(int status) implements Fault {}

  private record Cut(long after) implements Fault {}

  private record Stall(long after) implements Fault {}

  private record StallRequest() implements Fault {}

  private record Throttle(long pauseMillis) implements Fault {}

  private record LoseReply() implements Fault {}

  private record Before(Runnable action) implements Fault {}

  private record Rule(Pattern requests, AtomicInteger left, Fault fault) {}

  private final int serverPort;
  private final ServerSocket listener;
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final AtomicLong downloaded = new AtomicLong();

  public FaultProxy(int serverPort) {
    this.serverPort = serverPort;
    try {
      listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    background(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            background(() -> serve(client));
          }
        });
  }

  public String endpoint() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** Answers with this status in the server's place. */
  public void answer(String pattern, int times, int status) {
    add(pattern, times, new Answer(status));
  }

  /** Breaks the connection after so many bytes of the reply's body. */
  public void cut(String pattern, int times, long after) {
    add(pattern, times, new Cut(after));
  }

  /** Lets the server act, and then breaks the connection without a reply. */
  public void loseReply(String pattern, int times) {
    add(pattern, times, new LoseReply());
  }

  /** Takes nothing of the request's body, and never answers. */
  public void stall(String pattern, int times) {
    add(pattern, times, new StallRequest());
  }

  /**
   * Lets the server act, and falls silent after so many bytes of the reply's body; with -1, before
   * its head.
   */
  public void stallReply(String pattern, int times, long after) {
    add(pattern, times, new Stall(after));
  }

  /** Takes the request's body slowly, with a pause after each 64 KB. */
  public void throttle(String pattern, long pauseMillis) {
    add(pattern, ALWAYS, new Throttle(pauseMillis));
  }

  /** Runs an action before the server sees the request. */
  public void before(String pattern, int times, Runnable action) {
    add(pattern, times, new Before(action));
  }

  private void add(String pattern, int times, Fault fault) {
    rules.add(new Rule(Pattern.compile(pattern), new AtomicInteger(times), fault));
  }

  /** Forgets the rules and the counts. */
  public void reset() {
    rules.clear();
    requests.clear();
    downloaded.set(0);
  }

  /** The line and headers of each request so far. */
  public List<String> requests() {
    return List.copyOf(requests);
  }

  /** The bytes of all replies' bodies, with those that a client left in its socket's buffer. */
  public long bytesDownloaded() {
    return downloaded.get();
  }

  private void serve(Socket client) throws IOException {
    try (client) {
      client.setSendBufferSize(64 << 10);
      client.setTcpNoDelay(true);
      InputStream request = new BufferedInputStream(client.getInputStream());
      OutputStream reply = client.getOutputStream();
      String head = head(request);
      requests.add(head);
      Fault fault = new Cut(Long.MAX_VALUE);
      for (Rule rule : rules) {
        if (rule.requests().matcher(head).find() && rule.left().getAndDecrement() > 0) {
          if (rule.fault() instanceof Before before) {
            before.action().run();
          } else {
            fault = rule.fault();
            break;
          }
        }
      }
      // The body is taken in whatever the answer, so that the client gets to read that answer.
      if (Pattern.compile("(?im)^expect: 100").matcher(head).find()) {
        reply.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
      }
      if (fault instanceof StallRequest) {
        awaitClose();
        return;
      }
      Matcher length = LENGTH.matcher(head);
      int size = length.find() ? Integer.parseInt(length.group(1)) : 0;
      if (fault instanceof Throttle throttle) {
        // A large buffer would let the client finish long before its bytes are taken.
        client.setReceiveBufferSize(256 << 10);
        forward(head, readSlowly(request, size, throttle), new Cut(Long.MAX_VALUE), reply);
        return;
      }
      byte[] body = request.readNBytes(size);
      if (fault instanceof Answer answer) {
        reply.write(closing("HTTP/1.1 " + answer.status() + " Fault\r\nContent-Length: 0\r\n\r\n"));
      } else if (fault instanceof Stall stall) {
        forward(head, body, stall.after() < 0 ? new LoseReply() : new Cut(stall.after()), reply);
        awaitClose();
      } else {
        forward(head, body, fault, reply);
      }
    }
  }

  private static byte[] readSlowly(InputStream request, int size, Throttle throttle)
      throws IOException {
    byte[] body = new byte[size];
    for (int at = 0; at < size; at += 64 << 10) {
      request.readNBytes(body, at, Math.min(64 << 10, size - at));
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(throttle.pauseMillis()));
    }
    return body;
  }

  private void awaitClose() {
    try {
      closed.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void forward(String head, byte[] body, Fault fault, OutputStream reply)
      throws IOException {
    try (Socket server = new Socket(listener.getInetAddress(), serverPort)) {
      server.setTcpNoDelay(true);
      background(
          () -> {
            server.getOutputStream().write(closing(head));
            server.getOutputStream().write(body);
          });
      InputStream answer = new BufferedInputStream(server.getInputStream());
      String status = head(answer);
      if (status.startsWith("HTTP/1.1 100")) {
        status = head(answer);
      }
      if (!(fault instanceof Cut cut)) {
        answer.transferTo(OutputStream.nullOutputStream());
        return;
      }
      reply.write(closing(status));
      byte[] buffer = new byte[64 << 10];
      for (long left = cut.after(); left > 0; ) {
        int count = answer.read(buffer, 0, (int) Math.min(buffer.length, left));
        if (count < 0) {
          break;
        }
        downloaded.addAndGet(count);
        reply.write(buffer, 0, count);
        left -= count;
      }
    }
  }

  /** One request to a connection spares parsing where a body ends. */
  private static byte[] closing(String head) {
    return head.replaceAll("(?im)^connection:.*\r\n", "")
        .replace("\r\n\r\n", "\r\nConnection: close\r\n\r\n")
        .getBytes(ISO_8859_1);
  }

  private static String head(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    return head.toString();
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void background(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                // One side has hung up, which the other then sees.
              }
            },
            "fault-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    closed.countDown();
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
