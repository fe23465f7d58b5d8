package dev.waybill.folder.history;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Cuts a waybill into one for each of its tables, and joins those again. So a table's history tells
 * nothing of other tables, and does not grow with their number.
 */
public final class TableWaybills {
  private static final String TABLES = "tables";
  private static final String NAME = "name";

  private TableWaybills() {}

  /** The waybill of each table alone, by the table's name as text. */
  public static Map<String, String> cut(String waybill) {
    Map<String, String> reports = new HashMap<>();
    int start = 0;
    int end = 0;
    try (JsonParser json = new JsonFactory().createParser(waybill.toCharArray())) {
      json.nextToken();
      for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
        json.nextToken();
        if (field.equals(TABLES)) {
          start = offset(json) + 1;
          while (json.nextToken() == JsonToken.START_OBJECT) {
            int report = offset(json);
            reports.put(nameIn(json), waybill.substring(report, offset(json) + 1));
          }
          end = offset(json);
        } else {
          json.skipChildren();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String head = waybill.substring(0, start);
    String tail = waybill.substring(end);
    reports.replaceAll((table, report) -> head + report + tail);
    return reports;
  }

  private static int offset(JsonParser json) {
    return (int) json.currentTokenLocation().getCharOffset();
  }

  /** Reads a table's report to its end. */
  private static String nameIn(JsonParser json) throws IOException {
    String name = "";
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      json.nextToken();
      if (field.equals(NAME)) {
        name = json.getText();
      }
      json.skipChildren();
    }
    return name;
  }

  /**
   * Joins the tables' waybills of one load.
   *
   * @param waybills by the names that their tables have now, as a folder may have been moved
   */
  static String join(Map<TableName, String> waybills) {
    try {
      ObjectNode whole = Json.MAPPER.createObjectNode();
      ArrayNode tables = Json.MAPPER.createArrayNode();
      for (Map.Entry<TableName, String> each : waybills.entrySet()) {
        if (Json.MAPPER.readTree(each.getValue()) instanceof ObjectNode waybill
            && waybill.path(TABLES).path(0) instanceof ObjectNode report) {
          whole.setAll(waybill);
          tables.add(report.put(NAME, each.getKey().toString()));
        }
      }
      return Texts.printable(whole.set(TABLES, tables).toString());
    } catch (JsonProcessingException e) {
      // The engine passes over what is no waybill.
      return "";
    }
  }

  /** Apart, so that only a load that reads a history pays for starting the mapper. */
  static final class Json {
    static final ObjectMapper MAPPER =
        new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private Json() {}
  }
}
