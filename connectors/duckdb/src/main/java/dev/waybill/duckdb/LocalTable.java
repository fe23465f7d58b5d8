package dev.waybill.duckdb;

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
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A planned table of a DuckDB file. Queries write its rows, within the transaction of one
 * connection.
 */
final class LocalTable extends DuckDbTable {
  /** One serves every table, as they are loaded in turn. */
  private static final String NEW_ROWS = "temp.main.waybill_new_rows";

  private final DuckDb connection;
  private final String catalog;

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

  @Override
  public Creation creation() {
    return Creation.IN_PLACE;
  }

  @Override
  public MergeDialect mergeDialect() {
    return new RowExchange(this);
  }

  @Override
  public @Nullable StageTable writeDirectly(Runnable makeRoom) {
    TableRequest request = plan().request();
    if (request.existing() == null) {
      return newTable();
    }
    boolean deletes = TableWork.of(request).deletesAll();
    boolean keepsOldRows = !deletes;
    if (keepsOldRows && request.inspected()) {
      return null;
    }
    return new Rows(
        name(),
        keepsOldRows ? session().count(name()) : 0,
        (query, mayReadTarget) -> {
          String rows = query;
          if (deletes && mayReadTarget) {
            copyToNewRows(query);
            rows = "FROM " + NEW_ROWS;
          }
          makeRoom.run();
          return session()
              .execute("INSERT INTO %s (%s) %s".formatted(name(), quote(columns()), rows));
        });
  }

  /** A table that was just created has no trigger, so it holds what DuckDB says it has inserted. */
  private StageTable newTable() {
    AtomicLong inserted = new AtomicLong();
    return new Rows(
        name(),
        0,
        (query, mayReadTarget) ->
            inserted.addAndGet(session().execute("INSERT INTO " + name() + " " + query))) {
      @Override
      public long count(SqlSession transaction) {
        return inserted.get();
      }
    };
  }

  @Override
  public StageTable createStage() {
    return new Rows(
        NEW_ROWS,
        0,
        (query, mayReadTarget) -> {
          copyToNewRows(query);
          return session().count(NEW_ROWS);
        });
  }

  private void copyToNewRows(String query) {
    connection.execute("CREATE OR REPLACE TEMP TABLE %s AS %s".formatted(NEW_ROWS, query));
  }

  /** A stage that has its rows already. */
  StageTable filled(String stage) {
    return new Rows(
        stage,
        0,
        (query, mayReadTarget) -> {
          throw new IllegalStateException("the stage is filled");
        });
  }

  private class Rows implements StageTable {
    private final String table;
    private final long oldRows;
    private final QueryWriter.Statement write;

    Rows(String table, long oldRows, QueryWriter.Statement write) {
      this.table = table;
      this.oldRows = oldRows;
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
    public long count(SqlSession transaction) {
      return transaction.count(table) - oldRows;
    }

    @Override
    public Scan readBack() {
      List<String> staged = plan().stagedColumns().stream().map(ColumnMapping::name).toList();
      return SqlScan.on(connection, "SELECT %s FROM %s".formatted(quote(staged), table));
    }
  }
}
