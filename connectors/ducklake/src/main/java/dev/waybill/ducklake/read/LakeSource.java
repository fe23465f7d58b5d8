package dev.waybill.ducklake.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.source.View;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.commit.SnapshotCommit;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.files.query.QuerySource;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import dev.waybill.sql.analysis.VersionedTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A lake at one snapshot, as a source of tables and views or of a query's result. */
public final class LakeSource implements Source {
  private final CatalogAddress address;
  private final LakeStore store;
  private final LoadContext context;
  private final List<SourceTable> tables = new ArrayList<>();
  private final List<LakeQuery> viewQueries = new ArrayList<>();
  private boolean whole;

  private LakeSource(CatalogAddress address, @Nullable String dataPath, LoadContext context) {
    this.address = address;
    this.context = context;
    store = new LakeStore(context);
    if (dataPath != null) {
      store.io().adopt(dataPath);
    }
  }

  public static Source open(SourceRequest request, LoadContext context) {
    LakeOptions options = request.lake();
    LakeSource source =
        new LakeSource(
            new CatalogAddress(request.location(), context), options.dataPath(), context);
    LakeMetadata metadata = source.read(request.selection(), options.at(), request.fileOptions());
    if (!request.dataPathIsTargets()) {
      source.store.requireSame(options.dataPath(), metadata.dataPath(), source.address);
    }
    return source;
  }

  /** A query that may read the tables of the lake that is being written. */
  public static Source openQuery(
      SourceRequest request,
      CatalogAddress address,
      LakeMetadata planned,
      @Nullable String dataPath,
      LoadContext context) {
    String sql = requireNonNull(request.selection().query());

    LakeMetadata seen =
        LakeCommit.waiting(address).isEmpty()
            ? planned
            : SnapshotCommit.readAhead(
                address, catalog -> LakeMetadata.read(catalog, address, null, context));
    if (new QueryDependencies(sql, seen, DuckDb.of(context)).isEmpty()
        && (seen.isNew() || !VersionedTable.mayOccurIn(sql))) {
      return new QuerySource(sql, null, request.fileOptions(), context);
    }
    LakeSource source = new LakeSource(address, dataPath, context);
    source.read(request.selection(), null, request.fileOptions());
    return source;
  }

  public static Source openStored(
      TableName table, CatalogAddress address, @Nullable String dataPath, LoadContext context) {

    LakeSource source = new LakeSource(address, dataPath, context);
    source.read(
        new TableSelection(List.of(table.toString()), List.of(), null, null),
        null,
        FileOptions.DEFAULT);
    return source;
  }

  private LakeMetadata read(TableSelection selection, @Nullable String at, FileOptions options) {
    return SnapshotCommit.readAhead(
        address,
        catalog -> {
          LakeMetadata metadata = LakeMetadata.read(catalog, address, at, context);
          Map<Long, TableManifest> known = new HashMap<>();
          Function<LakeTable, TableManifest> data =
              table -> {
                LakeCommit.noteRead(address, table);
                return known.computeIfAbsent(
                    table.id(), id -> TableManifest.read(catalog, metadata, table));
              };
          if (selection.query() != null) {
            List<LakeDatabase> others = new ArrayList<>();
            String sql =
                VersionedTable.replaceAll(
                    selection.query(),
                    DuckDb.of(context),
                    other -> {
                      LakeDatabase database =
                          other.readsChanges()
                              ? new ChangeFeed(other, at, catalog, this)
                              : readAt(other, catalog);
                      others.add(database);
                      return database.name() + ".main." + LakeDatabase.ROWS;
                    });
            tables.add(
                new LakeQuery(
                    sql,
                    null,
                    new SnapshotViews(sql, null, metadata, data, this),
                    others,
                    this,
                    options));
            return metadata;
          }
          List<TableName> all = metadata.names();
          List<TableName> chosen =
              selection.choose(all, LakeMetadata.DEFAULT_SCHEMA, address.location());
          whole = chosen.size() == all.size();
          for (TableName name : chosen) {
            LakeTable table = metadata.table(name);
            if (table != null) {
              tables.add(new LakeSourceTable(data.apply(table), this, null));
            } else {
              String sql = SnapshotViews.queryOf(name);
              LakeQuery view =
                  new LakeQuery(
                      sql,
                      metadata.view(name),
                      new SnapshotViews(sql, name, metadata, data, this),
                      List.of(),
                      this,
                      options);
              tables.add(view);
              viewQueries.add(view);
            }
          }
          return metadata;
        });
  }

  private SnapshotViews readAt(VersionedTable wanted, CatalogTransaction catalog) {
    LakeMetadata then = LakeMetadata.read(catalog, address, wanted.start(), context);
    TableName name =
        new TableName(
            requireNonNullElse(wanted.name().schema(), LakeMetadata.DEFAULT_SCHEMA),
            wanted.name().name());
    if (then.idOf(name).isEmpty()) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "snapshot %s has no table %s; list those that it has with waybill lake tables --at %1$s"
              .formatted(then.head().id(), wanted.name()));
    }
    return new SnapshotViews(
        SnapshotViews.queryOf(name),
        name,
        then,
        table -> TableManifest.read(catalog, then, table),
        this);
  }

  CatalogAddress address() {
    return address;
  }

  LakeStore store() {
    return store;
  }

  LoadContext context() {
    return context;
  }

  TableManifest prune(TableManifest data, List<ColumnPredicate> comparisons) {
    // The files of loads that wait for their commit have no lasting ids yet.
    return LakeCommit.waiting(address).isEmpty()
        ? StatisticsPruning.apply(data, comparisons, address, DuckDb.of(context))
        : data;
  }

  @Override
  public List<SourceTable> tables() {
    return tables;
  }

  @Override
  public List<View> views() {
    // A view needs more of the lake than each view that it reads.
    return whole
        ? viewQueries.stream()
            .sorted(Comparator.comparingInt(LakeQuery::viewsNeeded))
            .map(LakeQuery::asView)
            .toList()
        : List.of();
  }

  @Override
  public void close() {}
}
