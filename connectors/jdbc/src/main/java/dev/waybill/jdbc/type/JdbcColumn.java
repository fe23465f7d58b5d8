package dev.waybill.jdbc.type;

import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * A column as the target has it, or will.
 *
 * @param nullable false also where the database would put a generated key in a NULL's place
 */
public record JdbcColumn(
    String name, JdbcColumnType declared, boolean nullable, ExistingColumn.Filling filling) {
  public static JdbcColumn of(
      String name, JdbcColumnType type, boolean nullable, boolean hasDefault, boolean generated) {
    return new JdbcColumn(
        name, type, nullable, ExistingColumn.Filling.of(nullable, hasDefault, generated));
  }

  /** Whether the SQL that a catalogue has as a column's default gives it a value. */
  public static boolean isDefault(@Nullable String sql) {
    return sql != null && !sql.strip().equalsIgnoreCase("NULL");
  }

  /** As it stands in CREATE TABLE. */
  public String typeName() {
    return declared.name();
  }

  /** The values that it holds; null where that depends on the source. */
  public @Nullable DataType type() {
    return declared.held();
  }

  public ValueRule rule() {
    return declared.rule();
  }

  public boolean holdsText() {
    DataType held = type();
    return held != null && held.kind() == TypeKind.VARCHAR;
  }

  public boolean holdsFloats() {
    return DataType.FLOAT.equals(type()) || DataType.DOUBLE.equals(type());
  }

  /** Whether its type is one of the standard's large objects. */
  public boolean isLargeObject() {
    return typeName().matches("(?i)(N?CLOB|BLOB|.* LARGE OBJECT)\\b.*");
  }

  public JdbcColumn withType(JdbcColumnType other) {
    return new JdbcColumn(name, other, nullable, filling);
  }

  /** The same column, refusing more. */
  public JdbcColumn withRule(ValueRule further) {
    return withType(new JdbcColumnType(typeName(), type(), rule().and(further), declared.length()));
  }

  /** The column as the engine sees it. */
  public ExistingColumn asExisting() {
    int length = declared.length();
    return new ExistingColumn(
        name, typeName(), length > 0 ? DataType.sized(TypeKind.VARCHAR, length) : type(), filling);
  }
}
