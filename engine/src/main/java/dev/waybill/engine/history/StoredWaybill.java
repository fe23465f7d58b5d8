package dev.waybill.engine.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the engine needs to know of a waybill in a target's history.
 *
 * @param request the digest of what a load with an id read and named; empty if there is none
 * @param tables without the views
 * @param created those of the tables that the load made
 */
public record StoredWaybill(
    String loadId,
    String started,
    String request,
    List<TableName> tables,
    List<TableName> created,
    List<TableName> views) {
  /** What a waybill says of a view. */
  public static final String VIEW_DECISION = "copied as a view";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Null if the text is no waybill, as anything may be put into a table. */
  public static @Nullable StoredWaybill parse(String text) {
    try {
      JsonNode root = JSON.readTree(text);
      List<TableName> tables = new ArrayList<>();
      List<TableName> created = new ArrayList<>();
      List<TableName> views = new ArrayList<>();
      for (JsonNode table : root.path("tables")) {
        TableName name = TableName.parse(table.path("name").asText());
        if (table.at("/decisions/0").asText().equals(VIEW_DECISION)) {
          views.add(name);
        } else {
          tables.add(name);
          if (table.path("created").asBoolean()) {
            created.add(name);
          }
        }
      }
      return new StoredWaybill(
          root.path("load_id").asText(),
          root.path("started").asText(),
          root.path("request").asText(),
          tables,
          created,
          views);
    } catch (JsonProcessingException | LoadException e) {
      return null;
    }
  }

  /** Whether this is the waybill of that very run, and not of another with its id. */
  boolean isOf(Waybill run) {
    return loadId.equals(run.loadId()) && started.equals(run.started().toString());
  }
}
