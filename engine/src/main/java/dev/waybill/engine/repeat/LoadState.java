package dev.waybill.engine.repeat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.target.TableState;
import dev.waybill.api.type.DataType;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a table's loads remember, which the target stores as a {@link TableState}.
 *
 * @param cursors by name
 * @param files the version of each file that was loaded
 */
public record LoadState(Map<String, Cursor> cursors, Map<String, String> files) {
  public static final LoadState EMPTY = new LoadState(Map.of(), Map.of());

  private static final int FORMAT = 1;

  /** Loaded only when there is state, which most loads never have. */
  private static final class Json {
    static final ObjectMapper MAPPER =
        new ObjectMapper(
            JsonFactory.builder()
                .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                .build());
  }

  public static LoadState parse(TableState state) {
    try {
      JsonNode root = Json.MAPPER.readTree(state.text());
      if (root.path("format").asInt() != FORMAT) {
        throw new LoadException(
            ErrorCode.TARGET_FAILED,
            "the cursor of table %s was stored by a newer Waybill; upgrade this one"
                .formatted(state.table()));
      }
      Map<String, Cursor> cursors = new TreeMap<>();
      root.path("cursors")
          .forEachEntry(
              (name, cursor) ->
                  cursors.put(
                      name,
                      new Cursor(
                          cursor.path("column").asText(),
                          DataType.parse(cursor.path("type").asText()),
                          cursor.path("value").textValue(),
                          cursor.path("floor").textValue(),
                          cursor.path("seen").textValue())));
      Map<String, String> files = new TreeMap<>();
      root.path("files").forEachEntry((name, version) -> files.put(name, version.asText()));
      return new LoadState(cursors, files);
    } catch (IOException | IllegalArgumentException e) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "the stored cursor of table %s is damaged; load the table anew under another name"
              .formatted(state.table()),
          e);
    }
  }

  public String toJson() {
    ObjectNode root = Json.MAPPER.createObjectNode().put("format", FORMAT);
    ObjectNode named = root.putObject("cursors");
    cursors.forEach(
        (name, cursor) ->
            named
                .putObject(name)
                .put("column", cursor.column())
                .put("type", cursor.type().spelling())
                .put("value", cursor.value())
                .put("floor", cursor.floor())
                .put("seen", cursor.seen()));
    files.forEach(root.putObject("files")::put);
    return root.toString();
  }

  public LoadState with(String name, Cursor cursor) {
    Map<String, Cursor> changed = new TreeMap<>(cursors);
    changed.put(name, cursor);
    return new LoadState(changed, files);
  }

  public LoadState withFiles(Map<String, String> loaded) {
    Map<String, String> changed = new TreeMap<>(files);
    changed.putAll(loaded);
    return new LoadState(cursors, changed);
  }
}
