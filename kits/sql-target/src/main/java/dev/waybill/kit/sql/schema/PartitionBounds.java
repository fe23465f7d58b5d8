package dev.waybill.kit.sql.schema;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Partition;
import dev.waybill.api.schema.TableSchema.Partitioning;
import dev.waybill.kit.sql.translate.Relation;
import dev.waybill.kit.sql.translate.Token;
import dev.waybill.kit.sql.translate.Tokens;
import dev.waybill.kit.sql.translate.Translator;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;

/**
 * Translates a table's partitions. Those by the year or the day of a column become ranges of the
 * column itself, as not every system takes a key beside partitions by an expression.
 */
record PartitionBounds(Translations all, TableSchema table, Relation columns) {

  /** MySQL's number for 1970-01-01. */
  private static final long EPOCH_DAYS = 719_528;

  Partitioning translate(Partitioning divided) {
    Translator translator = all.translatorFor(table.name());
    Tokens tokens = new Tokens(divided.key(), all.schema.syntax());
    String method =
        divided.method().contains("RANGE")
            ? "RANGE"
            : divided.method().contains("LIST") ? "LIST" : "HASH";
    boolean byTime =
        method.equals("RANGE")
            && tokens.peek().is("year", "to_days", "unix_timestamp")
            && tokens.peek(3).is(")")
            && tokens.peek(4).type() == Token.Type.END;
    String unit = byTime ? tokens.next().upperCase() : "";
    List<String> key = byTime ? List.of(tokens.enclosed()) : tokens.list(() -> tokens.until(","));
    return new Partitioning(
        method,
        key.stream()
            .map(part -> "(" + translator.expression(part, columns) + ")")
            .collect(joining(", ")),
        divided.partitions().stream()
            .map(
                partition ->
                    new Partition(
                        all.names.beside(table, partition, "", partition.name()).name(),
                        partition.bound() == null
                            ? null
                            : bound(partition.bound(), unit, translator)))
            .toList());
  }

  private String bound(String values, String unit, Translator translator) {
    Tokens tokens = new Tokens(values, all.schema.syntax());
    return String.join(
        ", ",
        tokens.list(
            () -> {
              String value = tokens.until(",");
              if (value.equalsIgnoreCase("MAXVALUE")) {
                return "MAXVALUE";
              }
              return unit.isEmpty()
                  ? translator.expression(value, columns)
                  : all.dialect.literal(time(unit, Long.parseLong(value)));
            }));
  }

  private static String time(String unit, long number) {
    return switch (unit) {
      case "YEAR" -> number + "-01-01";
      case "TO_DAYS" -> LocalDate.ofEpochDay(number - EPOCH_DAYS).toString();
      default -> Instant.ofEpochSecond(number).toString();
    };
  }
}
