package dev.waybill.jdbc.sqlite;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.write.TargetDialect;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives a column a wider type. SQLite has no statement for that, but it stores no type with the
 * rows: the table's definition is edited as its manual describes, and the values are then spelled
 * as new ones will be. Indexes, triggers, constraints and the order of the columns stay.
 */
record SqliteRetyping(Sqlite database, JdbcSession session, TableName table) {
  private static final String IS_TABLE = " WHERE type = 'table' AND name = ";

  /** Null if the column is the row id, or its type cannot be found in the definition. */
  TargetDialect.@Nullable WiderColumn widen(JdbcColumn column, DataType type) throws SQLException {
    JdbcColumnType wider = SqliteTypes.forNew(type);
    if (wider.name().equalsIgnoreCase(column.typeName())) {
      return new TargetDialect.WiderColumn(column.withType(wider), List.of());
    }
    Matcher declared =
        Pattern.compile(
                "(?i)[(,](?:\\s|--.*)*+(?:%s|[`\\[]?%s[`\\]]?)\\s+(%s)(?!\\w)"
                    .formatted(
                        Pattern.quote(database.quote(column.name())),
                        Pattern.quote(column.name()),
                        Pattern.quote(column.typeName())))
            .matcher(
                session.text(
                    "SELECT sql FROM sqlite_master" + IS_TABLE + database.literal(table.name())));
    List<MatchResult> places = declared.results().toList();
    if (places.size() != 1 || isRowId(column)) {
      return null;
    }
    MatchResult place = places.get(0);
    String name = database.quote(column.name());
    String old = database.literal(place.group());
    String edited = place.group().substring(0, place.start(1) - place.start()) + wider.name();
    return new TargetDialect.WiderColumn(
        column.withType(wider),
        List.of(
            "PRAGMA writable_schema = ON",
            "UPDATE sqlite_master SET sql = replace(sql, %s, %s)%s%s"
                .formatted(old, database.literal(edited), IS_TABLE, database.literal(table.name())),
            "PRAGMA writable_schema = RESET",
            // A change of the schema that has other connections read it again.
            "CREATE VIEW _waybill_changed AS SELECT 1",
            "DROP VIEW _waybill_changed",
            "UPDATE %s SET %s = %s WHERE %2$s IS NOT NULL"
                .formatted(
                    database.quote(table),
                    name,
                    respelled(name, requireNonNull(column.type()), type, wider))));
  }

  private boolean isRowId(JdbcColumn column) throws SQLException {
    return column.typeName().equalsIgnoreCase("INTEGER")
        && session
            .query(
                "SELECT name FROM pragma_table_info(?) WHERE pk > 0",
                row -> row.getString(1),
                table.name())
            .equals(List.of(column.name()));
  }

  /** The column's affinity does the rest. */
  private static String respelled(String value, DataType from, DataType to, JdbcColumnType wider) {
    if (from.kind() == TypeKind.DATE && to.kind() == TypeKind.TIMESTAMP) {
      return "%1$s || iif(length(%1$s) = 10, ' 00:00:00', '')".formatted(value);
    }
    if (from.kind() == TypeKind.BOOLEAN) {
      return "iif(%s, 'true', 'false')".formatted(value);
    }
    if (!wider.name().startsWith(DeclaredType.DECIMAL_TEXT) || to.scale() == 0) {
      return value;
    }
    String text =
        "iif(typeof(%1$s) = 'real', printf('%%.%2$sf', %1$s), %1$s)".formatted(value, from.scale());
    String pointed = "(%1$s || iif(instr(%1$s, '.'), '', '.'))".formatted(text);
    return "substr(%1$s || '%2$s', 1, instr(%1$s, '.') + %3$s)"
        .formatted(pointed, "0".repeat(to.scale()), to.scale());
  }
}
