package dev.waybill.engine.rejects;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.api.Absent;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.RawLayout;
import dev.waybill.api.target.Write;
import dev.waybill.engine.history.WaybillFormat;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a rejected row's field {@code replay}: what {@link RejectedRows} needs to load the row as
 * its load would have. What is usual is left out.
 */
final class ReplayHints {
  static final int FORMAT = 1;

  private final LoadRequest request;
  private final PlannedTable table;
  private final Map<String, Integer> fileIndexes = new HashMap<>();

  ReplayHints(LoadRequest request, PlannedTable table) {
    this.request = request;
    this.table = table;
    Origins origins = table.scan().origins();
    List<String> files = origins == null ? List.of() : origins.files();
    IntStream.range(0, files.size()).forEach(index -> fileIndexes.put(files.get(index), index));
  }

  void write(String file, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("replay");
    json.writeNumberField("format", FORMAT);
    Integer index = fileIndexes.get(file);
    if (index != null) {
      writeLayout(table.scan().rawLayout(index), json);
      writeReading(json);
    }
    if (table.target().request().write() instanceof Write.Merge merge) {
      json.writeStringField("mode", merge.mode().label());
      texts("key", merge.key(), json);
      text("latest_by", merge.latestBy(), json);
      text("absent", Connectors.absent(request) == Absent.NULL ? "null" : null, json);
      flag("insert_only", merge.onChange() == Write.Merge.OnChange.IGNORE, json);
    }
    flag("by_position", request.has(LoadRequest.Flag.BY_POSITION), json);
    flag("skip_extra_columns", request.has(LoadRequest.Flag.SKIP_EXTRA_COLUMNS), json);
    String zone = request.resources().timeZone().normalized().getId();
    text("time_zone", zone.equals("Z") ? null : zone, json);
    json.writeEndObject();
  }

  private static void writeLayout(RawLayout layout, JsonGenerator json) throws IOException {
    if (!layout.names().isEmpty()) {
      texts("columns", layout.names(), json);
      json.writeStringField("delimiter", layout.delimiter());
      text("quote", layout.quote().equals("\"") ? null : layout.quote(), json);
      text("escape", layout.escape().isEmpty() ? null : layout.escape(), json);
    }
    pairs("path", layout.fromPath(), json);
  }

  private void writeReading(JsonGenerator json) throws IOException {
    FileOptions options = request.fileOptions();
    text("select", request.select(), json);
    text("where", request.where(), json);
    // Otherwise a row's JSON may hold its values as they are behind the select list.
    flag("as_read", request.select() != null && table.selected().hasRawTexts(), json);
    pairs("types", request.declaredTypes(), json);
    texts("nulls", options.nullTexts(), json);
    text("date_format", options.dateFormat(), json);
    text("timestamp_format", options.timestampFormat(), json);
    text("decimal_comma", Objects.toString(options.decimalComma(), null), json);
    flag("pad_short_rows", options.padShortRows(), json);
    flag("flatten", options.flatten(), json);
    text("percent", Objects.toString(options.percent(), null), json);
  }

  private static void text(String name, @Nullable String value, JsonGenerator json)
      throws IOException {
    if (value != null) {
      json.writeStringField(name, value);
    }
  }

  private static void flag(String name, boolean on, JsonGenerator json) throws IOException {
    if (on) {
      json.writeBooleanField(name, true);
    }
  }

  private static void texts(String name, List<String> values, JsonGenerator json)
      throws IOException {
    if (!values.isEmpty()) {
      WaybillFormat.write(name, values, json);
    }
  }

  private static void pairs(String name, Map<String, ?> values, JsonGenerator json)
      throws IOException {
    if (!values.isEmpty()) {
      json.writeObjectFieldStart(name);
      for (Map.Entry<String, ?> pair : new TreeMap<>(values).entrySet()) {
        json.writeStringField(pair.getKey(), pair.getValue().toString());
      }
      json.writeEndObject();
    }
  }
}
