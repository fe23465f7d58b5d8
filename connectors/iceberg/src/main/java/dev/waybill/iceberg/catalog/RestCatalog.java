package dev.waybill.iceberg.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.net.Peer;
import dev.waybill.api.net.SilenceLimits;
import dev.waybill.api.source.TableSelection;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.iceberg.io.StoreSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/** A connection to a REST catalog. Its methods throw what Iceberg's library throws. */
public final class RestCatalog implements AutoCloseable {
  static final String CONNECT = "connect";

  private final IcebergAddress address;
  private final LoadContext context;
  private final SessionCatalog.SessionContext user = SessionCatalog.SessionContext.createEmpty();
  private final RESTSessionCatalog client;

  public RestCatalog(IcebergAddress address, IcebergFailures failures, LoadContext context) {
    this.address = address;
    this.context = context;
    Peer peer = new Peer(address.toString(), context.cancellation());
    client =
        new RESTSessionCatalog(
            config ->
                WatchedClient.of(
                    HTTPClient.builder(config)
                        .uri(config.get("uri"))
                        .withHeaders(RESTUtil.configHeaders(config))
                        .build(),
                    peer,
                    context.cancellation()),
            (session, config) ->
                new StoreIo(context, new StoreSettings(address.storeSettings(), config)));
    Map<String, String> properties = new HashMap<>(clientSettings());
    properties.putAll(address.catalogProperties());
    try {
      client.initialize("iceberg", properties);
    } catch (RuntimeException e) {
      close();
      throw failures.explain(CONNECT, e);
    }
  }

  private static Map<String, String> clientSettings() {
    return Map.of(
        "rest.client.connection-timeout-ms", "30000",
        "rest.client.socket-timeout-ms", Long.toString(SilenceLimits.current().limit().toMillis()),
        "rest.client.max-retries", "3",
        "rest-metrics-reporting-enabled", "false",
        // A cached table would come with its old credentials.
        "rest-table-cache.max-entries", "0",
        "header.X-Iceberg-Access-Delegation", "vended-credentials");
  }

  /** A schema's name has a dot between the levels of its namespace. */
  public TableIdentifier tableId(TableName name) {
    return TableIdentifier.of(
        Namespace.of(requireNonNullElse(name.schema(), address.namespace()).split("\\.", -1)),
        name.name());
  }

  /** Every namespace that the user may list, at any depth. */
  public List<Namespace> namespaces() {
    Set<Namespace> seen = new LinkedHashSet<>(client.listNamespaces(user, Namespace.empty()));
    List<Namespace> level = List.copyOf(seen);
    while (!level.isEmpty()) {
      level =
          level.stream()
              .flatMap(namespace -> children(namespace).stream())
              .filter(seen::add)
              .toList();
    }
    return List.copyOf(seen);
  }

  private List<Namespace> children(Namespace parent) {
    try {
      return client.listNamespaces(user, parent);
    } catch (BadRequestException | NoSuchNamespaceException e) {
      // The catalog has only one level.
      return List.of();
    }
  }

  public List<TableName> tables(List<Namespace> namespaces) {
    return list(namespaces, namespace -> client.listTables(user, namespace));
  }

  /**
   * The tables that a selection's patterns choose.
   *
   * @param onListing hears of the namespaces if all must be listed
   */
  public List<TableName> choose(TableSelection selection, Consumer<List<Namespace>> onListing) {
    // Listing a whole catalog is slow, and often not allowed.
    List<Namespace> named =
        selection.patterns().stream()
            .map(pattern -> tableId(TableName.parse(pattern)).namespace())
            .distinct()
            .toList();
    if (!named.isEmpty()
        && named.stream().noneMatch(namespace -> namespace.toString().contains("*"))) {
      List<List<TableName>> found =
          named.stream().map(namespace -> tables(List.of(namespace))).toList();
      if (found.stream().noneMatch(List::isEmpty)) {
        return selection.choose(
            found.stream().flatMap(List::stream).toList(), address.namespace(), address.shown());
      }
    }
    List<Namespace> all = namespaces();
    onListing.accept(all);
    return selection.choose(tables(all), address.namespace(), address.shown());
  }

  /** Those that the user may list. */
  public List<TableName> views(List<Namespace> namespaces) {
    try {
      return list(namespaces, namespace -> client.listViews(user, namespace));
    } catch (ForbiddenException | UnsupportedOperationException e) {
      return List.of();
    }
  }

  private List<TableName> list(
      List<Namespace> namespaces, Function<Namespace, List<TableIdentifier>> listing) {
    List<TableName> names = new ArrayList<>();
    for (Namespace namespace : namespaces) {
      context.cancellation().throwIfCancelled();
      try {
        listing
            .apply(namespace)
            .forEach(
                id -> names.add(new TableName(String.join(".", namespace.levels()), id.name())));
      } catch (NoSuchNamespaceException e) {
        // It holds nothing.
      }
    }
    names.sort(Comparator.comparing(TableName::toString));
    return names;
  }

  /** The table as it is now; null if there is none. */
  public @Nullable BaseTable load(TableName name) {
    TableIdentifier id = tableId(name);
    // The client would take a missing "files" or "history" for a part of another table.
    if (MetadataTableType.from(id.name()) != null
        && tables(List.of(id.namespace())).stream()
            .noneMatch(table -> table.name().equals(id.name()))) {
      return null;
    }
    try {
      return renewing(() -> (BaseTable) client.loadTable(user, id));
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return null;
    }
  }

  /** Makes a table's namespace, and returns the levels that were missing, outermost first. */
  public List<Namespace> makeNamespace(TableName table) {
    String[] levels = tableId(table).namespace().levels();
    List<Namespace> made = new ArrayList<>();
    for (int depth = 1; depth <= levels.length; depth++) {
      Namespace namespace = Namespace.of(Arrays.copyOf(levels, depth));
      try {
        if (!client.namespaceExists(user, namespace)) {
          client.createNamespace(user, namespace, new HashMap<>());
          made.add(namespace);
        }
      } catch (AlreadyExistsException e) {
        // Another writer was faster.
      }
    }
    return made;
  }

  /** Has the catalog choose a new table's place and field ids. No reader sees the table yet. */
  public BaseTransaction stageTable(
      TableName name, Schema schema, PartitionSpec spec, Map<String, String> properties) {
    Supplier<Catalog.TableBuilder> table =
        () ->
            client
                .buildTable(user, tableId(name), schema)
                .withPartitionSpec(spec)
                .withProperties(properties);
    BaseTransaction staged = (BaseTransaction) table.get().createTransaction();
    String location = staged.table().location();
    // Until it is in the catalog, only staging it again gives credentials for its place.
    StoreIo.of(staged.table())
        .renewFrom(
            () ->
                requireNonNullElseGet(
                    load(name),
                    () -> table.get().withLocation(location).createTransaction().table()));
    return staged;
  }

  /** Has a table's store take new credentials from loading it again. */
  private static BaseTable renewing(Supplier<BaseTable> loader) {
    BaseTable table = StoreIo.prepare(loader.get());
    StoreIo.of(table).renewFrom(loader::get);
    return table;
  }

  public void commitTogether(List<TableCommit> commits) {
    client.commitTransaction(user, commits);
  }

  public void drop(TableName table) {
    client.dropTable(user, tableId(table));
  }

  /** Fails if it holds anything. */
  public void drop(Namespace namespace) {
    client.dropNamespace(user, namespace);
  }

  @Override
  public void close() {
    try {
      client.close();
    } catch (IOException e) {
      // It holds only idle connections.
    }
  }
}
