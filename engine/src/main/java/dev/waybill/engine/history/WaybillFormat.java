package dev.waybill.engine.history;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LeftBehind;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.Waybill;
import dev.waybill.api.type.ColumnMapping;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A waybill, or a failure, as one JSON object on one line. */
public final class WaybillFormat {
  /** Targets store this form, so fields are only ever added. */
  private static final int FORMAT = 1;

  /** Writes the fields of an object. */
  public interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  private WaybillFormat() {}

  public static String of(Waybill waybill) {
    return of(waybill, null, true);
  }

  /**
   * The form for a target's history.
   *
   * @param request a digest by which a retry knows its own load when the source is gone
   * @param withRemarks whether to keep the decisions and notices, which may quote values
   */
  static String toStore(Waybill waybill, @Nullable String request, boolean withRemarks) {
    return of(waybill, request, withRemarks).strip();
  }

  private static String of(Waybill waybill, @Nullable String request, boolean withRemarks) {
    return object(
        json -> {
          json.writeNumberField("format", FORMAT);
          json.writeStringField("load_id", waybill.loadId());
          json.writeStringField("status", label(waybill.status()));
          json.writeStringField("target", waybill.target());
          json.writeStringField("mode", waybill.mode().label());
          if (waybill.snapshot() != null) {
            json.writeNumberField("snapshot", waybill.snapshot());
          }
          json.writeStringField("started", waybill.started().toString());
          json.writeNumberField("seconds", seconds(waybill.elapsed()));
          json.writeStringField("rejects_file", Objects.toString(waybill.rejectsFile(), null));
          if (waybill.log() != null) {
            write(waybill.log(), json);
          }
          if (waybill.schema() != null) {
            write(waybill.schema(), withRemarks, json);
          }
          if (request != null) {
            json.writeStringField("request", request);
          }
          json.writeArrayFieldStart("tables");
          for (TableReport table : waybill.tables()) {
            write(table, waybill, withRemarks, json);
          }
          json.writeEndArray();
        });
  }

  public static String ofFailure(ErrorCode code, String message) {
    return object(
        json -> {
          json.writeNullField("load_id");
          json.writeStringField("status", code == ErrorCode.COMMIT_UNKNOWN ? "unknown" : "failed");
          write("tables", List.of(), json);
          json.writeObjectFieldStart("error");
          json.writeStringField("code", code.name());
          json.writeStringField("message", message);
          json.writeEndObject();
        });
  }

  private static void write(
      TableReport table, Waybill waybill, boolean withRemarks, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("name", table.name().toString());
    json.writeStringField("source", table.source());
    json.writeBooleanField("created", table.created());
    json.writeNumberField("rows_read", table.rowsRead());
    json.writeNumberField("rows_loaded", table.rowsLoaded());
    json.writeNumberField("rows_rejected", table.rowsRejected());
    json.writeNumberField("rows_skipped", table.rowsSkipped());
    if (table.merged() != null) {
      json.writeNumberField("rows_inserted", table.merged().inserted());
      json.writeNumberField("rows_updated", table.merged().updated());
      json.writeNumberField("rows_unchanged", table.merged().unchanged());
      json.writeNumberField("rows_deleted", table.merged().deleted());
    }
    boolean removes =
        waybill.mode().replaces()
            || (waybill.mode() == Mode.APPEND && !Objects.equals(table.rowsRemoved(), 0L));
    if (removes && waybill.status() == Waybill.Status.COMMITTED) {
      json.writeObjectField("rows_removed", table.rowsRemoved());
    }
    if (table.rejectsFile() != null) {
      json.writeStringField("rejects_file", table.rejectsFile().toString());
    }
    json.writeObjectFieldStart("skipped");
    for (Map.Entry<String, Long> kind : table.skipped().entrySet()) {
      json.writeNumberField(kind.getKey(), kind.getValue());
    }
    json.writeEndObject();
    json.writeArrayFieldStart("columns");
    for (ColumnMapping column : table.columns()) {
      json.writeStartObject();
      json.writeStringField("name", column.name());
      json.writeStringField("type", column.typeName());
      json.writeStringField("source_type", column.sourceType().toString());
      json.writeStringField("fidelity", label(column.fidelity()));
      json.writeEndObject();
    }
    json.writeEndArray();
    write("statements", table.statements(), json);
    write("decisions", withRemarks ? table.decisions() : List.of(), json);
    write("notices", withRemarks ? table.notices() : List.of(), json);
    json.writeEndObject();
  }

  public static void write(String name, List<String> texts, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart(name);
    for (String text : texts) {
      json.writeString(text);
    }
    json.writeEndArray();
  }

  private static void write(Waybill.Log log, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("log");
    json.writeStringField("position", log.position());
    json.writeObjectField("lag_seconds", log.lag() == null ? null : seconds(log.lag()));
    json.writeObjectField("held_bytes", log.heldBytes());
    json.writeEndObject();
  }

  private static void write(Waybill.Schema schema, boolean withRemarks, JsonGenerator json)
      throws IOException {
    write("statements", withRemarks ? schema.statements() : List.of(), json);
    json.writeArrayFieldStart("left_behind");
    for (LeftBehind object : schema.leftBehind()) {
      json.writeStartObject();
      json.writeStringField("kind", object.kind());
      json.writeStringField("name", object.name());
      json.writeStringField("definition", withRemarks ? object.definition() : "");
      json.writeStringField("reason", withRemarks ? object.reason() : "");
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static BigDecimal seconds(Duration time) {
    return BigDecimal.valueOf(time.toMillis(), 3);
  }

  private static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  public static String object(Fields fields) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      json.writeStartObject();
      fields.write(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // JSON lets some control characters stand; their spelled-out form is a JSON escape too.
    return Texts.printable(text.toString()) + "\n";
  }
}
