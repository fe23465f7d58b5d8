package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.kit.sql.dialect.MergeDialect;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A merge into one table, in its database's syntax. */
final class JdbcMergeDialect implements MergeDialect {
  private final JdbcDatabase database;
  private final MergeSyntax syntax;
  private final JdbcTable table;
  private final @Nullable String schema;
  private final JdbcTransaction transaction;
  private final boolean byCollation;
  private final Map<String, JdbcColumn> columns = new HashMap<>();

  /** The columns in which the database cannot be made to tell similar texts apart. */
  private final Set<String> blurred;

  JdbcMergeDialect(
      TargetDialect dialect, JdbcTable table, TableName stage, JdbcTransaction transaction) {
    this.database = dialect.database();
    this.syntax = dialect.merges();
    this.table = table;
    schema = dialect.schemaOf(table.name());
    this.transaction = transaction;
    byCollation =
        database.call(table.cannotLoad(), () -> syntax.collatesKey(transaction.main(), table));
    table.request().columns().forEach(each -> columns.put(each.name(), table.column(each.name())));
    table.storedColumns().forEach(column -> columns.put(column.name(), column));
    blurred =
        syntax.ignoresCollations()
            ? Set.of()
            : database.call(table.cannotLoad(), () -> findBlurred(stage));
  }

  private Set<String> findBlurred(TableName stage) throws SQLException {
    List<JdbcColumn> texts =
        table.storedColumns().stream()
            .filter(column -> column.holdsText() && !column.isLargeObject())
            .filter(column -> column.typeName().matches("(?i).*(CHAR|TEXT|STRING).*"))
            .toList();
    if (texts.isEmpty()) {
      return Set.of();
    }
    String query =
        "SELECT %s FROM %s"
            .formatted(
                texts.stream().map(this::blursTexts).collect(joining(", ")), database.quote(stage));
    List<Set<String>> firstRow =
        transaction
            .main()
            .first(
                1,
                query,
                row -> {
                  Set<String> found = new HashSet<>();
                  for (int i = 0; i < texts.size(); i++) {
                    if (row.getInt(i + 1) == 1) {
                      found.add(texts.get(i).name());
                    }
                  }
                  return found;
                });
    return firstRow.isEmpty() ? Set.of() : firstRow.get(0);
  }

  /** Tries a column's collation, which COALESCE passes on to a constant. Gives 1 or 0. */
  private String blursTexts(JdbcColumn column) {
    String national = column.typeName().matches("(?i)N(VAR)?CHAR.*") ? "N" : "";
    return "CASE WHEN COALESCE(NULLIF(%1$s, %1$s), %2$s'a') IN (%2$s'A', %2$s'a ', %2$s'á') THEN 1 ELSE 0 END"
        .formatted(database.quote(column.name()), national);
  }

  private JdbcColumn column(String name) {
    return requireNonNull(columns.get(name));
  }

  private String held(String column) {
    return HELD + "." + database.quote(column(column).name());
  }

  private String incoming(String column) {
    return INCOMING + "." + database.quote(column(column).name());
  }

  @Override
  public void lock() {
    database.run(table.cannotLoad(), () -> transaction.lockTable(table.name()));
  }

  @Override
  public String equal(String column) {
    String equal = syntax.equal(held(column), incoming(column));
    return byCollation || !syntax.ignoresCollations() ? equal : equal + " AND " + same(column);
  }

  private String same(String column) {
    return syntax.same(column(column), held(column), incoming(column));
  }

  @Override
  public boolean equalMatchesNulls() {
    return syntax.matchesNulls();
  }

  @Override
  public boolean isExact(String column) {
    JdbcColumn key = column(column);
    return syntax.ignoresCollations()
        ? !byCollation || (key.type() != null && !key.holdsText())
        : !blurred.contains(key.name());
  }

  @Override
  public String differs(List<String> names) {
    return names.stream()
        .map(this::isSurelySame)
        .collect(joining(" AND ", "CASE WHEN ", " THEN 0 ELSE 1 END = 1"));
  }

  /** Where that cannot be known, the row is written. */
  private String isSurelySame(String column) {
    String nulls = "%s IS NULL AND %s IS NULL".formatted(held(column), incoming(column));
    if (blurred.contains(column(column).name())) {
      return nulls;
    }
    return syntax.matchesNulls() ? same(column) : "(%s OR %s)".formatted(same(column), nulls);
  }

  @Override
  public String sortable(String column, String value) {
    return syntax.sortable(column(column), value);
  }

  @Override
  public String characterAt(String text, int position) {
    return syntax.characterAt(text, position);
  }

  @Override
  public String comparableKeys(String stage) {
    return database.call(
        table.cannotLoad(), () -> syntax.inKeyCollations(transaction.main(), table, stage));
  }

  @Override
  public String update(
      String table, String alias, String other, String on, Map<String, String> values) {
    return syntax.update(table, alias, other, on, values);
  }

  @Override
  public String delete(String table, String alias, String other, String on) {
    return syntax.delete(table, alias, other, on);
  }

  @Override
  public boolean refersToItself() {
    String name = table.name().name();
    return database
        .call(table.cannotLoad(), () -> TableKeys.children(transaction.main(), schema, name))
        .stream()
        .anyMatch(name::equalsIgnoreCase);
  }
}
