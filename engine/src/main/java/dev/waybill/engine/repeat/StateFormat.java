package dev.waybill.engine.repeat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.target.TableState;
import dev.waybill.api.type.DataType;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A {@link LoadState} as JSON. Format 1 had only the cursors' positions and the files' versions.
 */
final class StateFormat {
  private static final int FORMAT = 2;

  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private StateFormat() {}

  static LoadState read(TableState state) {
    try {
      JsonNode root = JSON.readTree(state.text());
      int format = root.path("format").asInt();
      if (format != 1 && format != FORMAT) {
        throw new LoadException(
            ErrorCode.TARGET_FAILED,
            "the cursor of table %s was stored by a newer Waybill; upgrade this one"
                .formatted(state.table()));
      }
      Map<String, Cursor> cursors = new TreeMap<>();
      root.path("cursors").forEachEntry((name, cursor) -> cursors.put(name, readCursor(cursor)));
      Map<String, LoadedFile> files = new TreeMap<>();
      root.path("files").forEachEntry((name, file) -> files.put(name, readFile(file)));

      boolean loadedSome =
          !files.isEmpty() || cursors.values().stream().anyMatch(cursor -> cursor.value() != null);
      return new LoadState(
          cursors,
          files,
          readSync(root.path("sync")),
          readSync(root.path("log")),
          LoadState.Rows.valueOf(
              root.path("rows").asText(loadedSome ? "some" : "unknown").toUpperCase(Locale.ROOT)));
    } catch (IOException | IllegalArgumentException e) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "the stored cursor of table %s is damaged; load with --mode replace, or forget it with waybill state --reset"
              .formatted(state.table()),
          e);
    }
  }

  private static LoadState.@Nullable Sync readSync(JsonNode sync) {
    return sync.isObject()
        ? new LoadState.Sync(sync.path("request").asText(), sync.path("mark").asText())
        : null;
  }

  private static Cursor readCursor(JsonNode cursor) {
    JsonNode open = cursor.path("unfinished");
    Unfinished unfinished =
        open.isObject()
            ? new Unfinished(
                open.path("mark").asText(),
                open.path("groups")
                    .valueStream()
                    .map(
                        group ->
                            new Unfinished.Group(
                                group.path("floor").textValue(),
                                new TreeSet<>(texts(group.path("ids")))))
                    .toList(),
                open.path("anywhere").asBoolean())
            : null;
    return new Cursor(
        cursor.path("column").asText(),
        DataType.parse(cursor.path("type").asText()),
        cursor.path("value").textValue(),
        cursor.path("floor").textValue(),
        cursor.path("seen").textValue(),
        new Cursor.Notes(
            cursor.path("database").asText(),
            cursor.path("folder").asText(),
            texts(cursor.path("columns")),
            unfinished,
            cursor.path("set_by_hand").asBoolean()));
  }

  private static LoadedFile readFile(JsonNode file) {
    return new LoadedFile(
        (file.isObject() ? file.path("version") : file).asText(),
        file.path("digest").asText(),
        texts(file.path("filenames")),
        file.path("set_aside").asBoolean());
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  static String write(LoadState state) {
    ObjectNode root =
        JSON.createObjectNode()
            .put("format", FORMAT)
            .put("rows", state.rows().name().toLowerCase(Locale.ROOT));
    ObjectNode cursors = root.putObject("cursors");
    state.cursors().forEach((name, cursor) -> write(cursor, cursors.putObject(name)));
    ObjectNode files = root.putObject("files");
    state.files().forEach((name, file) -> write(file, files.putObject(name)));
    write("sync", state.sync(), root);
    write("log", state.log(), root);
    return root.toString();
  }

  private static void write(String name, LoadState.@Nullable Sync sync, ObjectNode root) {
    if (sync != null) {
      root.putObject(name).put("request", sync.request()).put("mark", sync.mark());
    }
  }

  private static void write(Cursor cursor, ObjectNode json) {
    Cursor.Notes notes = cursor.notes();
    json.put("column", cursor.column())
        .put("type", cursor.type().spelling())
        .put("value", cursor.value())
        .put("floor", cursor.floor())
        .put("seen", cursor.seen())
        .put("database", notes.database())
        .put("folder", notes.folder())
        .put("set_by_hand", notes.setByHand());
    notes.columns().forEach(json.putArray("columns")::add);
    Unfinished open = notes.unfinished();
    if (open != null) {
      ArrayNode groups =
          json.putObject("unfinished")
              .put("mark", open.mark())
              .put("anywhere", open.anywhere())
              .putArray("groups");
      open.groups()
          .forEach(
              group ->
                  group
                      .ids()
                      .forEach(
                          groups.addObject().put("floor", group.floor()).putArray("ids")::add));
    }
  }

  /** A table may remember very many files, so what is usual is left out. */
  private static void write(LoadedFile file, ObjectNode json) {
    json.put("version", file.version()).put("digest", file.digest());
    if (!file.filenames().isEmpty()) {
      file.filenames().forEach(json.putArray("filenames")::add);
    }
    if (file.setAside()) {
      json.put("set_aside", true);
    }
  }
}
