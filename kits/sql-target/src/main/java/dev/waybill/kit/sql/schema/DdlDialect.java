package dev.waybill.kit.sql.schema;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LeftBehind;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.DatabaseSchema.Sequence;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.api.schema.TableSchema.Value;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.kit.sql.dialect.Comments;
import dev.waybill.kit.sql.translate.TargetSql;
import dev.waybill.kit.sql.translate.UntranslatableException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How one system is given a schema. The tables that it gets are in its own names, types and SQL.
 * Any method may throw {@link UntranslatableException} for a part that the system cannot hold,
 * which is then left behind.
 */
public abstract class DdlDialect implements TargetSql {

  protected final Clauses clauses = new Clauses(this::quote, this::table);

  /** A table's name, for SQL. */
  public abstract String table(TableName name);

  public abstract int maxNameBytes();

  /**
   * Runs statements where they leave nothing behind.
   *
   * @return the system's words for the first that it refuses; null if it takes all
   */
  public abstract @Nullable String rehearse(List<String> statements);

  /** Whether even an index of plain columns may be refused. */
  public boolean limitsIndexes() {
    return false;
  }

  /** How many characters of a text an index is sure to take. */
  public int longestIndexedText() {
    return Integer.MAX_VALUE;
  }

  /** Whether a generated column rounds a number to its own scale, without complaint. */
  public boolean roundsWhatItStores() {
    return true;
  }

  /** Whether a name needs quotes, however it is spelled. */
  public boolean isReserved(String name) {
    return false;
  }

  /** The name of a table as the target keeps it. */
  public TableName localName(TableName name) {
    return name;
  }

  /** Whether a foreign key's column may have another type than its parent's. */
  public boolean joins(String childType, String parentType) {
    return true;
  }

  /** Whether foreign keys may form a circle, as that of a table to itself does. */
  public boolean takesCircles() {
    return true;
  }

  /** A foreign key with such rules as the system has. */
  public Reference fit(TableName child, Reference key) {
    return key;
  }

  /**
   * The statements that make an object of the same system, such as a trigger; none if it cannot be
   * made.
   */
  public List<String> own(OtherObject object) {
    return List.of();
  }

  /** Whether tables and columns can have comments. */
  public boolean keepsComments() {
    return true;
  }

  /** The steps of a script that the source has written, less those that are refused. */
  public List<SchemaStep> adapt(List<SchemaStep> script, Consumer<LeftBehind> refused) {
    return script;
  }

  /** The steps that make a sequence, and set it at the cut-over. */
  public List<SchemaStep> sequence(Sequence sequence) {
    throw new UntranslatableException(syntax().system() + " gets no sequences");
  }

  /**
   * What follows a sequence's name. It starts at its first value, so that a later run can go on
   * with it.
   */
  protected final String fromFirstValue(Sequence sequence) {
    Long first = sequence.increment() > 0 ? sequence.min() : sequence.max();
    return clauses.sequence(
        sequence.with(sequence.name(), requireNonNullElse(first, sequence.next())));
  }

  /**
   * For a system with {@code setval}: the step that gives a sequence its next value.
   *
   * @param sequence SQL for its name
   */
  protected static SchemaStep setValue(String name, String sequence, long next) {
    return SchemaStep.of(
        Phase.CUT_OVER, "sequence", name, "SELECT setval(%s, %s, false)".formatted(sequence, next));
  }

  /** The steps that set an identity at the cut-over. */
  public abstract List<SchemaStep> restart(TableName table, String column, Identity identity);

  /** What a table or view needs first, such as its schema. */
  public List<SchemaStep> schemaFor(TableName name) {
    return List.of();
  }

  public List<SchemaStep> comments(
      String kind, TableName name, @Nullable String comment, List<Field> fields) {
    List<Column> columns =
        fields.stream()
            .map(field -> new Column(field.name(), DataType.VARCHAR, true, field.comment()))
            .toList();
    return new Comments(this::quote, this::literal)
        .on(kind, table(name), comment, columns).stream()
            .map(sql -> SchemaStep.of(Phase.AFTER_TABLES, "comment", name.toString(), sql))
            .toList();
  }

  /** All steps that make a table. */
  public List<SchemaStep> steps(TableSchema table) {
    TableName name = table.name();
    List<SchemaStep> steps = new ArrayList<>(schemaFor(name));
    steps.addAll(prerequisites(table));
    steps.add(
        SchemaStep.of(Phase.TABLE, "table", name.toString(), createTable(table))
            .on(name, createdTables(table)));
    for (Index index : table.indexes()) {
      if (!isInline(index)) {
        steps.add(addIndex(name, index).on(name, List.of(name)));
      }
    }
    for (Reference key : addsForeignKeys() ? table.references() : List.<Reference>of()) {
      steps.add(
          SchemaStep.of(
                  Phase.FOREIGN_KEY, "foreign key", key.name(), alter(name, clauses.reference(key)))
              .on(name, List.of(name, key.parent())));
    }
    steps.addAll(comments("TABLE", name, table.comment(), table.fields()));
    for (Field field : table.fields()) {
      if (field.value() instanceof Identity identity) {
        steps.addAll(restart(name, field.name(), identity));
      }
    }
    return steps;
  }

  private SchemaStep addIndex(TableName table, Index index) {
    if (index.isConstraint()) {
      return SchemaStep.of(Phase.KEY, "key", index.name(), alter(table, clauses.key(index)));
    }
    SchemaStep step = SchemaStep.of(Phase.INDEX, "index", index.name(), createIndex(table, index));
    // A value may be too long for the target's indexes.
    return index.kind() == Index.Kind.INDEX ? step.asOptional() : step;
  }

  private String alter(TableName table, String constraint) {
    return "ALTER TABLE %s ADD %s".formatted(table(table), constraint);
  }

  public String createTable(TableSchema table) {
    StringJoiner items =
        new StringJoiner(",\n  ", "CREATE TABLE " + table(table.name()) + " (\n  ", "\n)");
    table.fields().forEach(field -> items.add(column(table, field)));
    table.indexes().stream()
        .filter(this::isInline)
        .forEach(index -> items.add(inline(table, index)));
    table.checks().forEach(check -> items.add(clauses.check(check)));
    if (!addsForeignKeys()) {
      table.references().forEach(key -> items.add(clauses.reference(key)));
    }
    return items + suffix(table);
  }

  /** Such as the types and sequences of a table's columns. */
  protected List<SchemaStep> prerequisites(TableSchema table) {
    return List.of();
  }

  /** The table, and any that {@link #suffix} makes with it. */
  protected List<TableName> createdTables(TableSchema table) {
    return List.of(table.name());
  }

  /** Whether foreign keys are added after the rows. If not, they are part of CREATE TABLE. */
  protected boolean addsForeignKeys() {
    return false;
  }

  /** Whether an index is part of CREATE TABLE. */
  protected boolean isInline(Index index) {
    return index.isConstraint();
  }

  protected String inline(TableSchema table, Index index) {
    return clauses.key(index);
  }

  protected String createIndex(TableName table, Index index) {
    return clauses.createIndex(table, index);
  }

  protected String column(TableSchema table, Field field) {
    Value value = field.value();
    String clause = value == null ? "" : value(table, field, value);
    return quote(field.name())
        + (" " + field.typeName()).stripTrailing()
        + (field.collation() == null ? "" : " COLLATE " + quote(field.collation()))
        + (clause.isEmpty() ? "" : " " + clause)
        + (field.nullable() ? "" : " NOT NULL");
  }

  protected abstract String value(TableSchema table, Field field, Value value);

  /** What follows the parentheses of CREATE TABLE. */
  protected String suffix(TableSchema table) {
    if (table.partitioning() != null) {
      throw new UntranslatableException(
          syntax().system() + " has no partitions; the rows are all in the table");
    }
    return table.options().isEmpty() ? "" : " " + table.options();
  }

  /** For an enum that is stored as text: what follows its column. Empty for any other. */
  protected final String checkOfLabels(Field field) {
    DataType type = field.declared();
    return type == null || type.kind() != TypeKind.ENUM
        ? ""
        : type.labels().stream()
            .map(this::literal)
            .collect(joining(", ", " CHECK (" + quote(field.name()) + " IN (", "))"));
  }

  /** A default that is no literal stands in parentheses, as most systems want it. */
  protected final String enclosedDefault(Default given) {
    String sql = given.expression();
    return sql.matches("-?[\\w.]+|'(?:[^']++|'')*+'")
        ? clauses.value(given)
        : "DEFAULT (" + sql + ")";
  }
}
