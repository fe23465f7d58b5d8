package dev.waybill.sql.analysis;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A user's SQL as DuckDB itself understands it, in DuckDB's JSON.
 *
 * @param errorType the kind of error that left it without a tree; empty if there was none
 */
public record SqlTree(String json, String errorType, String errorMessage) {
  /** The syntax tree of a query. Nothing that it names has to exist. */
  public static SqlTree parse(String query, DuckDb duckDb) {
    return ask("json_serialize_sql(%s)".formatted(DuckDbSql.literal(query)), duckDb);
  }

  /**
   * The plan of a statement before it is optimised: with names and stars resolved, and with views,
   * macros and generated columns written out. Fields that are empty, zero or false may be missing.
   */
  public static SqlTree plan(String statement, DuckDb duckDb) {
    String call =
        "json_serialize_plan(%s, skip_default := true, skip_empty := true)"
            .formatted(DuckDbSql.literal(statement));
    SqlTree plan = ask(call, duckDb);
    return plan.errorMessage.contains("does not support serialization")
        ? Objects.requireNonNullElse(EmptyViews.with(duckDb, other -> ask(call, other)), plan)
        : plan;
  }

  private static SqlTree ask(String call, DuckDb duckDb) {
    return duckDb
        .query(
            "SELECT CAST(tree AS VARCHAR), coalesce(tree ->> 'error_type', ''), coalesce(tree ->> 'error_message', '') FROM (SELECT %s AS tree)"
                .formatted(call),
            row -> new SqlTree(row.getString(1), row.getString(2), row.getString(3)))
        .get(0);
  }

  public boolean failed() {
    return !errorType.isEmpty();
  }

  /** Whether the SQL was understood. Some has no tree even so, such as a PIVOT without a list. */
  public boolean isValid() {
    return !failed() || errorType.equals("not implemented");
  }

  /** Whether any node is of this type. Quicker than {@link #root}, as it builds no nodes. */
  public boolean hasNode(String type) {
    // Within the user's own names and texts, quotes are escaped.
    return json.contains("\"type\":\"" + type + "\"");
  }

  /** Whether a syntax tree has a window function. */
  public boolean hasWindow() {
    return json.contains("\"class\":\"WINDOW\"");
  }

  /** Whether a syntax tree has {@code COLUMNS(...)}. */
  public boolean hasColumnsCall() {
    return json.contains("\"columns\":true");
  }

  /** The nodes; null if there is no tree, or it is too deep to walk. */
  public @Nullable JsonNode root() {
    try {
      return failed() ? null : new ObjectMapper().readTree(json);
    } catch (JsonProcessingException e) {
      return null;
    }
  }
}
