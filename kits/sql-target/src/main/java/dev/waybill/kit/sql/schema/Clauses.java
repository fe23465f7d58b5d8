package dev.waybill.kit.sql.schema;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema.Sequence;
import dev.waybill.api.schema.TableSchema.Check;
import dev.waybill.api.schema.TableSchema.Computed;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Partitioning;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.api.schema.TableSchema.Value;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Writes the parts of a table's definition in standard SQL.
 *
 * @param quote for the name of a column or constraint
 * @param table for the name of a table
 */
public record Clauses(UnaryOperator<String> quote, Function<TableName, String> table) {

  /** For showing a source's definitions, where no name needs quotes. */
  static final Clauses PLAIN = new Clauses(name -> name, TableName::toString);

  public String names(List<String> columns) {
    return columns.stream().map(quote).collect(joining(", ", "(", ")"));
  }

  public String constraint(String name) {
    return name.isEmpty() ? "" : "CONSTRAINT " + quote.apply(name) + " ";
  }

  public String key(Index key) {
    return constraint(key.name())
        + (key.kind() == Index.Kind.PRIMARY_KEY ? "PRIMARY KEY " : "UNIQUE ")
        + names(key.columns());
  }

  public String parts(Index index) {
    return index.parts().stream()
        .map(
            part ->
                (part.isColumn() ? quote.apply(part.text()) : "(" + part.text() + ")")
                    + (part.prefix() > 0 ? "(" + part.prefix() + ")" : "")
                    + (part.descending() ? " DESC" : ""))
        .collect(joining(", ", "(", ")"));
  }

  public String createIndex(TableName on, Index index) {
    return "CREATE %sINDEX %s ON %s %s%s%s"
        .formatted(
            index.kind() == Index.Kind.INDEX ? "" : "UNIQUE ",
            quote.apply(index.name()),
            table.apply(on),
            index.method() == null ? "" : "USING " + index.method() + " ",
            parts(index),
            index.where() == null ? "" : " WHERE " + index.where());
  }

  public String check(Check check) {
    return constraint(check.name()) + "CHECK (" + check.expression() + ")";
  }

  public String reference(Reference key) {
    return "%sFOREIGN KEY %s REFERENCES %s %s%s%s%s"
        .formatted(
            constraint(key.name()),
            names(key.columns()),
            table.apply(key.parent()),
            names(key.parentColumns()),
            key.onDelete().equals(Reference.NO_ACTION) ? "" : " ON DELETE " + key.onDelete(),
            key.onUpdate().equals(Reference.NO_ACTION) ? "" : " ON UPDATE " + key.onUpdate(),
            key.deferral().isEmpty() ? "" : " " + key.deferral());
  }

  public String value(Value value) {
    if (value instanceof Default given) {
      return "DEFAULT " + given.expression();
    } else if (value instanceof Computed computed) {
      return "GENERATED ALWAYS AS (%s) %s"
          .formatted(computed.expression(), computed.stored() ? "STORED" : "VIRTUAL");
    }
    Identity identity = (Identity) value;
    return "GENERATED %s AS IDENTITY (START WITH %s INCREMENT BY %s)"
        .formatted(
            identity.always() ? "ALWAYS" : "BY DEFAULT", identity.next(), identity.increment());
  }

  /** What follows a sequence's name in CREATE SEQUENCE. */
  public String sequence(Sequence sequence) {
    return "INCREMENT BY %s%s%s START WITH %s%s"
        .formatted(
            sequence.increment(),
            sequence.min() == null ? "" : " MINVALUE " + sequence.min(),
            sequence.max() == null ? "" : " MAXVALUE " + sequence.max(),
            sequence.next(),
            sequence.cycles() ? " CYCLE" : "");
  }

  public String partitioning(Partitioning divided) {
    return divided.partitions().stream()
        .map(
            partition ->
                "PARTITION "
                    + quote.apply(partition.name())
                    + (partition.bound() == null
                        ? ""
                        : " VALUES %s (%s)"
                            .formatted(
                                divided.method().startsWith("LIST") ? "IN" : "LESS THAN",
                                partition.bound())))
        .collect(
            joining(
                ", ", "PARTITION BY %s (%s) (".formatted(divided.method(), divided.key()), ")"));
  }
}
