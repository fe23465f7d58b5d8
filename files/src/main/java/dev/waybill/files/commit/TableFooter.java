package dev.waybill.files.commit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Parquet's own schema cannot say of a table, kept as JSON in each file's footer. */
public record TableFooter(List<Column> columns, @Nullable String comment) {
  public static final String KEY = "waybill.table";
  private static final int VERSION = 1;
  private static final Pattern DATA_FILE =
      Pattern.compile("/part-[a-z0-9]{20,}-\\d{5,}\\.parquet\\z");

  public String text() {
    StringJoiner all = new StringJoiner(",", "[", "]");
    for (Column column : columns) {
      all.add(
          "{\"name\":%s,\"type\":%s,\"nullable\":%s,\"comment\":%s}"
              .formatted(
                  JsonText.string(column.name()),
                  JsonText.string(column.type().spelling()),
                  column.nullable(),
                  JsonText.string(column.comment())));
    }
    return "{\"version\":%s,\"comment\":%s,\"columns\":%s}"
        .formatted(VERSION, JsonText.string(comment), all);
  }

  /** Whether a file has the name that a load gives to the files in a folder. */
  public static boolean isExpectedIn(String file) {
    return DATA_FILE.matcher(file).find();
  }

  /** Has no columns unless the text is an entry of this version. */
  public static TableFooter parse(@Nullable String text) {
    List<Column> columns = new ArrayList<>();
    String comment = null;
    if (text != null) {
      try {
        JsonNode footer = Json.MAPPER.readTree(text);
        if (footer.path("version").asInt() == VERSION) {
          comment = footer.path("comment").textValue();
          for (JsonNode column : footer.path("columns")) {
            columns.add(
                new Column(
                    column.path("name").asText(),
                    DataType.parse(column.path("type").asText()),
                    column.path("nullable").asBoolean(true),
                    column.path("comment").textValue()));
          }
        }
      } catch (JsonProcessingException | IllegalArgumentException e) {
        throw new LoadException(
            ErrorCode.MALFORMED_INPUT, "its footer entry " + KEY + " is damaged", e);
      }
    }
    return new TableFooter(columns, comment);
  }

  /** Apart, so that only a load that reads a footer pays for starting the mapper. */
  private static final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }
}
