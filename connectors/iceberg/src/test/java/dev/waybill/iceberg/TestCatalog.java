package dev.waybill.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.TableName;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.type.DataType;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.storage.S3Server;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.util.ByteBuffers;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.jspecify.annotations.Nullable;

/** Iceberg's own REST server over an empty catalog, and its own reader. One is served at a time. */
final class TestCatalog implements TestTarget {
  /** Stands between a request and the catalog. */
  interface Meddler {
    void handle(HttpServletRequest request, HttpServletResponse response, Runnable catalog)
        throws IOException;
  }

  private static volatile @Nullable TestCatalog served;
  private static final int PORT = start();

  volatile Meddler meddler = (request, response, catalog) -> catalog.run();
  volatile Map<String, String> config = Map.of();

  /** The settings that come with each reply about a table. */
  volatile Supplier<Map<String, String>> vended = Map::of;

  volatile boolean hasTransactions = true;
  final InMemoryCatalog backend = new InMemoryCatalog();

  private final RESTCatalogServlet servlet;
  private final String warehouse;
  private final FileIO io;

  TestCatalog(Path warehouse) {
    this(warehouse.toString(), new TestIo(null));
  }

  TestCatalog(String warehouse, FileIO io) {
    this.warehouse = warehouse;
    this.io = io;
    backend.initialize("test", Map.of("warehouse", warehouse));
    servlet =
        new RESTCatalogServlet(
            new RESTCatalogAdapter(backend) {
              @Override
              protected <T extends RESTResponse> T execute(
                  HTTPRequest request,
                  Class<T> type,
                  Consumer<ErrorResponse> errors,
                  Consumer<Map<String, String>> headers) {
                T response = super.execute(request, type, errors, headers);
                if (response instanceof LoadTableResponse table) {
                  return type.cast(
                      LoadTableResponse.builder()
                          .withTableMetadata(table.tableMetadata())
                          .addAllConfig(vended.get())
                          .build());
                }
                return response instanceof ConfigResponse stated
                    ? type.cast(adjusted(stated))
                    : response;
              }
            });
    served = this;
  }

  /** A catalog whose files are in a bucket, and which hands its clients the keys. */
  static TestCatalog in(S3Server.Bucket bucket) {
    TestCatalog catalog =
        new TestCatalog("s3://" + bucket.name() + "/warehouse", new TestIo(bucket));
    catalog.config =
        Map.of(
            "s3.endpoint",
            bucket.proxy().endpoint(),
            "client.region",
            "us-east-1",
            "s3.access-key-id",
            S3Server.KEY_ID,
            "s3.secret-access-key",
            S3Server.SECRET);
    return catalog;
  }

  private ConfigResponse adjusted(ConfigResponse stated) {
    return ConfigResponse.builder()
        .withDefaults(new HashMap<>(config))
        .withOverrides(stated.overrides())
        .withEndpoints(
            stated.endpoints().stream()
                .filter(
                    endpoint -> hasTransactions || !endpoint.equals(Endpoint.V1_COMMIT_TRANSACTION))
                .toList())
        .build();
  }

  private static int start() {
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    ServerConnector connector = (ServerConnector) server.getConnectors()[0];
    connector
        .getConnectionFactory(HttpConnectionFactory.class)
        .getHttpConfiguration()
        .setUriCompliance(UriCompliance.UNSAFE);
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(
        new ServletHolder(
            new HttpServlet() {
              @Override
              protected void service(HttpServletRequest request, HttpServletResponse response)
                  throws IOException {
                TestCatalog catalog = requireNonNull(served);
                try {
                  catalog.meddler.handle(request, response, () -> catalog.serve(request, response));
                } catch (RuntimeException | LinkageError e) {
                  // A client would try a 500 again and again.
                  answer(response, 400, e.toString());
                }
              }
            }),
        "/*");
    server.setHandler(context);
    try {
      server.start();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    return connector.getLocalPort();
  }

  private void serve(HttpServletRequest request, HttpServletResponse response) {
    try {
      response.setCharacterEncoding("UTF-8");
      request.setCharacterEncoding("UTF-8");
      servlet.service(request, response);
    } catch (IOException | ServletException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Has the catalog do what was asked, with a reply that goes nowhere. */
  void serveUnheard(HttpServletRequest request, HttpServletResponse response) {
    serve(
        request,
        new HttpServletResponseWrapper(response) {
          @Override
          public PrintWriter getWriter() {
            return new PrintWriter(Writer.nullWriter());
          }
        });
  }

  static boolean isCommit(HttpServletRequest request) {
    return request.getMethod().equals("POST")
        && request.getRequestURI().matches(".*/(tables/.+|transactions/commit)");
  }

  static void answer(HttpServletResponse response, int status, String message) throws IOException {
    response.reset();
    response.setStatus(status);
    response
        .getWriter()
        .write(
            "{\"error\":{\"message\":\"%s\",\"type\":\"Test\",\"code\":%s}}"
                .formatted(message, status));
  }

  static TableIdentifier id(TableName name) {
    return TableIdentifier.of(
        Namespace.of(requireNonNullElse(name.schema(), "default").split("\\.", -1)), name.name());
  }

  /** The server keeps metadata files in memory, and all others are real. */
  Table table(TableName name) {
    TableOperations stored = ((BaseTable) backend.loadTable(id(name))).operations();
    return new BaseTable(
        new TableOperations() {
          @Override
          public TableMetadata current() {
            return stored.current();
          }

          @Override
          public TableMetadata refresh() {
            return stored.refresh();
          }

          @Override
          public void commit(TableMetadata base, TableMetadata metadata) {
            stored.commit(base, metadata);
          }

          @Override
          public FileIO io() {
            return io;
          }

          @Override
          public String metadataFileLocation(String file) {
            return stored.metadataFileLocation(file);
          }

          @Override
          public LocationProvider locationProvider() {
            return stored.locationProvider();
          }
        },
        name.name());
  }

  Table table(String name) {
    return table(TableName.parse(name));
  }

  Table create(TableName name, Schema schema, PartitionSpec spec, int formatVersion) {
    if (!backend.namespaceExists(id(name).namespace())) {
      backend.createNamespace(id(name).namespace());
    }
    backend.createTable(
        id(name), schema, spec, Map.of("format-version", Integer.toString(formatVersion)));
    return table(name);
  }

  Table create(String name, Schema schema, PartitionSpec spec, int formatVersion) {
    return create(TableName.parse(name), schema, spec, formatVersion);
  }

  @Override
  public String location() {
    return "iceberg:http://127.0.0.1:" + PORT;
  }

  @Override
  public void execute(String sql) {
    throw new UnsupportedOperationException("a catalog runs no SQL");
  }

  @Override
  public List<String> tables() {
    return backend.listNamespaces().stream()
        .flatMap(namespace -> backend.listTables(namespace).stream())
        .map(TableIdentifier::name)
        .sorted()
        .toList();
  }

  List<@Nullable String> values(String table, String column) {
    return values(TableName.parse(table), column, DataType.VARCHAR);
  }

  @Override
  public List<@Nullable String> values(TableName table, String column, DataType type) {
    List<@Nullable String> values = new ArrayList<>();
    Rows.read(table(table), Expressions.alwaysTrue()).stream()
        .sorted(Comparator.comparingLong(row -> ((Number) row.getField("id")).longValue()))
        .map(row -> plain(row.getField(column)))
        .forEach(
            value ->
                values.add(
                    value == null
                        ? null
                        : value instanceof List || value instanceof Map
                            ? new ObjectMapper().valueToTree(value).toString()
                            : value.toString()));
    return values;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Record row) {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      row.struct()
          .fields()
          .forEach(field -> members.put(field.name(), plain(row.getField(field.name()))));
      return members;
    }
    if (value instanceof ByteBuffer bytes) {
      return HexFormat.of().withPrefix("\\x").formatHex(ByteBuffers.toByteArray(bytes));
    }
    if (value instanceof LocalDateTime || value instanceof OffsetDateTime) {
      return DateTimeFormatter.ISO_DATE_TIME.format((Temporal) value);
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value;
  }

  @Override
  public boolean refuses(DataType type, String value) {
    return switch (type.kind()) {
      case HUGEINT, UHUGEINT -> value.replace("-", "").length() > 38;
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
          value.endsWith("infinity") || value.equals("24:00:00");
      default -> false;
    };
  }

  @Override
  public void drop(String table) {
    backend.dropTable(id(TableName.parse(table)), false);
  }

  @Override
  public void renameColumn(String table, String from, String to) {
    table(table).updateSchema().renameColumn(from, to).commit();
  }

  /** For a warehouse on disk. */
  @Override
  public List<String> leftovers() {
    String kept =
        ".waybill-kept-"
            + DigestText.digest(System.getProperty("user.name") + " " + location() + "/?");
    try (Stream<Path> staged = Files.walk(Path.of(warehouse));
        Stream<Path> temporary = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
      return Stream.concat(
              staged.map(Path::toString).filter(path -> path.contains(".waybill-")),
              temporary.map(Path::toString).filter(path -> path.contains(kept)))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
