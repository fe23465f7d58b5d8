package dev.waybill.iceberg.source;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TableSelection;
import dev.waybill.files.table.ListedQuery;
import dev.waybill.files.table.ListedTable;
import dev.waybill.files.table.ListingSource;
import dev.waybill.iceberg.catalog.IcebergAddress;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.catalog.Placeholder;
import dev.waybill.iceberg.catalog.RestCatalog;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.QueryNames;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.Namespace;
import org.jspecify.annotations.Nullable;

/** The chosen tables of a catalog, or one table's folder, each at one snapshot. */
public final class IcebergSource implements ListingSource {
  private static final int MOST_LOOKS = 4;

  private final IcebergAddress address;
  private final LoadContext context;
  private final IcebergFailures failures;
  private final Closer closer = new Closer();

  private final List<String> notices = new ArrayList<>();
  private final List<IcebergTable> chosen = new ArrayList<>();
  private @Nullable ListedQuery query;

  private IcebergSource(Location location, LoadContext context) {
    this.context = context;
    address = new IcebergAddress(location, System.getenv());
    failures = new IcebergFailures(address, ErrorCode.SOURCE_FAILED);
  }

  public static ListingSource open(
      Location location,
      TableSelection selection,
      @Nullable String at,
      FileOptions options,
      LoadContext context) {
    IcebergSource source = new IcebergSource(location, context);
    try {
      source.read(selection, at, options);
      return source;
    } catch (RuntimeException e) {
      source.close();
      throw source.failures.explain("read the tables", e);
    }
  }

  private void read(TableSelection selection, @Nullable String at, FileOptions options) {
    (address.isCatalog() ? fromCatalog(selection, at) : fromFolder(selection))
        .forEach(
            (name, table) ->
                chosen.add(
                    new IcebergTable(
                        TableVersion.at(name, table, at, context),
                        address,
                        failures,
                        context,
                        null)));
    String sql = selection.query();
    if (sql != null) {
      QueryNames names = QueryNames.in(sql, DuckDb.of(context));
      query =
          new ListedQuery(
              sql,
              chosen.stream().map(table -> table.listedFor(names)).toList(),
              address.namespace(),
              options,
              context);
    }
  }

  private Map<TableName, BaseTable> fromFolder(TableSelection selection) {
    MetadataFolder folder = new MetadataFolder(address, context);
    TableName name = new TableName(null, folder.name());
    selection.choose(List.of(name), null, address.shown());
    notices.addAll(folder.notices());
    return Map.of(name, folder.load());
  }

  private Map<TableName, BaseTable> fromCatalog(TableSelection selection, @Nullable String at) {
    RestCatalog catalog = closer.add(new RestCatalog(address, failures, context));
    List<TableName> names = choose(selection, catalog);
    Map<TableName, BaseTable> tables = load(names, catalog);
    // Tables that are the same at two looks were all so at one moment between them.
    for (int looks = 2; names.size() > 1 && at == null; looks++) {
      List<Long> before = snapshots(tables);
      tables = load(names, catalog);
      if (before.equals(snapshots(tables))) {
        break;
      }
      if (looks == MOST_LOOKS) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "the tables of %s keep changing, so their snapshots would be of different moments; name one with --at %s"
                .formatted(address, Instant.now().truncatedTo(ChronoUnit.MILLIS)));
      }
    }
    return withoutPlaceholders(tables);
  }

  private Map<TableName, BaseTable> withoutPlaceholders(Map<TableName, BaseTable> tables) {
    List<TableName> unfinished =
        tables.entrySet().stream()
            .filter(each -> Placeholder.is(each.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    if (unfinished.isEmpty()) {
      return tables;
    }
    unfinished.forEach(tables::remove);
    if (tables.isEmpty()) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "table %s only holds the place for a load that has not committed; wait for that load, or run it again"
              .formatted(unfinished.get(0)));
    }
    notices.add(
        "the load leaves out %s, such as %s, that another load began and has not committed"
            .formatted(Texts.count(unfinished.size(), "table"), unfinished.get(0)));
    return tables;
  }

  private List<TableName> choose(TableSelection selection, RestCatalog catalog) {
    if (selection.query() != null) {
      QueryNames names = QueryNames.in(selection.query(), DuckDb.of(context));
      return catalog.tables(catalog.namespaces()).stream()
          .filter(table -> names.mayRead(table.name()))
          .filter(
              table ->
                  address.namespace().equals(table.schema())
                      || names.mayRead(requireNonNull(table.schema()), table.name()))
          .toList();
    }
    return catalog.choose(selection, all -> noteViews(selection, all, catalog));
  }

  private void noteViews(TableSelection selection, List<Namespace> all, RestCatalog catalog) {
    List<TableName> views = selection.patterns().isEmpty() ? catalog.views(all) : List.of();
    if (!views.isEmpty()) {
      notices.add(
          "the load leaves out %s, such as %s; --from-table reads no view either, as its SQL is another engine's"
              .formatted(Texts.count(views.size(), "view"), views.get(0)));
    }
  }

  private Map<TableName, BaseTable> load(List<TableName> names, RestCatalog catalog) {
    List<BaseTable> loaded =
        Threads.map("iceberg", names, context.jobs(), name -> load(name, catalog));
    Map<TableName, BaseTable> tables = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      tables.put(names.get(i), loaded.get(i));
    }
    return tables;
  }

  private BaseTable load(TableName name, RestCatalog catalog) {
    return failures.during(
        "read table " + name,
        () ->
            Optional.ofNullable(catalog.load(name))
                .orElseThrow(
                    () ->
                        new LoadException(
                            ErrorCode.SOURCE_NOT_FOUND,
                            "%s lists table %s, and does not have it; load again, or leave it out with --exclude"
                                .formatted(address, name))));
  }

  private static List<Long> snapshots(Map<TableName, BaseTable> tables) {
    return tables.values().stream()
        .map(table -> table.currentSnapshot() == null ? -1 : table.currentSnapshot().snapshotId())
        .toList();
  }

  @Override
  public List<SourceTable> tables() {
    return query != null ? List.of(query) : List.copyOf(chosen);
  }

  @Override
  public List<ListedTable> listed() {
    return chosen.stream().map(IcebergTable::listed).toList();
  }

  @Override
  public List<String> notices() {
    return notices;
  }

  @Override
  public void close() {
    closer.close();
  }
}
