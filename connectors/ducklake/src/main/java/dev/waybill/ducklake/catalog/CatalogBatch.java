package dev.waybill.ducklake.catalog;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Changes to a catalog, gathered so that each of its tables takes few statements. */
public final class CatalogBatch {
  private static final int ROWS_AT_ONCE = 500;

  /** A statement takes no further row once it has this many characters. */
  private static final int STATEMENT_LENGTH = 1 << 20;

  private final CatalogTransaction catalog;
  private final List<String> statements = new ArrayList<>();
  private final Map<String, List<String>> inserts = new LinkedHashMap<>();

  public CatalogBatch(CatalogTransaction catalog) {
    this.catalog = catalog;
  }

  /** Adds a row with the columns of version 1.0, in their order. */
  public void insert(String table, @Nullable Object... values) {
    StringJoiner row = new StringJoiner(", ", "(", ")");
    for (Object value : values) {
      row.add(catalog.dialect().value(value));
    }
    inserts.computeIfAbsent(table, name -> new ArrayList<>()).add(row.toString());
  }

  /** Adds a statement, which runs before all inserts. */
  public void execute(String template, @Nullable Object... values) {
    statements.add(catalog.dialect().fill(template, values));
  }

  public void add(String statement) {
    statements.add(statement);
  }

  /** Ends the live rows of a table that have one of these values in a column. */
  public void end(String table, String column, List<Long> ids, long snapshot) {
    for (List<Long> some : chunks(ids)) {
      execute(
          "UPDATE ducklake_%s SET end_snapshot = ? WHERE end_snapshot IS NULL AND %s IN (?)"
              .formatted(table, column),
          snapshot,
          some);
    }
  }

  /** Removes the rows of some tables that have one of these values in a column. */
  public void delete(String column, Collection<Long> ids, String... tables) {
    for (List<Long> some : chunks(List.copyOf(ids))) {
      for (String table : tables) {
        execute("DELETE FROM ducklake_%s WHERE %s IN (?)".formatted(table, column), some);
      }
    }
  }

  public static <T> List<List<T>> chunks(List<T> items) {
    return IntStream.iterate(0, start -> start < items.size(), start -> start + ROWS_AT_ONCE)
        .mapToObj(start -> items.subList(start, Math.min(items.size(), start + ROWS_AT_ONCE)))
        .toList();
  }

  public void run() {
    statements.forEach(catalog::execute);
    inserts.forEach(this::insertRows);
  }

  private void insertRows(String table, List<String> rows) {
    for (int next = 0; next < rows.size(); ) {
      StringJoiner statement = new StringJoiner(", ", CatalogTables.insertInto(table), "");
      int end = Math.min(rows.size(), next + ROWS_AT_ONCE);
      while (next < end && statement.length() < STATEMENT_LENGTH) {
        statement.add(rows.get(next++));
      }
      catalog.execute(statement.toString());
    }
  }
}
