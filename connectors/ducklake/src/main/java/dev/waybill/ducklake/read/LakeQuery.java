package dev.waybill.ducklake.read;

import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.View;
import dev.waybill.api.type.Column;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.files.query.QuerySource;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbErrors;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.analysis.ColumnAliases;
import dev.waybill.sql.analysis.SqlText;
import dev.waybill.sql.scan.ForwardingSqlScan;
import dev.waybill.sql.scan.ImportedScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query over a lake, whose tables it finds as views in a database of the embedded DuckDB. */
final class LakeQuery implements SourceTable {
  private static final String OWN_CATALOG = "{DUCKLAKE_CATALOG}.";
  private static final AtomicLong DATABASES = new AtomicLong();

  private final String sql;
  private final LakeMetadata.@Nullable StoredView view;
  private final LakeMetadata metadata;
  private final QueryDependencies mentions;
  private final List<TableManifest> tables;
  private final LakeSource source;
  private final FileOptions options;
  private final List<String> decisions = new ArrayList<>();
  private @Nullable QuerySource query;

  /**
   * @param view the view that the query reads whole, if it stands for one
   */
  LakeQuery(
      String sql,
      LakeMetadata.@Nullable StoredView view,
      LakeMetadata metadata,
      Function<LakeTable, TableManifest> data,
      LakeSource source,
      FileOptions options) {
    this.sql = sql;
    this.view = view;
    this.metadata = metadata;
    this.source = source;
    this.options = options;
    mentions = new QueryDependencies(sql, metadata, DuckDb.of(source.context()));
    tables = mentions.tables().stream().map(data).toList();
  }

  @Override
  public SourceName name() {
    return view == null
        ? SourceName.of(null, "the query")
        : SourceName.ofTable(null, view.name(), LakeMetadata.DEFAULT_SCHEMA);
  }

  int viewsNeeded() {
    return mentions.views().size();
  }

  View asView() {
    LakeMetadata.StoredView stored = requireNonNull(view);
    return new View(
        name(),
        stored.sql().replace(OWN_CATALOG, ""),
        plan(ReadRequest.DEFAULT).columns(),
        stored.comment());
  }

  @Override
  public Scan plan(ReadRequest request) {
    try {
      if (query == null) {
        query = new QuerySource(sql, mount(), options, source.context());
      }
      return new Planned(ImportedScan.of(query.plan(request)));
    } catch (LoadException e) {
      throw DuckDbErrors.suggesting(metadata.tables().stream().map(LakeTable::name).toList(), e);
    }
  }

  /** Makes the database, and returns its name. */
  private String mount() {
    String database = "lake_" + DATABASES.incrementAndGet();

    Closer closer = source.context().own(new Closer());
    try (DuckDb duckDb = DuckDb.of(source.context()).duplicate()) {
      DuckDb reader = closer.add(duckDb.duplicate());
      duckDb.execute("ATTACH ':memory:' AS %1$s; USE %1$s".formatted(database));
      for (TableManifest data : tables) {
        LakeTable table = data.table();
        TableManifest wanted = source.prune(data, mentions.predicatesOn(table));
        decisions.add(LakeSourceTable.decision(wanted, data));
        createView(
            database,
            table.name(),
            List.of(),
            TableListing.of(wanted, List.of()).query(source.store(), reader, closer),
            duckDb);
      }
      for (LakeTable table : mentions.listsTables() ? metadata.tables() : List.<LakeTable>of()) {
        if (!mentions.tables().contains(table)) {
          String unread =
              table.fields().stream()
                  .map(field -> field.cast("NULL") + " AS " + identifier(field.name()))
                  .collect(
                      joining(
                          ", ",
                          "SELECT ",
                          " FROM range(1) WHERE error(%s || range)"
                              .formatted(
                                  literal(
                                      "name table "
                                          + table.name()
                                          + " in the query itself, not in a text; code "))));
          createView(database, table.name(), List.of(), unread, duckDb);
        }
      }
      createViews(database, duckDb);
    }
    return database;
  }

  /** In any order that works. One that cannot be made fails the query only if it is really read. */
  private void createViews(String database, DuckDb duckDb) {
    List<LakeMetadata.StoredView> waiting =
        new ArrayList<>(mentions.listsTables() ? metadata.views() : mentions.views());
    Map<LakeMetadata.StoredView, LoadException> failures = new HashMap<>();
    Predicate<LakeMetadata.StoredView> made =
        each -> {
          try {
            createView(
                database,
                each.name(),
                each.aliases(),
                each.sql().replace(OWN_CATALOG, database + "."),
                duckDb);
            return true;
          } catch (LoadException e) {
            failures.put(each, e);
            return false;
          }
        };
    boolean progress = true;
    while (progress) {
      progress = waiting.removeIf(made);
    }
    if (view != null && waiting.contains(view)) {
      LoadException cause = requireNonNull(failures.get(view));
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "view %s cannot be read (%s); mend it, or leave it out with --exclude"
              .formatted(view.name(), cause.getMessage()),
          cause);
    }
  }

  private static void createView(
      String database, TableName name, List<String> aliases, String query, DuckDb duckDb) {
    duckDb.execute(
        "CREATE SCHEMA IF NOT EXISTS %s.%s; CREATE VIEW %s%s AS %s"
            .formatted(
                database,
                identifier(requireNonNull(name.schema())),
                DuckDbSql.table(database, name),
                aliases.isEmpty() ? "" : " (" + DuckDbSql.identifiers(aliases) + ")",
                enclose(oneQuery(query))));
  }

  /** A catalog's text must not add statements of its own. */
  private static String oneQuery(String query) {
    String statement = SqlText.singleStatement(query);
    if (statement == null) {
      throw new LoadException(ErrorCode.INVALID_SQL, "it is not one query");
    }
    return statement;
  }

  private final class Planned extends ForwardingSqlScan {
    private final ColumnAliases aliases = ColumnAliases.in(sql, DuckDb.of(source.context()));

    Planned(SqlScan scan) {
      super(scan);
    }

    @Override
    public List<Column> columns() {
      return ColumnComments.withComments(inner.columns(), aliases, mentions.tables());
    }

    @Override
    public List<String> decisions() {
      return Stream.concat(decisions.stream(), inner.decisions().stream()).toList();
    }

    @Override
    public List<String> fileNames() {
      return Stream.concat(
              inner.fileNames().stream(),
              tables.stream()
                  .flatMap(table -> table.files().stream())
                  .map(TableManifest.FileEntry::path))
          .toList();
    }

    @Override
    public String open(DuckDb connection, ReadAccount account, Closer closer) {
      return inner.open(connection, account, closer);
    }
  }
}
