package dev.waybill.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Check;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Value;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.translate.Token;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what MySQL's types mean for a migration, which for some depends on their values. */
record MySqlColumns(MySql database, JdbcSession session, Consumer<OtherObject> leftBehind) {
  private static final Pattern DIGITS =
      Pattern.compile("(?:datetime|timestamp|time)(?:\\((\\d)\\))?(?: .*)?");

  TableSchema withinMySql(TableSchema table) throws SQLException {
    return withRoomForZeroDates(table, false);
  }

  TableSchema forAnotherSystem(TableSchema source) throws SQLException {
    Set<String> flags = flags(source);
    TableSchema table =
        withRoomForZeroDates(source, true).mapFields(field -> declared(field, flags));
    for (Field field : source.fields()) {
      if (field.typeName().startsWith("set(")) {
        leftBehind.accept(
            new OtherObject(
                "members of set",
                table.name(),
                field.name(),
                field.typeName(),
                "the column is text, and takes any"));
      } else if (field.typeName().matches("\\w+(\\([\\d,]+\\))? unsigned.*")
          && !flags.contains(field.name())
          && !(field.value() instanceof Identity)
          && !refers(source, field)) {
        table =
            table.with(
                new Check(
                    table.name().name() + "_" + field.name() + "_unsigned",
                    database.quote(field.name()) + " >= 0",
                    null));
      }
    }
    return table;
  }

  private static boolean refers(TableSchema table, Field field) {
    return table.references().stream().anyMatch(key -> key.columns().contains(field.name()));
  }

  /** A zero date is how such a column says NULL, and no other system has it. */
  private TableSchema withRoomForZeroDates(TableSchema table, boolean changesSystem)
      throws SQLException {
    List<Field> dates =
        table.fields().stream()
            .filter(
                field ->
                    field.typeName().matches("(date|timestamp).*")
                        && !field.nullable()
                        && !table.primaryKey().contains(field.name()))
            .toList();
    Set<String> freed =
        new HashSet<>(
            database.nullsZeroDates()
                ? thoseWithARow(table, dates, "month(%1$s) = 0 OR day(%1$s) = 0")
                : Set.of());
    dates.stream()
        .filter(field -> changesSystem && defaultsToZero(field))
        .forEach(field -> freed.add(field.name()));
    dates.stream()
        .filter(field -> freed.contains(field.name()))
        .forEach(
            field ->
                leftBehind.accept(
                    new OtherObject(
                        "not null",
                        table.name(),
                        field.name(),
                        field.typeName() + " NOT NULL",
                        "NULL takes the place of its zero dates")));
    return table.mapFields(
        field ->
            freed.contains(field.name())
                ? field.asNullable().withValue(defaultsToZero(field) ? null : field.value())
                : field);
  }

  private static boolean defaultsToZero(Field field) {
    return field.value() instanceof Default given && given.expression().startsWith("'0000-00-00");
  }

  /** The TINYINT(1) columns that hold nothing but 0 and 1. */
  private Set<String> flags(TableSchema table) throws SQLException {
    List<Field> candidates =
        table.fields().stream()
            .filter(
                field ->
                    field.typeName().startsWith("tinyint(1)")
                        && !(field.value() instanceof Identity))
            .filter(
                field ->
                    !(field.value() instanceof Default given)
                        || given.expression().matches("'?[01]'?"))
            .filter(
                field -> !refers(table, field) && !table.primaryKey().equals(List.of(field.name())))
            .toList();
    Set<String> numbers = thoseWithARow(table, candidates, "%s NOT IN (0, 1)");
    return candidates.stream()
        .map(Field::name)
        .filter(name -> !numbers.contains(name))
        .collect(toSet());
  }

  /** The names of those columns for which some row meets a condition. */
  private Set<String> thoseWithARow(TableSchema table, List<Field> columns, String condition)
      throws SQLException {
    if (columns.isEmpty()) {
      return Set.of();
    }
    String tests =
        columns.stream()
            .map(column -> "max(" + condition.formatted(database.quote(column.name())) + ")")
            .collect(joining(", "));
    Set<String> found = new HashSet<>();
    session.query(
        "SELECT %s FROM %s".formatted(tests, database.quote(table.name())),
        row -> {
          for (int i = 0; i < columns.size(); i++) {
            if (row.getInt(i + 1) != 0) {
              found.add(columns.get(i).name());
            }
          }
          return true;
        });
    return found;
  }

  private static Field declared(Field field, Set<String> flags) {
    Matcher time = DIGITS.matcher(field.typeName());
    if (flags.contains(field.name())) {
      return field.withDeclared(DataType.BOOLEAN);
    } else if (time.matches()) {
      TypeKind kind =
          field.typeName().startsWith("datetime")
              ? TypeKind.TIMESTAMP
              : field.typeName().startsWith("timestamp") ? TypeKind.TIMESTAMPTZ : TypeKind.TIME;
      return field.withDeclared(
          DataType.sized(kind, Integer.parseInt(requireNonNullElse(time.group(1), "0"))));
    } else if (!field.typeName().startsWith("enum(")) {
      return field;
    }
    List<Token> labels =
        Token.all(field.typeName(), MySqlCatalog.SYNTAX).stream()
            .filter(token -> token.type() == Token.Type.STRING)
            .toList();
    // Such a column has its first label as a default, which the catalog does not show.
    Value value =
        field.value() == null && !field.nullable()
            ? new Default(field.typeName().substring(labels.get(0).start(), labels.get(0).end()))
            : field.value();
    return field
        .withDeclared(DataType.enumOf(labels.stream().map(Token::text).toList()))
        .withValue(value);
  }
}
