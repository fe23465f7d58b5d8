package dev.waybill.api.schema;

import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table with all that an application relies on. Names and SQL are those of one database: a
 * migration reads the source's, and translates them into the target's.
 *
 * @param indexes the primary key and the unique keys too
 * @param options what follows the columns in CREATE TABLE, and only the same system can use
 */
public record TableSchema(
    TableName name,
    List<Field> fields,
    List<Index> indexes,
    List<Reference> references,
    List<Check> checks,
    @Nullable Partitioning partitioning,
    @Nullable String comment,
    String options) {

  /**
   * A column.
   *
   * @param typeName as its database spells it
   * @param declared what the type promises beyond that in which the values are read
   * @param collation null unless it is one that ignores letter case
   * @param onUpdate what the column is set to whenever its row changes
   */
  public record Field(
      String name,
      String typeName,
      @Nullable DataType declared,
      boolean nullable,
      @Nullable Value value,
      @Nullable String collation,
      @Nullable String onUpdate,
      @Nullable String comment) {

    public Field withValue(@Nullable Value other) {
      return new Field(name, typeName, declared, nullable, other, collation, onUpdate, comment);
    }

    public Field asNullable() {
      return new Field(name, typeName, declared, true, value, collation, onUpdate, comment);
    }

    public Field withDeclared(@Nullable DataType type) {
      return new Field(name, typeName, type, nullable, value, collation, onUpdate, comment);
    }
  }

  /** Where a column's value comes from if a new row has none. */
  public sealed interface Value {}

  /** A default. */
  public record Default(String expression) implements Value {}

  /** The value of a generated column. */
  public record Computed(String expression, boolean stored) implements Value {}

  /**
   * An identity, or a sequence that serves this column alone.
   *
   * @param always whether an INSERT may not give a value of its own
   * @param sequence the name by which an application may draw on it, if it has one
   */
  public record Identity(long next, long increment, boolean always, @Nullable String sequence)
      implements Value {

    public Identity with(long otherNext, @Nullable String otherSequence) {
      return new Identity(otherNext, increment, always, otherSequence);
    }
  }

  /**
   * An index, or a key.
   *
   * @param name empty if it has none
   * @param method null for a B-tree; otherwise such as {@code FULLTEXT}
   * @param where the condition of a partial index
   */
  public record Index(
      String name, Kind kind, @Nullable String method, List<Part> parts, @Nullable String where) {

    /** What an index enforces, and whether as a constraint. */
    public enum Kind {
      PRIMARY_KEY,
      UNIQUE_KEY,
      UNIQUE_INDEX,
      INDEX
    }

    /**
     * A column's name, or an expression.
     *
     * @param prefix how many characters of the column count; 0 for all
     */
    public record Part(String text, boolean isColumn, int prefix, boolean descending) {}

    public boolean isConstraint() {
      return kind == Kind.PRIMARY_KEY || kind == Kind.UNIQUE_KEY;
    }

    /** Whether it has only whole columns, and every row. */
    public boolean isPlain() {
      return method == null
          && where == null
          && parts.stream().allMatch(part -> part.isColumn() && part.prefix() == 0);
    }

    public List<String> columns() {
      return parts.stream().filter(Part::isColumn).map(Part::text).toList();
    }
  }

  /**
   * A foreign key.
   *
   * @param parentColumns none for those of its primary key
   * @param onDelete as in SQL, such as {@code NO ACTION}; so is {@code onUpdate}
   * @param deferral as in SQL; empty if it cannot be deferred
   * @param validated false if it is declared not to hold for the old rows
   */
  public record Reference(
      String name,
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      String onDelete,
      String onUpdate,
      String deferral,
      boolean validated) {

    public static final String NO_ACTION = "NO ACTION";

    public Reference withColumns(List<String> own, TableName other, List<String> others) {
      return new Reference(name, own, other, others, onDelete, onUpdate, deferral, validated);
    }

    /** This key with the columns of another after its own. */
    public Reference followedBy(Reference more) {
      return withColumns(
          Stream.concat(columns.stream(), more.columns.stream()).toList(),
          parent,
          Stream.concat(parentColumns.stream(), more.parentColumns.stream()).toList());
    }

    public Reference withName(String other) {
      return new Reference(
          other, columns, parent, parentColumns, onDelete, onUpdate, deferral, validated);
    }

    public Reference withRules(String delete, String update, String deferred) {
      return new Reference(
          name, columns, parent, parentColumns, delete, update, deferred, validated);
    }
  }

  /**
   * A check constraint.
   *
   * @param subject for that of a domain, the column which the word VALUE stands for
   */
  public record Check(String name, String expression, @Nullable String subject) {}

  /**
   * How a table's rows are divided.
   *
   * @param method RANGE, LIST or HASH, or a system's own variant of one
   * @param key an expression, or columns with commas between them
   */
  public record Partitioning(String method, String key, List<Partition> partitions) {}

  /**
   * A part of a table.
   *
   * @param bound a range's exclusive end, or a list's values; null for a hash
   */
  public record Partition(String name, @Nullable String bound) {}

  /** A table with nothing but its columns. */
  public static TableSchema of(
      TableName name, List<Field> fields, @Nullable String comment, String options) {
    return new TableSchema(name, fields, List.of(), List.of(), List.of(), null, comment, options);
  }

  /** The primary key's columns; none if there is no such key. */
  public List<String> primaryKey() {
    return indexes.stream()
        .filter(index -> index.kind() == Index.Kind.PRIMARY_KEY)
        .flatMap(index -> index.columns().stream())
        .toList();
  }

  /** The column of this name: the exact one, or else one that differs in letter case. */
  public @Nullable Field field(String column) {
    return Stream.concat(
            fields.stream().filter(field -> field.name().equals(column)),
            fields.stream().filter(field -> field.name().equalsIgnoreCase(column)))
        .findFirst()
        .orElse(null);
  }

  public TableSchema mapFields(UnaryOperator<Field> change) {
    return new TableSchema(
        name,
        fields.stream().map(change).toList(),
        indexes,
        references,
        checks,
        partitioning,
        comment,
        options);
  }

  public TableSchema withName(TableName other) {
    return new TableSchema(
        other, fields, indexes, references, checks, partitioning, comment, options);
  }

  public TableSchema withOptions(String other) {
    return new TableSchema(name, fields, indexes, references, checks, partitioning, comment, other);
  }

  public TableSchema with(Index index) {
    return new TableSchema(
        name, fields, plus(indexes, index), references, checks, partitioning, comment, options);
  }

  public TableSchema with(Reference reference) {
    return new TableSchema(
        name, fields, indexes, plus(references, reference), checks, partitioning, comment, options);
  }

  public TableSchema with(Check check) {
    return new TableSchema(
        name, fields, indexes, references, plus(checks, check), partitioning, comment, options);
  }

  public TableSchema with(Partitioning divided) {
    return new TableSchema(name, fields, indexes, references, checks, divided, comment, options);
  }

  private static <T> List<T> plus(List<T> items, T item) {
    return Stream.concat(items.stream(), Stream.of(item)).toList();
  }
}
