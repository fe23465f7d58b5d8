package dev.waybill.duckdb;

import dev.waybill.api.TableName;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that keeps one table's parts in a DuckDB database: their rows in a stage, and a row for
 * each in {@code _waybill.parts}. DuckDB cannot move a table to another schema, so a stage that is
 * to be renamed stands in its table's schema, and any other in {@code _waybill}.
 */
public final class DuckDbKeptParts {
  /** How the stage becomes a new table. */
  public enum Delivery {
    RENAME,
    COPY
  }

  private static final TableName PARTS = new TableName(TableSelection.OWN_SCHEMA, "parts");
  private static final int HEADING = -1;

  private final String catalog;
  private final Delivery delivery;
  private final TableName table;
  private final String stageName;
  private final String parts;
  private final String key;
  private boolean hasParts;

  public DuckDbKeptParts(
      String catalog, DuckDbCatalog contents, TableName table, Delivery delivery) {
    this.delivery = delivery;
    this.catalog = catalog;
    this.table = table;
    String folded = DuckDbCatalog.key(table).spelling();
    stageName = "_waybill_kept_" + DigestText.digest(folded).replace("-", "");
    parts = DuckDbSql.table(catalog, PARTS);
    key = DuckDbSql.literal(folded);
    hasParts = mayBeIn(contents);
  }

  /** Whether a load with {@code --resume} had been in the database when it was opened. */
  public static boolean mayBeIn(DuckDbCatalog contents) {
    return contents.has(PARTS);
  }

  public @Nullable String heading(SqlConnection connection) {
    return hasParts ? notes(HEADING, connection).stream().findFirst().orElse(null) : null;
  }

  public Set<Integer> finished(SqlConnection connection) {
    String sql = "SELECT part FROM %s WHERE table_name = %s AND part >= 0".formatted(parts, key);
    return hasParts ? Set.copyOf(connection.query(sql, row -> row.getInt(1))) : Set.of();
  }

  public String note(int part, SqlConnection connection) {
    return notes(part, connection).get(0);
  }

  private List<String> notes(int part, SqlConnection connection) {
    return connection.query(
        "SELECT note FROM %s WHERE table_name = %s AND part = %s".formatted(parts, key, part),
        row -> row.getString(1));
  }

  /** Drops what is kept and makes an empty stage, in the caller's transaction. */
  public void start(TablePlan plan, String heading, SqlConnection transaction) {
    transaction.execute(
        "CREATE SCHEMA IF NOT EXISTS %s.%s"
            .formatted(DuckDbSql.identifier(catalog), TableSelection.OWN_SCHEMA));
    transaction.execute(
        "CREATE TABLE IF NOT EXISTS %s (table_name VARCHAR NOT NULL, part INTEGER NOT NULL, note VARCHAR NOT NULL)"
            .formatted(parts));
    hasParts = true;
    discard(transaction);
    TableRequest request = plan.request();
    TableRequest bare =
        TableRequest.create(
            stageName(plan),
            TableDefinition.of(
                request.columns().stream()
                    .map(
                        column ->
                            request.existing() == null
                                ? column
                                : Column.of(column.name(), column.type()))
                    .toList()));
    DuckDbTables.definition(bare, plan.columns(), DuckDbSql.identifier(catalog) + ".", true)
        .forEach(transaction::execute);
    keep(HEADING, heading, transaction);
  }

  /** Notes a part, in the transaction that stages its rows. */
  public void keep(int part, String note, SqlConnection transaction) {
    transaction.execute(
        "INSERT INTO %s VALUES (%s, %s, %s)".formatted(parts, key, part, DuckDbSql.literal(note)));
  }

  /** Drops the stage and the notes, if there are any. */
  public void discard(SqlConnection transaction) {
    if (forget(transaction)) {
      for (TableName stage : List.of(beside(), apart())) {
        transaction.execute("DROP TABLE IF EXISTS " + DuckDbSql.table(catalog, stage));
      }
    }
  }

  /** Drops the notes, and says whether there were any. */
  boolean forget(SqlConnection transaction) {
    return hasParts
        && transaction.execute("DELETE FROM %s WHERE table_name = %s".formatted(parts, key)) != 0;
  }

  /** The stage, for SQL. It has the plan's columns in their order. */
  public String stage(TablePlan plan) {
    return DuckDbSql.table(catalog, stageName(plan));
  }

  String catalog() {
    return catalog;
  }

  private TableName stageName(TablePlan plan) {
    return delivery == Delivery.RENAME && plan.request().existing() == null ? beside() : apart();
  }

  private TableName beside() {
    return new TableName(table.schema(), stageName);
  }

  private TableName apart() {
    return new TableName(TableSelection.OWN_SCHEMA, stageName);
  }
}
