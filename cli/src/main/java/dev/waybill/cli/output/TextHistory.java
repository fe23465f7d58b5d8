package dev.waybill.cli.output;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Stored waybills for a person: a line for each table of each load. */
public final class TextHistory {
  private static final List<String> HEADER =
      List.of(
          "started (UTC)", "load id", "mode", "table", "loaded", "rejected", "skipped", "source");

  private TextHistory() {}

  public static String of(List<String> waybills) {
    ObjectMapper json = new ObjectMapper();
    List<List<String>> rows = new ArrayList<>(List.of(HEADER));
    for (String text : waybills) {
      JsonNode waybill;
      try {
        waybill = json.readTree(text);
      } catch (JsonProcessingException e) {
        throw new IllegalArgumentException("not a waybill", e);
      }
      for (JsonNode table : waybill.path("tables")) {
        rows.add(
            List.of(
                waybill.path("started").asText().replace('T', ' ').replaceFirst("(\\.\\d+)?Z", ""),
                waybill.path("load_id").asText(),
                waybill.path("mode").asText(),
                table.path("name").asText(),
                Units.number(table.path("rows_loaded").asLong()),
                Units.number(table.path("rows_rejected").asLong()),
                Units.number(table.path("rows_skipped").asLong()),
                table.path("source").asText()));
      }
    }
    List<Function<List<String>, String>> cells =
        IntStream.range(0, HEADER.size())
            .<Function<List<String>, String>>mapToObj(column -> row -> row.get(column))
            .toList();
    return String.join("\n", TextWaybill.aligned(rows, cells)) + "\n";
  }
}
