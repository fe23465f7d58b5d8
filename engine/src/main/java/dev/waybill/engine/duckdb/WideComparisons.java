package dev.waybill.engine.duckdb;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.util.regex.Pattern;

/**
 * Keeps users' SQL from a fault of DuckDB 2.0.0.1 on ARM: a comparison of two 128-bit columns gives
 * wrong answers where it is computed as a value, though not where it selects rows or a CASE branch.
 */
public final class WideComparisons {
  private static final Pattern WIDE_TYPE =
      Pattern.compile("\"id\":\"(U?HUGEINT|UUID)\"|\"width\":(19|[23]\\d)");
  private static final String PROBE =
      "SELECT count(*) FROM (SELECT range::HUGEINT = (range * 1.0)::HUGEINT AS same FROM range(4096)) WHERE CAST(same AS INTEGER) <> 1";

  private WideComparisons() {}

  /** Refuses a query that would meet the fault on this machine. */
  public static void requireReliable(String query, DuckDb duckDb) {
    if (!"aarch64".equals(System.getProperty("os.arch"))) {
      return;
    }
    String plan =
        duckDb
            .query(
                "SELECT json_serialize_plan(%s, skip_default := true, skip_empty := true)"
                    .formatted(DuckDbSql.literal(query)),
                row -> row.getString(1))
            .get(0);
    try {
      if (plan.contains("COMPARE_")
          && WIDE_TYPE.matcher(plan).find()
          && computesOne(new ObjectMapper().readTree(plan), false)
          && duckDb.queryLong(PROBE) > 0) {
        throw new LoadException(
            ErrorCode.INVALID_SQL,
            "the SQL compares two HUGEINT, UUID or wide DECIMAL columns as a value, or with IN or nullif, which DuckDB gets wrong on this processor; write a = b as CASE WHEN a = b THEN true WHEN a <> b THEN false END");
      }
    } catch (JsonProcessingException e) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED, "the SQL is nested too deeply; simplify it", e);
    }
  }

  /**
   * @param selecting whether the node only chooses rows
   */
  private static boolean computesOne(JsonNode node, boolean selecting) {
    String type = node.path("type").asText();
    if (type.startsWith("COMPARE_")
        && !type.contains("DISTINCT")
        && (!selecting || type.endsWith("_IN"))
        && wideColumns(node) > 1) {
      return true;
    }
    if (node.isArray()) {
      return node.valueStream().anyMatch(element -> computesOne(element, selecting));
    }
    return node.propertyStream()
        .anyMatch(
            part ->
                computesOne(
                    part.getValue(),
                    switch (part.getKey()) {
                      case "when_expr" -> true;
                      case "expressions" -> type.equals("LOGICAL_FILTER");
                      case "children" -> selecting && type.startsWith("CONJUNCTION_");
                      default -> false;
                    }));
  }

  private static long wideColumns(JsonNode comparison) {
    return comparison
        .path("children")
        .valueStream()
        .filter(
            operand ->
                WIDE_TYPE.matcher(operand.path("return_type").toString()).find()
                    && operand.toString().contains("_REF\""))
        .count();
  }
}
