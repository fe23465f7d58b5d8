package dev.waybill.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.TableSchema.Computed;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.duckdb.dialect.CatalogListings;
import dev.waybill.duckdb.dialect.DuckDbTable;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.kit.sql.schema.ParentsFirst;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A planned table of a DuckDB file. Queries write its rows, within the transaction of one
 * connection.
 */
final class LocalTable extends DuckDbTable {
  private static final String NEW_ROWS_NAME = "waybill_new_rows";

  /** One serves every table, as they are loaded in turn. */
  static final String NEW_ROWS = "temp.main." + NEW_ROWS_NAME;

  private final DuckDb connection;
  private final String catalog;

  /** The rows that have come straight into the table. */
  private final AtomicLong arrived = new AtomicLong();

  LocalTable(DuckDb connection, String catalog, TablePlan plan) {
    this(connection, catalog, plan, new CatalogListings(connection, catalog));
  }

  LocalTable(DuckDb connection, String catalog, TablePlan plan, CatalogListings listings) {
    super(connection, catalog, plan, listings);
    this.connection = connection;
    this.catalog = catalog;
  }

  DuckDb connection() {
    return connection;
  }

  String catalog() {
    return catalog;
  }

  /** A table that is dropped stays until its successor is filled, as the rows may come from it. */
  @Override
  public Creation creation() {
    return plan().request().dropped() == null ? Creation.IN_PLACE : Creation.RENAME;
  }

  @Override
  public MergeDialect mergeDialect() {
    return new RowExchange(this);
  }

  @Override
  public @Nullable StageTable writeDirectly(Runnable makeRoom) {
    TableRequest request = plan().request();
    if (request.existing() == null) {
      return newTable(name());
    }
    TableWork work = TableWork.of(request);
    if (!work.deletesAll() && request.inspected()) {
      return null;
    }
    return inserting(
        name(),
        (query, mayReadTarget) -> {
          String rows = query;
          if (work.makesRoom() && mayReadTarget) {
            copyToNewRows(query);
            rows = "FROM " + NEW_ROWS;
          }
          makeRoom.run();
          // A trigger may add or remove rows, so the table is counted.
          long before = work.deletesAll() ? 0 : session().count(name());
          long sent =
              session().execute("INSERT INTO %s (%s) %s".formatted(name(), quote(columns()), rows));
          arrived.addAndGet(session().count(name()) - before);
          return sent;
        });
  }

  /** A table that was just created has no trigger, so it holds what DuckDB says it has inserted. */
  private StageTable newTable(String table) {
    return inserting(
        table,
        (query, mayReadTarget) ->
            arrived.addAndGet(session().execute("INSERT INTO " + table + " " + query)));
  }

  private StageTable inserting(String table, QueryWriter.Statement write) {
    return new Rows(table, write) {
      @Override
      public long count(SqlSession transaction) {
        return arrived.get();
      }
    };
  }

  @Override
  public StageTable createStage() {
    TableName table = plan().request().name();
    if (creation() == Creation.RENAME) {
      String successor =
          DuckDbSql.table(catalog, new TableName(table.schema(), "_waybill_new_" + table.name()));
      createAs(successor);
      return newTable(successor);
    }
    return new Rows(
        NEW_ROWS,
        new QueryWriter.Statement() {
          @Override
          public long run(String query, boolean mayReadTarget) {
            copyToNewRows(query);
            return session().count(NEW_ROWS);
          }

          @Override
          public OptionalLong adopt(String filled) {
            connection.execute(
                "DROP TABLE IF EXISTS %s; ALTER TABLE %s RENAME TO %s"
                    .formatted(NEW_ROWS, filled, NEW_ROWS_NAME));
            return OptionalLong.of(session().count(NEW_ROWS));
          }
        });
  }

  private void copyToNewRows(String query) {
    connection.execute("CREATE OR REPLACE TEMP TABLE %s AS %s".formatted(NEW_ROWS, query));
  }

  /** A stage that has its rows already. */
  StageTable filled(String stage) {
    return new Rows(
        stage,
        (query, mayReadTarget) -> {
          throw new IllegalStateException("the stage is filled");
        });
  }

  private class Rows implements StageTable {
    private final String table;
    private final QueryWriter.Statement write;

    Rows(String table, QueryWriter.Statement write) {
      this.table = table;
      this.write = write;
    }

    @Override
    public String name() {
      return table;
    }

    @Override
    public SplitWriter open(int split) {
      return new QueryWriter(LocalTable.this, split, write);
    }

    @Override
    public boolean isLasting() {
      return !table.equals(NEW_ROWS);
    }

    @Override
    public Scan readBack() {
      List<String> staged = plan().stagedColumns().stream().map(ColumnMapping::name).toList();
      return SqlScan.on(connection, "SELECT %s FROM %s".formatted(quote(staged), table));
    }

    /**
     * The table gets such columns only at the end, so this computes them, each after those that it
     * may need.
     */
    @Override
    public Scan read(List<Field> columns) {
      List<String> names = columns.stream().map(Field::name).toList();
      Function<Field, String> expression =
          field -> ((Computed) requireNonNull(field.value())).expression();
      String computing =
          ParentsFirst.order(
                  columns,
                  field ->
                      columns.stream()
                          .filter(
                              other ->
                                  expression
                                      .apply(field)
                                      .contains(DuckDbSql.identifier(other.name())))
                          .collect(toSet()))
              .stream()
              .map(
                  field ->
                      "CAST(%s AS %s) AS %s"
                          .formatted(
                              expression.apply(field),
                              field.typeName(),
                              DuckDbSql.identifier(field.name())))
              .collect(joining(", "));
      return SqlScan.on(
          connection,
          "SELECT %s FROM (SELECT %s FROM %s)".formatted(quote(names), computing, table));
    }
  }
}
