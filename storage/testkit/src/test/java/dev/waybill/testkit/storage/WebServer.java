package dev.waybill.testkit.storage;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves files to those who hold its signed query string. Its abilities can be taken away. */
final class WebServer implements TestBucket {
  private static final String SIGNATURE = "k1Zp0canary9Qw7Xy";

  final Map<String, String> redirects = new ConcurrentHashMap<>();
  volatile boolean ranges = true;
  volatile boolean tags = true;
  volatile boolean dates = false;
  volatile boolean lengths = true;

  private final Map<String, byte[]> files = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private final FaultProxy proxy;

  WebServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
    proxy = new FaultProxy(server.getAddress().getPort());
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String key = exchange.getRequestURI().getPath().substring(1);
      byte[] content = files.get(key);
      if (redirects.containsKey(key)) {
        exchange.getResponseHeaders().set("Location", redirects.get(key));
        exchange.sendResponseHeaders(302, -1);
      } else if (!String.valueOf(exchange.getRequestURI().getQuery()).endsWith(SIGNATURE)) {
        exchange.sendResponseHeaders(403, -1);
      } else if (content == null) {
        exchange.sendResponseHeaders(404, -1);
      } else {
        send(exchange, content);
      }
    }
  }

  private void send(HttpExchange exchange, byte[] content) throws IOException {
    if (tags) {
      exchange.getResponseHeaders().set("ETag", "\"" + Arrays.hashCode(content) + "\"");
    }
    if (dates) {
      exchange.getResponseHeaders().set("Last-Modified", "Wed, 01 Jan 2020 00:00:00 GMT");
    }
    String range = ranges ? exchange.getRequestHeaders().getFirst("Range") : null;
    int from = 0;
    int to = content.length;
    if (range != null) {
      String[] ends = range.substring("bytes=".length()).split("-", -1);
      from = Integer.parseInt(ends[0]);
      to = ends[1].isEmpty() ? to : Math.min(to, Integer.parseInt(ends[1]) + 1);
      exchange
          .getResponseHeaders()
          .set("Content-Range", "bytes " + from + "-" + (to - 1) + "/" + content.length);
    }
    exchange.sendResponseHeaders(range == null ? 200 : 206, lengths ? to - from : 0);
    exchange.getResponseBody().write(content, from, to - from);
  }

  @Override
  public String url(String key) {
    return proxy.endpoint() + "/" + key + "?expires=1/2.3&mac=" + SIGNATURE;
  }

  @Override
  public String secret() {
    return SIGNATURE;
  }

  @Override
  public void put(String key, byte[] content) {
    files.put(key, content);
  }

  @Override
  public byte[] get(String key) {
    return files.get(key);
  }

  @Override
  public List<String> keys() {
    return files.keySet().stream().sorted().toList();
  }

  @Override
  public FaultProxy proxy() {
    return proxy;
  }

  @Override
  public void close() {
    proxy.close();
    server.stop(0);
    threads.shutdownNow();
  }
}
