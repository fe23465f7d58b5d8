package dev.waybill.postgresql.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.api.type.NativeType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.kit.sql.schema.SchemaMigration;
import dev.waybill.kit.sql.schema.WantedColumn;
import dev.waybill.postgresql.catalog.NativeTypes;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PgType.Family;
import dev.waybill.postgresql.type.PostgresTypes;
import java.sql.SQLException;
import java.util.List;

/** The type of each column of a migration's table, and how its values travel. */
final class MigratedColumns {

  private static final int LONGEST_VARCHAR = 10_485_760;

  /**
   * A column.
   *
   * @param name the table's own, which may differ from another only in letter case
   */
  record Typed(String name, PgType type, ColumnMapping mapping) {}

  private MigratedColumns() {}

  static Typed of(
      PgSession session,
      SchemaMigration migration,
      TableName table,
      Column column,
      NativeTypes nativeTypes)
      throws SQLException {
    if (!migration.isVerbatim()) {
      return translated(migration, column, migration.wanted(table, column));
    }
    Field field = migration.field(table, column.name());
    NativeType own = column.nativeType();
    // A user's type is not there yet, and the server will read its text.
    NativeTypes.Found builtIn =
        own != null && own.name().startsWith("pg_catalog.") ? nativeTypes.find(session, own) : null;
    PgType type = builtIn != null ? builtIn.type() : usersType(column.type());
    return new Typed(
        field.name(), type, PgTablePlan.mapping(column, field.typeName(), type, Fidelity.EXACT));
  }

  private static PgType usersType(DataType read) {
    if (!PostgresTypes.isList(read)) {
      return PgType.of(read.kind() == TypeKind.ENUM ? Family.ENUM : Family.OTHER);
    }
    DataType element = read;
    while (PostgresTypes.isList(element)) {
      element = element.element();
    }
    return PgType.arrayOf(
        PostgresTypes.isText(element)
            ? PgType.of(Family.OTHER)
            : PostgresTypes.forNewColumn(element).declaredAs(0));
  }

  private static Typed translated(SchemaMigration migration, Column column, WantedColumn wanted) {
    DataType held = wanted.type();
    TableName enumName = wanted.enumName();
    PgType type = PostgresTypes.forNewColumn(held);
    String spelling = type.spelling();
    boolean isList = held.kind() == TypeKind.LIST;
    if (enumName != null
        && (isList ? held.element() : held)
            .labels().stream()
                .allMatch(label -> label.getBytes(UTF_8).length <= Sql.MAX_NAME_BYTES)) {
      type = usersType(held);
      spelling = migration.dialect().table(enumName) + (isList ? "[]" : "");
    } else if (held.kind() == TypeKind.VARCHAR
        && held.size() > 0
        && held.size() <= LONGEST_VARCHAR) {
      type = PgType.varchar(held.size());
      spelling = "varchar(" + held.size() + ")";
    } else if (wanted.isAnyNumber()) {
      type = PgType.of(Family.NUMERIC);
      spelling = "numeric";
    } else if (held.kind() == TypeKind.DECIMAL && wanted.isSized()) {
      type = PgType.numeric(held.size(), held.scale());
      spelling = "numeric(%s,%s)".formatted(held.size(), held.scale());
    } else if (held.kind().hasFraction()
        && held.kind() != TypeKind.INTERVAL
        && held.size() < DataType.MICROSECONDS) {
      type = PgType.of(type.family(), type.oid(), held.size(), List.of());
      spelling += "(" + held.size() + ")";
    }
    // The declared type holds every value that the source has let in.
    return new Typed(
        column.name(),
        type,
        PgTablePlan.mapping(
            column,
            spelling,
            type,
            held.holds(column.type()) || enumName != null || held.kind().hasFraction()
                ? Fidelity.EXACT
                : PostgresTypes.fidelity(column.type(), type)));
  }
}
