package dev.waybill.sql.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.TableName;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Keeps users' SQL from a fault of DuckDB 2.0.0.1 on ARM: a comparison of two 128-bit columns gives
 * wrong answers where it is computed as a value, though not where it selects rows. The condition of
 * a CASE is such a value as soon as the optimizer finds it twice.
 *
 * <p>Only the loop over two flat vectors is compiled wrongly. DuckDB has a setting that hands every
 * operand over as a dictionary vector instead. That is slower, so it is turned on only for a load
 * that would meet the fault.
 */
public final class WideComparisons {
  private static final boolean ON_ARM = "aarch64".equals(System.getProperty("os.arch"));
  private static final Pattern WIDE_TYPE =
      Pattern.compile("\"id\":\"(U?HUGEINT|UUID)\"|\"width\":(19|[23]\\d)");
  private static final String PROBE =
      "SELECT count(*) FROM (SELECT range::HUGEINT = (range * 1.0)::HUGEINT AS same FROM range(4096)) WHERE CAST(same AS INTEGER) <> 1";

  private WideComparisons() {}

  /** Makes a statement safe to run from now on, on any connection to this instance. */
  public static void avoidIn(String statement, DuckDb duckDb) {
    if (ON_ARM && mayMeetFault(SqlTree.plan(statement, duckDb))) {
      avoid(duckDb);
    }
  }

  /** The same for what a database runs when its tables are written, which no plan shows. */
  public static void avoidInChecks(String catalog, DuckDb duckDb) {
    if (!ON_ARM) {
      return;
    }
    List<String> checks =
        duckDb.query(
            "SELECT database_name, schema_name, table_name, expression FROM duckdb_constraints() WHERE constraint_type = 'CHECK' AND database_name IN (%1$s, 'temp') UNION ALL SELECT NULL, NULL, NULL, NULL FROM duckdb_triggers()"
                .formatted(DuckDbSql.literal(catalog)),
            row ->
                row.getString(4) == null
                    ? ""
                    : "SELECT %s FROM %s"
                        .formatted(
                            row.getString(4),
                            DuckDbSql.table(
                                row.getString(1),
                                new TableName(row.getString(2), row.getString(3)))));
    // A trigger's statement cannot be planned by itself.
    if (checks.contains("")) {
      avoid(duckDb);
    } else {
      checks.forEach(check -> avoidIn(check, duckDb));
    }
  }

  private static void avoid(DuckDb duckDb) {
    if (duckDb.queryLong(PROBE) > 0) {
      duckDb.execute("SET GLOBAL debug_verify_vector = 'dictionary_expression'");
    }
  }

  private static boolean mayMeetFault(SqlTree plan) {
    // The expressions of an ALTER have no types yet.
    if (plan.failed() || plan.hasNode("LOGICAL_ALTER")) {
      return true;
    }
    if (!plan.json().contains("COMPARE_") || !WIDE_TYPE.matcher(plan.json()).find()) {
      return false;
    }
    JsonNode root = plan.root();
    return root == null || computesOne(root, false);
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
                    && !isConstant(operand))
        .count();
  }

  private static boolean isConstant(JsonNode operand) {
    String type = operand.path("type").asText();
    return type.equals("VALUE_CONSTANT")
        || (type.equals("OPERATOR_CAST") && isConstant(operand.path("children").path(0)));
  }
}
