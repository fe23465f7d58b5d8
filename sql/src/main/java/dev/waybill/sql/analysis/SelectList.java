package dev.waybill.sql.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which input columns each item of a select list mentions. */
public final class SelectList {
  private final Map<String, List<String>> named = new HashMap<>();
  private final List<String> ofUnnamed = new ArrayList<>();

  public SelectList(String list, DuckDb duckDb) {
    JsonNode root = SqlTree.parse("SELECT " + list + "\nFROM source", duckDb).root();
    if (root != null) {
      root.findPath("select_list").forEach(this::add);
    }
  }

  private void add(JsonNode item) {
    for (JsonNode replaced : item.path("replace_list")) {
      named.put(fold(replaced.path("key")), mentions(replaced.path("value")));
    }
    for (JsonNode renamed : item.path("rename_list")) {
      named.put(fold(renamed.path("value")), List.of(renamed.path("key").path("column").asText()));
    }
    if (!fold(item.path("alias")).isEmpty()) {
      named.put(fold(item.path("alias")), mentions(item));
    } else if (!item.path("class").asText().equals("STAR")) {
      ofUnnamed.addAll(mentions(item));
    }
  }

  /** Every step of every column's name, and what an earlier item of that name mentions. */
  private List<String> mentions(JsonNode expression) {
    List<String> names = new ArrayList<>();
    for (JsonNode steps : expression.findValues("column_names")) {
      for (JsonNode step : steps) {
        names.add(step.asText());
        names.addAll(named.getOrDefault(fold(step), List.of()));
      }
    }
    return names;
  }

  private static String fold(JsonNode name) {
    return UniqueNames.fold(name.asText());
  }

  /** The input columns that an output column is computed from, and perhaps further names. */
  public List<String> sourcesOf(String output, List<Column> input) {
    List<String> mentioned = named.get(UniqueNames.fold(output));
    if (mentioned != null) {
      return mentioned;
    }
    return input.stream().anyMatch(column -> column.name().equalsIgnoreCase(output))
        ? List.of(output)
        : ofUnnamed;
  }
}
