package dev.waybill.kit.sql.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.TableName;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.DatabaseSchema.Sequence;
import dev.waybill.api.schema.DatabaseSchema.StoredQuery;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Check;
import dev.waybill.api.schema.TableSchema.Computed;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.api.schema.TableSchema.Value;
import dev.waybill.api.source.TableSelection;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a schema together from the results of a system's {@link CatalogQueries}. */
public final class CatalogReader {

  /** Runs a query in the source's view. */
  public interface Session {
    <T> List<T> query(String sql, RowReader<T> reader) throws SQLException;
  }

  private interface RowAction {
    void take(TableName table, ResultSet row) throws SQLException;
  }

  private record Named(TableName table, String name) {}

  private final Session session;
  private final CatalogQueries queries;
  private final Set<TableName> chosen;
  private final Map<TableName, TableSchema> tables = new LinkedHashMap<>();

  /**
   * @param chosen the tables to read; any view among them is passed over
   */
  public CatalogReader(Session session, CatalogQueries queries, Collection<TableName> chosen) {
    this.session = session;
    this.queries = queries;
    this.chosen = new LinkedHashSet<>(chosen);
  }

  /** Reads all, but for the views that a selection excludes. */
  public DatabaseSchema read(
      SqlSyntax syntax, @Nullable String defaultSchema, TableSelection selection)
      throws SQLException {
    List<TableSchema> read = tables();
    List<StoredQuery> views =
        session.query(
            queries.views(),
            row ->
                new StoredQuery(
                    name(row, 1), requireNonNullElse(row.getString(3), ""), text(row, 4)));
    Set<TableName> viewNames = views.stream().map(StoredQuery::name).collect(toSet());
    List<OtherObject> others = new ArrayList<>();
    for (String query : queries.others()) {
      session.query(query, CatalogReader::other).forEach(other -> addOrContinue(other, others));
    }
    others.removeIf(
        other ->
            other.table() != null
                && !chosen.contains(other.table())
                && !viewNames.contains(other.table()));
    return new DatabaseSchema(
        syntax,
        defaultSchema,
        read,
        views.stream().filter(view -> !selection.excludes(view.name())).toList(),
        queries.sequences() == null
            ? List.of()
            : session.query(queries.sequences(), CatalogReader::sequence),
        others,
        List.of());
  }

  /** A catalog may have a row for each line of a definition. */
  private static void addOrContinue(OtherObject next, List<OtherObject> others) {
    OtherObject last = others.isEmpty() ? null : others.get(others.size() - 1);
    if (last != null
        && last.kind().equals(next.kind())
        && last.name().equals(next.name())
        && Objects.equals(last.table(), next.table())) {
      others.set(
          others.size() - 1,
          new OtherObject(
              last.kind(),
              last.table(),
              last.name(),
              last.definition() + "\n" + next.definition(),
              last.reason()));
    } else {
      others.add(next);
    }
  }

  /** Reads the tables alone. */
  public List<TableSchema> tables() throws SQLException {
    Map<TableName, List<Field>> fields = new HashMap<>();
    forEach(
        queries.columns(),
        (table, row) -> fields.computeIfAbsent(table, any -> new ArrayList<>()).add(field(row)));
    chosen.retainAll(fields.keySet());
    chosen.forEach(
        table ->
            tables.put(table, TableSchema.of(table, requireNonNull(fields.get(table)), null, "")));
    for (String query : queries.indexes()) {
      readIndexes(query);
    }
    readReferences();
    forEach(
        queries.checks(),
        (table, row) -> {
          Check check =
              new Check(
                  requireNonNullElse(row.getString(3), ""), row.getString(4), row.getString(5));
          tables.computeIfPresent(table, (same, own) -> own.with(check));
        });
    return List.copyOf(tables.values());
  }

  private void forEach(String query, RowAction action) throws SQLException {
    session.query(
        query,
        row -> {
          TableName table = name(row, 1);
          if (chosen.contains(table)) {
            action.take(table, row);
          }
          return true;
        });
  }

  private static TableName name(ResultSet row, int first) throws SQLException {
    return new TableName(row.getString(first), row.getString(first + 1));
  }

  private static @Nullable String text(ResultSet row, int column) throws SQLException {
    String text = row.getString(column);
    return text == null || text.isBlank() ? null : text.strip();
  }

  private static boolean flag(ResultSet row, int column) throws SQLException {
    return row.getInt(column) != 0;
  }

  /** Null for NULL, and for what no BIGINT holds. */
  private static @Nullable Long number(ResultSet row, int column) throws SQLException {
    String digits = row.getString(column);
    BigInteger number = digits == null ? null : new BigDecimal(digits).toBigInteger();
    return number == null || number.bitLength() >= Long.SIZE ? null : number.longValue();
  }

  /** Some drivers give long texts only in the order of their columns. */
  private static Field field(ResultSet row) throws SQLException {
    String name = row.getString(3);
    String type = row.getString(4);
    boolean nullable = flag(row, 5);
    String given = text(row, 6);
    String computed = text(row, 7);
    boolean stored = flag(row, 8);
    Long next = number(row, 9);
    long increment = row.getLong(10);
    boolean always = flag(row, 11);
    String collation = text(row, 12);
    String onUpdate = text(row, 13);
    Value value = null;
    if (next != null) {
      value = new Identity(next, increment, always, text(row, 14));
    } else if (computed != null) {
      value = new Computed(computed, stored);
    } else if (given != null && !given.matches("(?i)\\(*NULL\\)*")) {
      value = new Default(given);
    }
    return new Field(name, type, null, nullable, value, collation, onUpdate, null);
  }

  private void readIndexes(String query) throws SQLException {
    Map<Named, Index> indexes = new LinkedHashMap<>();
    forEach(
        query,
        (table, row) -> {
          String name = row.getString(3);
          Index.Kind kind = Index.Kind.valueOf(row.getString(4));
          String method = text(row, 5);
          String column = row.getString(6);
          String expression = text(row, 7);
          Index.Part part =
              new Index.Part(
                  requireNonNullElse(expression, column),
                  expression == null,
                  row.getInt(8),
                  flag(row, 9));
          indexes.merge(
              new Named(table, name),
              new Index(name, kind, method, List.of(part), text(row, 10)),
              (start, more) ->
                  new Index(
                      name,
                      kind,
                      method,
                      Stream.concat(start.parts().stream(), more.parts().stream()).toList(),
                      start.where()));
        });
    indexes.forEach(
        (key, index) -> tables.computeIfPresent(key.table(), (same, table) -> table.with(index)));
  }

  private void readReferences() throws SQLException {
    Map<Named, Reference> references = new LinkedHashMap<>();
    forEach(
        queries.references(),
        (table, row) -> {
          Reference part =
              new Reference(
                  row.getString(3),
                  List.of(row.getString(4)),
                  name(row, 5),
                  List.of(row.getString(7)),
                  row.getString(8),
                  row.getString(9),
                  requireNonNullElse(row.getString(10), ""),
                  flag(row, 11));
          references.merge(new Named(table, part.name()), part, Reference::followedBy);
        });
    references.forEach(
        (key, reference) ->
            tables.computeIfPresent(key.table(), (same, table) -> table.with(reference)));
  }

  /** A sequence at the end of its cycle tells a next value beyond its range. */
  private static Sequence sequence(ResultSet row) throws SQLException {
    TableName name = name(row, 1);
    long next = requireNonNullElse(number(row, 3), Long.MAX_VALUE);
    long increment = row.getLong(4);
    Long min = number(row, 5);
    Long max = number(row, 6);
    boolean cycles = flag(row, 7);
    if (cycles && min != null && max != null && (next < min || next > max)) {
      next = increment > 0 ? min : max;
    }
    return new Sequence(name, next, increment, min, max, cycles);
  }

  /** Reads a row of one of {@link CatalogQueries#others}. */
  public static OtherObject other(ResultSet row) throws SQLException {
    String schema = row.getString(1);
    String table = row.getString(2);
    return new OtherObject(
        row.getString(3).toLowerCase(Locale.ROOT),
        table == null ? null : new TableName(schema, table),
        row.getString(4),
        requireNonNullElse(text(row, 5), ""),
        text(row, 6));
  }
}
