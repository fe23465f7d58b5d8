package dev.waybill.benchmarks.features;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import de.bwaldvogel.mongo.MongoServer;
import de.bwaldvogel.mongo.backend.memory.MemoryBackend;
import de.bwaldvogel.mongo.bson.Decimal128;
import de.bwaldvogel.mongo.bson.Document;
import de.bwaldvogel.mongo.bson.ObjectId;
import de.bwaldvogel.mongo.wire.message.MongoMessage;
import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The peak resident memory of loads from MongoDB and from a web API, both served by this process.
 * At scale 1 they have a million orders each, the API in 10,000 pages.
 */
public record RecordJobs(Bench bench, BigDecimal scale) {
  private static final int ORDERS = 1_000_000;
  private static final int PER_PAGE = 100;
  private static final int IDS_PER_SAMPLE = 1_000;
  private static final String SUMS =
      "SELECT concat_ws(' ', count(*), sum(number), sum(total * 100)::BIGINT, sum(len(lines)), count(late)) FROM lineitem";

  public List<Job> jobs() {
    Job.Mark mark = new Job.Mark.Memory(1024);
    return List.of(
        Job.alone("`--memory 512MB`: MongoDB documents into DuckDB", this::fromMongoDb, mark),
        Job.alone("`--memory 512MB`: REST pages into DuckDB", this::fromRest, mark));
  }

  private int orders() {
    return Math.max(1, scale.multiply(BigDecimal.valueOf(ORDERS / PER_PAGE)).intValue()) * PER_PAGE;
  }

  /**
   * The last order has a field that no sample foresees, so that each load takes its longest way.
   */
  private Measurement load(String source) throws Exception {
    DuckDbFile file = new DuckDbFile(bench.scratch("records.duckdb"));
    Files.createDirectories(bench.scratch(""));
    file.delete();
    Measurement measurement = bench.load(source, file.path().toString(), "--memory", "512MB");
    long count = orders();
    long sum = count * (count - 1) / 2;
    String expected = count + " " + sum + " " + sum + " " + 2 * count + " 1";
    String found = file.value(SUMS);
    file.delete();
    if (!found.equals(expected)) {
      throw new IllegalStateException(
          "the table has the count and sums %s, and the source has %s".formatted(found, expected));
    }
    return measurement;
  }

  private Measurement fromRest() throws Exception {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    try {
      return load("rest:http://127.0.0.1:" + server.getAddress().getPort() + "/orders?0");
    } finally {
      server.stop(0);
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      int first = Integer.parseInt(exchange.getRequestURI().getQuery());
      int end = first + PER_PAGE;
      if (end < orders()) {
        exchange.getResponseHeaders().add("Link", "<?" + end + ">; rel=next");
      }
      byte[] body =
          IntStream.range(first, end)
              .mapToObj(this::json)
              .collect(joining(",", "{\"data\":[", "]}"))
              .getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private String json(int number) {
    return "{\"number\":"
        + number
        + ",\"total\":"
        + BigDecimal.valueOf(number, 2)
        + ",\"placed\":\""
        + placed(number)
        + "\",\"note\":\""
        + note(number)
        + "\",\"lines\":[{\"sku\":\"a\",\"weight\":0.5},{\"sku\":\"b\",\"weight\":1.25}]"
        + (number == orders() - 1 ? ",\"late\":true}" : "}");
  }

  private static Instant placed(int number) {
    return Instant.ofEpochSecond(1_900_000_000L + number);
  }

  private static String note(int number) {
    return "order " + number + " is to be left with the neighbour if nobody answers the door";
  }

  private Measurement fromMongoDb() throws Exception {
    MongoServer server = new MongoServer(new Backend());
    server.bind("127.0.0.1", 0);
    try {
      return load(server.getConnectionString() + "/shop");
    } finally {
      server.shutdownNow();
    }
  }

  /** The fake server, filled. Its {@code $sample} fails on large collections. */
  private final class Backend extends MemoryBackend {
    Backend() {
      List<Document> lines =
          List.of(
              new Document("sku", "a").append("weight", 0.5),
              new Document("sku", "b").append("weight", 1.25));
      var orders = resolveDatabase("shop").createCollectionOrThrowIfExists("orders");
      for (int number = 0; number < orders(); number++) {
        Document order =
            new Document("_id", new ObjectId(HexFormat.of().toHexDigits(number).repeat(3)))
                .append("number", number)
                .append("total", new Decimal128(BigDecimal.valueOf(number, 2)))
                .append("placed", placed(number))
                .append("note", note(number))
                .append("lines", lines);
        orders.addDocument(number == orders() - 1 ? order.append("late", true) : order);
      }
    }

    @Override
    public Document handleMessage(MongoMessage message) {
      Document request = message.getDocument();
      if (request.get("pipeline") instanceof List<?> stages) {
        List<Object> changed = new ArrayList<>(stages);
        changed.set(
            0,
            new Document(
                "$match",
                new Document("number", new Document("$mod", List.of(IDS_PER_SAMPLE, 0)))));
        request.put("pipeline", changed);
      }
      return super.handleMessage(message);
    }
  }
}
