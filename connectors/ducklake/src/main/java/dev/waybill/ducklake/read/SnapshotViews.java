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
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbErrors;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tables and views that a query may read, as one snapshot has them. */
final class SnapshotViews implements LakeDatabase {
  static final String OWN_CATALOG = "{DUCKLAKE_CATALOG}.";

  private final String database = LakeDatabase.newName();
  private final LakeMetadata metadata;
  private final QueryDependencies mentions;
  private final List<TableManifest> tables;
  private final LakeSource source;
  private final @Nullable TableName whole;
  private final Map<LakeMetadata.StoredView, LoadException> failures = new HashMap<>();

  /**
   * @param whole the table or view that the query reads whole, if it stands for one
   */
  SnapshotViews(
      String sql,
      @Nullable TableName whole,
      LakeMetadata metadata,
      Function<LakeTable, TableManifest> data,
      LakeSource source) {
    this.whole = whole;
    this.metadata = metadata;
    this.source = source;
    mentions = new QueryDependencies(sql, metadata, DuckDb.of(source.context()));
    tables = mentions.tables().stream().map(data).toList();
  }

  static String queryOf(TableName name) {
    return "FROM " + identifier(requireNonNull(name.schema())) + "." + identifier(name.name());
  }

  QueryDependencies mentions() {
    return mentions;
  }

  @Override
  public String name() {
    return database;
  }

  @Override
  public List<TableManifest> tables() {
    return tables;
  }

  @Override
  public List<String> mount(DuckDb duckDb, DuckDb reader, Closer closer) {
    List<String> decisions = new ArrayList<>();
    for (TableManifest data : tables) {
      TableManifest wanted = source.prune(data, mentions.predicatesOn(data.table()));
      decisions.add(LakeSourceTable.decision(wanted, data));
      createView(
          data.table().name(),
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
        createView(table.name(), List.of(), unread, duckDb);
      }
    }
    createViews(duckDb);
    if (whole != null) {
      createView(
          new TableName(LakeMetadata.DEFAULT_SCHEMA, ROWS),
          List.of(),
          "FROM " + DuckDbSql.table(database, whole),
          duckDb);
    }
    return decisions;
  }

  /** In any order that works. One that cannot be made fails the query only if it is really read. */
  private void createViews(DuckDb duckDb) {
    List<LakeMetadata.StoredView> waiting =
        new ArrayList<>(mentions.listsTables() ? metadata.views() : mentions.views());
    Predicate<LakeMetadata.StoredView> made =
        each -> {
          try {
            createView(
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
    failures.keySet().retainAll(waiting);
    LakeMetadata.StoredView view = whole == null ? null : metadata.view(whole);
    if (view != null && failures.containsKey(view)) {
      throw unreadable(view, "mend it, or leave it out with --exclude");
    }
  }

  /** A query's failure, with the cause if it has missed a view that could not be made. */
  LoadException explain(LoadException failure) {
    return failures.keySet().stream()
        .filter(view -> view.name().name().equalsIgnoreCase(DuckDbErrors.missingName(failure)))
        .findFirst()
        .map(view -> unreadable(view, "mend it, or write its query in its place"))
        .orElseGet(
            () ->
                DuckDbErrors.suggesting(
                    metadata.tables().stream().map(LakeTable::name).toList(), failure));
  }

  private LoadException unreadable(LakeMetadata.StoredView view, String remedy) {
    LoadException cause = requireNonNull(failures.get(view));
    return new LoadException(
        ErrorCode.SOURCE_FAILED,
        "view %s cannot be read (%s); %s".formatted(view.name(), cause.getMessage(), remedy),
        cause);
  }

  private void createView(TableName name, List<String> aliases, String query, DuckDb duckDb) {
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
}
