package dev.waybill.files.output;

import static dev.waybill.sql.DuckDbSql.literal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.parquet.ParquetFormat;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Parquet's own schema cannot say of a table, kept as JSON in each file's footer. */
public final class TableFooter {
  static final String KEY = "waybill.table";
  private static final int VERSION = 1;
  private static final Pattern PART = Pattern.compile("/part-[a-z0-9]{20,}-\\d{5,}\\.parquet\\z");

  private TableFooter() {}

  static String write(StoredTable table) {
    StringJoiner columns = new StringJoiner(",", "[", "]");
    for (Column column : table.columns()) {
      columns.add(
          "{\"name\":%s,\"type\":%s,\"nullable\":%s,\"comment\":%s}"
              .formatted(
                  string(column.name()),
                  string(column.type().spelling()),
                  column.nullable(),
                  string(column.comment())));
    }
    return "{\"version\":%s,\"comment\":%s,\"columns\":%s}"
        .formatted(VERSION, string(table.comment()), columns);
  }

  /** A JSON string, or {@code null}. */
  static String string(@Nullable String text) {
    return text == null
        ? "null"
        : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  /** The columns and the comment in a file's footer; none if it has no footer of this version. */
  static StoredTable read(Path file, DuckDb connection) {
    List<String> entries =
        connection.query(
            "SELECT decode(value) FROM parquet_kv_metadata(%s) WHERE key = encode(%s) LIMIT 1"
                .formatted(DuckDbSql.fileLiteral(file), literal(KEY)),
            row -> row.getString(1));
    return parse(entries.isEmpty() ? null : entries.get(0));
  }

  /** Whether a file has the name that a load gives to the files in a folder. */
  public static boolean isExpectedIn(String file) {
    return PART.matcher(file).find();
  }

  /**
   * The columns of the table that a file was written for, with those that only its folders hold.
   */
  public static List<Column> columnsOf(InputFile file) {
    return parse(ParquetFormat.footerEntry(file, KEY)).columns();
  }

  private static StoredTable parse(@Nullable String text) {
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
    return new StoredTable(columns, comment, List.of(), false);
  }

  /** Apart, so that only a load that reads a footer pays for starting the mapper. */
  private static final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }
}
