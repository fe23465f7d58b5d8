package dev.waybill.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.http.GenericUrl;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.model.Objects;
import com.google.api.services.storage.model.StorageObject;
import com.google.cloud.storage.contrib.nio.testing.LocalStorageHelper;
import com.google.cloud.storage.spi.v1.StorageRpc;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.testkit.storage.FaultProxy;
import dev.waybill.testkit.storage.TestBucket;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Google's in-memory fake, which is no server, behind as much of the JSON API as Waybill uses. The
 * fake keeps the objects; generations, pages and upload sessions are added here.
 */
final class FakeGcs implements TestBucket {
  static final String TOKEN = "ya29canary0Token7Qw";
  private static final String BUCKET = "bucket";
  private static final GsonFactory JSON = GsonFactory.getDefaultInstance();

  private record Session(
      StorageObject object, @Nullable Object ifGeneration, ByteArrayOutputStream bytes) {}

  private final StorageRpc fake =
      (StorageRpc) new LocalStorageHelper.FakeStorageRpcFactory().create(null);
  private final Map<String, Session> sessions = new ConcurrentHashMap<>();
  private final AtomicLong numbers = new AtomicLong();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private final FaultProxy proxy;

  FakeGcs() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
    proxy = new FaultProxy(server.getAddress().getPort());
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      GenericUrl url = new GenericUrl(proxy.endpoint() + exchange.getRequestURI());
      String path = exchange.getRequestURI().getPath();
      byte[] body = exchange.getRequestBody().readAllBytes();
      if (!("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
        fail(exchange, 401, "Invalid Credentials");
      } else if (path.startsWith("/session/")) {
        continueUpload(exchange, path, body);
      } else if (!path.matches("(?s)(/upload|/download)?/storage/v1/b/" + BUCKET + "/o(/.+)?")) {
        fail(exchange, 404, "The specified bucket does not exist.");
      } else if (path.startsWith("/upload/")) {
        String session = "/session/" + numbers.incrementAndGet();
        StorageObject object = JSON.fromString(new String(body, UTF_8), StorageObject.class);
        Object ifGeneration = url.getFirst("ifGenerationMatch");
        sessions.put(session, new Session(object, ifGeneration, new ByteArrayOutputStream()));
        exchange.getResponseHeaders().set("Location", proxy.endpoint() + session);
        exchange.sendResponseHeaders(200, -1);
      } else if (path.endsWith(BUCKET + "/o")) {
        send(exchange, 200, JSON.toByteArray(list(url)));
      } else {
        serveObject(exchange, url, path.substring(path.indexOf("/o/") + 3));
      }
    }
  }

  private void serveObject(HttpExchange exchange, GenericUrl url, String key) throws IOException {
    StorageObject object = fake.get(named(key), Map.of());
    if (object == null) {
      fail(exchange, 404, "No such object");
    } else if (exchange.getRequestMethod().equals("DELETE")) {
      fake.delete(object, Map.of());
      exchange.sendResponseHeaders(204, -1);
    } else if (!"media".equals(url.getFirst("alt"))) {
      send(exchange, 200, JSON.toByteArray(object));
    } else if (!object.getGeneration().toString().equals(url.getFirst("ifGenerationMatch"))) {
      fail(exchange, 412, "Precondition Failed");
    } else {
      String[] range = exchange.getRequestHeaders().getFirst("Range").split("[=-]", -1);
      int from = Integer.parseInt(range[1]);
      int length = Integer.parseInt(range[2]) + 1 - from;
      exchange.sendResponseHeaders(206, length);
      exchange.getResponseBody().write(get(key), from, length);
    }
  }

  private Objects list(GenericUrl url) {
    String prefix = url.getFirst("prefix") instanceof String given ? given : "";
    TreeMap<String, StorageObject> entries = new TreeMap<>();
    for (StorageObject object : fake.list(BUCKET, Map.of()).y()) {
      String key = object.getName();
      int slash = url.containsKey("delimiter") ? key.indexOf('/', prefix.length()) : -1;
      if (key.startsWith(prefix)) {
        entries.put(slash < 0 ? key : key.substring(0, slash + 1), object);
      }
    }
    int from = url.getFirst("pageToken") instanceof String token ? Integer.parseInt(token) : 0;
    int to = Math.min(entries.size(), from + Integer.parseInt((String) url.getFirst("maxResults")));
    List<String> page = new ArrayList<>(entries.keySet()).subList(from, to);
    return new Objects()
        .setItems(page.stream().filter(key -> !key.endsWith("/")).map(entries::get).toList())
        .setPrefixes(page.stream().filter(key -> key.endsWith("/")).toList())
        .setNextPageToken(to < entries.size() ? String.valueOf(to) : null);
  }

  private void continueUpload(HttpExchange exchange, String path, byte[] body) throws IOException {
    Session session = sessions.get(path);
    if (exchange.getRequestMethod().equals("DELETE")) {
      sessions.remove(path);
      fail(exchange, 499, "Cancelled");
      return;
    }
    if (session == null) {
      send(exchange, 200, "{}".getBytes(UTF_8));
      return;
    }
    String[] range = exchange.getRequestHeaders().getFirst("Content-Range").split("[ /]", -1);
    if (range[1].startsWith(session.bytes().size() + "-")) {
      session.bytes().write(body);
    }
    if (session.bytes().size() < Long.parseLong(range[2])) {
      if (session.bytes().size() > 0) {
        exchange.getResponseHeaders().set("Range", "bytes=0-" + (session.bytes().size() - 1));
      }
      exchange.sendResponseHeaders(308, -1);
    } else if (session.ifGeneration() != null
        && !session.ifGeneration().equals(generation(session.object().getName()))) {
      fail(exchange, 412, "Precondition Failed");
    } else {
      sessions.remove(path);
      store(session.object().setBucket(BUCKET), session.bytes().toByteArray());
      send(exchange, 200, JSON.toByteArray(session.object()));
    }
  }

  private static void fail(HttpExchange exchange, int status, String message) throws IOException {
    String error = "{\"error\":{\"code\":" + status + ",\"message\":\"" + message + "\"}}";
    send(exchange, status, error.getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int status, byte[] json) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "application/json; charset=UTF-8");
    exchange.sendResponseHeaders(status, json.length);
    exchange.getResponseBody().write(json);
  }

  /** 0 stands for no object. */
  private String generation(String key) {
    return keys().contains(key) ? fake.get(named(key), Map.of()).getGeneration().toString() : "0";
  }

  private static StorageObject named(String key) {
    return new StorageObject().setBucket(BUCKET).setName(key);
  }

  private void store(StorageObject object, byte[] content) {
    object.setGeneration(numbers.incrementAndGet()).setSize(BigInteger.valueOf(content.length));
    fake.create(object, new ByteArrayInputStream(content), Map.of());
  }

  int unfinishedUploads() {
    return sessions.size();
  }

  @Override
  public String url(String key) {
    return "gs://%s/%s?endpoint=%s&retries=3&access_token=%s"
        .formatted(BUCKET, key, proxy.endpoint(), TOKEN);
  }

  @Override
  public String secret() {
    return TOKEN;
  }

  @Override
  public void put(String key, byte[] content) {
    store(named(key), content);
  }

  @Override
  public byte[] get(String key) {
    return fake.load(named(key), Map.of());
  }

  @Override
  public List<String> keys() {
    List<String> keys = new ArrayList<>();
    fake.list(BUCKET, Map.of()).y().forEach(object -> keys.add(object.getName()));
    return keys.stream().sorted().toList();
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
    // All fakes share their objects.
    keys().forEach(key -> fake.delete(named(key), Map.of()));
  }
}
