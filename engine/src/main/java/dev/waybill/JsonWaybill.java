package dev.waybill;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Waybill;
import dev.waybill.engine.history.WaybillFormat;
import java.io.IOException;
import java.util.List;

/** A waybill, or the result of another command, as one line of JSON, for programs. */
public final class JsonWaybill {
  private JsonWaybill() {}

  public static String of(Waybill waybill) {
    return WaybillFormat.of(waybill);
  }

  /** What stands in place of a waybill when the load has failed. */
  public static String ofFailure(ErrorCode code, String message) {
    return WaybillFormat.ofFailure(code, message);
  }

  /** The result of {@link Load#verify}. */
  public static String ofComparisons(List<Comparison> comparisons) {
    return WaybillFormat.object(
        json -> {
          json.writeStringField(
              "status", comparisons.stream().allMatch(Comparison::equal) ? "equal" : "different");
          json.writeArrayFieldStart("tables");
          for (Comparison table : comparisons) {
            write(table, json);
          }
          json.writeEndArray();
        });
  }

  private static void write(Comparison table, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", table.table().toString());
    json.writeStringField("source", table.source());
    json.writeBooleanField("equal", table.equal());
    json.writeNumberField("source_rows", table.sourceRows());
    json.writeNumberField("target_rows", table.targetRows());
    WaybillFormat.write("differing_columns", table.differingColumns(), json);
    json.writeArrayFieldStart("differing_keys");
    for (Comparison.Key key : table.differingKeys()) {
      json.writeStartObject();
      json.writeFieldName("key");
      json.writeRawValue(key.values());
      json.writeNumberField("source_rows", key.sourceRows());
      json.writeNumberField("target_rows", key.targetRows());
      json.writeEndObject();
    }
    json.writeEndArray();
    WaybillFormat.write("only_in_source", table.onlyInSource(), json);
    WaybillFormat.write("only_in_target", table.onlyInTarget(), json);
    WaybillFormat.write("notices", table.notices(), json);
    json.writeEndObject();
  }

  /** The result of {@link State#show}. */
  public static String ofMemories(List<TableMemory> tables) {
    return WaybillFormat.object(
        json -> {
          json.writeArrayFieldStart("tables");
          for (TableMemory table : tables) {
            write(table, json);
          }
          json.writeEndArray();
        });
  }

  private static void write(TableMemory table, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", table.table().toString());
    json.writeArrayFieldStart("cursors");
    for (TableMemory.Position cursor : table.cursors()) {
      json.writeStartObject();
      json.writeStringField("name", cursor.name());
      json.writeStringField("column", cursor.column());
      json.writeStringField("value", cursor.value());
      json.writeBooleanField("waits_for_transactions", cursor.waitsForTransactions());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeNumberField("files", table.files());
    WaybillFormat.write("bad_files", table.badFiles(), json);
    json.writeBooleanField("synced", table.synced());
    json.writeBooleanField("follows_log", table.followsLog());
    json.writeBooleanField("drained", table.drained());
    json.writeEndObject();
  }

  /** What {@link Load#dropLog} has removed. */
  public static String ofDropped(List<String> removed) {
    return WaybillFormat.object(json -> WaybillFormat.write("removed", removed, json));
  }
}
