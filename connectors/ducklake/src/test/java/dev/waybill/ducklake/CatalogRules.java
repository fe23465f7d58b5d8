package dev.waybill.ducklake;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testkit.Judge;
import java.util.Map;

/** What the extension takes for granted in a catalog, beyond the specification. */
final class CatalogRules {
  /** For each rule, a query of what breaks it. */
  private static final Map<String, String> RULES =
      Map.of(
          "a data file has one delete file in all snapshots",
          "SELECT data_file_id FROM ducklake_delete_file GROUP BY 1 HAVING count(*) > 1",
          "a delete file ends with its data file",
          "SELECT delete_file_id FROM ducklake_delete_file d LEFT JOIN ducklake_data_file f USING (data_file_id) WHERE f.path IS NULL OR coalesce(d.end_snapshot, -1) <> coalesce(f.end_snapshot, -1)",
          "a live file of a table in buckets follows them",
          "SELECT data_file_id FROM ducklake_data_file f JOIN ducklake_partition_info p USING (table_id) JOIN ducklake_partition_column c ON c.partition_id = p.partition_id WHERE f.end_snapshot IS NULL AND p.end_snapshot IS NULL AND transform LIKE 'bucket%' AND coalesce(f.partition_id, -1) <> p.partition_id",
          "a file with a partitioning has its values",
          "SELECT data_file_id FROM ducklake_data_file WHERE (partition_id IS NULL) = (data_file_id IN (SELECT data_file_id FROM ducklake_file_partition_value))",
          "times never fall",
          "SELECT a.snapshot_id FROM ducklake_snapshot a JOIN ducklake_snapshot b ON a.snapshot_id < b.snapshot_id AND a.snapshot_time > b.snapshot_time",
          "statistics belong to a file",
          "SELECT data_file_id FROM ducklake_file_column_stats WHERE data_file_id NOT IN (SELECT data_file_id FROM ducklake_data_file)",
          "a scheduled file is in no snapshot",
          "SELECT data_file_id FROM ducklake_files_scheduled_for_deletion WHERE data_file_id IN (SELECT data_file_id FROM ducklake_data_file UNION SELECT delete_file_id FROM ducklake_delete_file)");

  private CatalogRules() {}

  static void check(TestLake lake) {
    assertThat(
            lake.column(
                RULES.entrySet().stream()
                    .map(
                        rule ->
                            "SELECT %s FROM (%s) AS broken"
                                .formatted(literal(rule.getKey()), rule.getValue()))
                    .collect(joining(" UNION ALL "))))
        .as("broken rules")
        .isEmpty();
    for (String row :
        lake.column(
            "SELECT t.path || d.path || '|' || delete_count || '|' || d.begin_snapshot || '|' || coalesce(partial_max, d.begin_snapshot) FROM ducklake_delete_file d JOIN ducklake_table t USING (table_id)")) {
      String[] stated = requireNonNull(row).split("\\|", 2);
      String snapshot =
          "coalesce(_ducklake_internal_snapshot_id, %s)".formatted(stated[1].split("\\|", -1)[1]);
      assertThat(
              Judge.query(
                  "SELECT count(DISTINCT pos) || '|' || min(%1$s) || '|' || max(%1$s) FROM (FROM %2$s UNION ALL BY NAME SELECT 0 AS _ducklake_internal_snapshot_id WHERE false)"
                      .formatted(
                          snapshot, literal(lake.data().resolve("main/" + stated[0]).toString()))))
          .as("the count and the snapshots of " + stated[0])
          .containsExactly(stated[1]);
    }
  }
}
