package dev.waybill.ducklake;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.source.View;
import dev.waybill.files.query.QuerySource;
import dev.waybill.files.table.Comparison;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lake at one snapshot, as a source of tables and views or of a query's result. */
final class LakeSource implements Source {
  private final CatalogAddress address;
  private final DataStore store;
  private final LoadContext context;
  private final List<SourceTable> tables = new ArrayList<>();
  private final List<LakeQuery> viewQueries = new ArrayList<>();
  private boolean whole;

  private LakeSource(CatalogAddress address, @Nullable String dataPath, LoadContext context) {
    this.address = address;
    this.context = context;
    store = new DataStore(context);
    if (dataPath != null) {
      store.adopt(dataPath);
    }
  }

  static Source open(SourceRequest request, LoadContext context) {
    LakeOptions options = request.lake();
    LakeSource source =
        new LakeSource(
            new CatalogAddress(request.location(), context), options.dataPath(), context);
    Contents contents = source.read(request.selection(), options.at(), request.fileOptions());
    if (!request.dataPathIsTargets()) {
      source.store.requireSame(options.dataPath(), contents.dataPath(), source.address);
    }
    return source;
  }

  static Source openQuery(SourceRequest request, LakeTarget lake, LoadContext context) {
    String sql = requireNonNull(request.selection().query());

    if (new Mentions(sql, lake.contents()).isEmpty()) {
      return new QuerySource(sql, null, request.fileOptions(), context);
    }
    LakeSource source = new LakeSource(lake.address(), lake.givenDataPath(), context);
    source.read(request.selection(), null, request.fileOptions());
    return source;
  }

  static Source openStored(LakeTarget lake, TableName table, LoadContext context) {

    LakeSource source = new LakeSource(lake.address(), lake.givenDataPath(), context);
    source.read(
        new TableSelection(List.of(table.toString()), List.of(), null, null),
        null,
        FileOptions.DEFAULT);
    return source;
  }

  private Contents read(TableSelection selection, @Nullable String at, FileOptions options) {
    return address.read(
        catalog -> {
          Contents contents = Contents.read(catalog, address, at, context);
          Map<Long, TableData> known = new HashMap<>();
          Function<LakeTable, TableData> data =
              table ->
                  known.computeIfAbsent(table.id(), id -> TableData.read(catalog, contents, table));
          if (selection.query() != null) {
            tables.add(new LakeQuery(selection.query(), null, contents, data, this, options));
            return contents;
          }
          List<TableName> all =
              Stream.concat(
                      contents.tables().stream().map(LakeTable::name),
                      contents.views().stream().map(Contents.StoredView::name))
                  .toList();
          List<TableName> chosen =
              selection.choose(all, Contents.DEFAULT_SCHEMA, address.location());
          whole = chosen.size() == all.size();
          for (TableName name : chosen) {
            LakeTable table = contents.table(name);
            if (table != null) {
              tables.add(new TableScan(data.apply(table), this, null));
            } else {
              String sql =
                  "FROM "
                      + identifier(requireNonNull(name.schema()))
                      + "."
                      + identifier(name.name());
              LakeQuery view =
                  new LakeQuery(sql, contents.view(name), contents, data, this, options);
              tables.add(view);
              viewQueries.add(view);
            }
          }
          return contents;
        });
  }

  DataStore store() {
    return store;
  }

  LoadContext context() {
    return context;
  }

  TableData prune(TableData data, List<Comparison> comparisons) {
    return Pruning.apply(data, comparisons, address, DuckDb.of(context));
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
  public void close() {
    store.close();
  }
}
