package dev.waybill.engine.plan;

import dev.waybill.files.format.typing.ColumnParser;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The parsers of a table's text that SQL converts to numbers, dates or truth values, by the names
 * of their input columns.
 *
 * @param declared for the types that the user named
 * @param delivered for the target's types
 */
public record TextParsers(Map<String, ColumnParser> declared, Map<String, ColumnParser> delivered)
    implements Serializable {
  static final TextParsers NONE = new TextParsers(Map.of(), Map.of());

  /** How the text was understood, where there was a choice. */
  public List<String> decisions() {
    return Stream.concat(declared.values().stream(), delivered.values().stream())
        .flatMap(parser -> parser.decisions().stream())
        .toList();
  }

  /** The columns in which a plan from a sample may have read a number otherwise. */
  List<String> withoutDecimalPoint() {
    return Stream.concat(declared.entrySet().stream(), delivered.entrySet().stream())
        .filter(column -> column.getValue().overrulesDecimalPoint())
        .map(Map.Entry::getKey)
        .toList();
  }
}
