package dev.waybill.cli.output;

import static java.util.stream.Collectors.joining;

import dev.waybill.TableMemory;
import dev.waybill.api.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What tables remember, for a person. */
public final class TextMemory {
  private TextMemory() {}

  public static String of(List<TableMemory> tables) {
    return tables.stream()
        .flatMap(TextMemory::lines)
        .map(Texts::printable)
        .collect(joining("\n", "", "\n"));
  }

  private static Stream<String> lines(TableMemory table) {
    List<String> facts = new ArrayList<>();
    table.cursors().forEach(cursor -> facts.add(line(cursor)));
    if (table.files() > 0) {
      facts.add("files    " + Texts.count(table.files(), "file") + " loaded");
    }
    table.badFiles().forEach(file -> facts.add("bad file " + file));
    if (table.synced()) {
      facts.add("sync     reads only what the source says has changed");
    }
    if (table.followsLog()) {
      facts.add("log      has a place in its source's log");
    }
    if (table.drained()) {
      facts.add("drained  loads go on when they find the table empty");
    }
    if (facts.isEmpty()) {
      facts.add(
          "nothing, so the next load reads its whole source; an append then needs an empty table");
    }
    return Stream.concat(
        Stream.of(table.table().toString()), facts.stream().map(fact -> "  " + fact));
  }

  private static String line(TableMemory.Position cursor) {
    return "cursor   %s %s%s"
        .formatted(
            cursor.column().isEmpty()
                ? "of the next load"
                : "%s (named %s)".formatted(cursor.column(), cursor.name()),
            cursor.value() == null ? "has no value" : "is at " + cursor.value(),
            cursor.waitsForTransactions() ? ", and waits for transactions that were open" : "");
  }
}
