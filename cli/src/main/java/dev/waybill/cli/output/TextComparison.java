package dev.waybill.cli.output;

import static java.util.stream.Collectors.joining;

import dev.waybill.Comparison;
import dev.waybill.api.Texts;
import java.util.ArrayList;
import java.util.List;

/** The comparison of one table, for a person. */
public final class TextComparison {
  private TextComparison() {}

  public static String of(Comparison comparison) {
    List<String> lines = new ArrayList<>();
    if (comparison.equal()) {
      lines.add(
          "%s: equal, %s"
              .formatted(comparison.table(), Texts.count(comparison.sourceRows(), "row")));
    } else {
      lines.add(
          "%s: DIFFERENT, %s in %s and %s in the target"
              .formatted(
                  comparison.table(),
                  Texts.count(comparison.sourceRows(), "row"),
                  comparison.source(),
                  Texts.count(comparison.targetRows(), "row")));
      lines.add(
          comparison.differingColumns().isEmpty()
              ? "  each column has the same values, but in other rows"
              : "  columns: " + String.join(", ", comparison.differingColumns()));
      comparison
          .differingKeys()
          .forEach(key -> lines.add("  key %s: %s".formatted(key.values(), fate(key))));
      comparison.onlyInSource().forEach(row -> lines.add("  only in the source: " + row));
      comparison.onlyInTarget().forEach(row -> lines.add("  only in the target: " + row));
    }
    return lines.stream().map(Texts::printable).collect(joining("\n", "", "\n"));
  }

  private static String fate(Comparison.Key key) {
    if (key.sourceRows() == key.targetRows()) {
      return "has other values";
    }
    if (key.sourceRows() == 0 || key.targetRows() == 0) {
      return key.sourceRows() == 0 ? "is not in the source" : "is not in the target";
    }
    return "%s in the source, %s in the target"
        .formatted(Texts.count(key.sourceRows(), "row"), key.targetRows());
  }
}
