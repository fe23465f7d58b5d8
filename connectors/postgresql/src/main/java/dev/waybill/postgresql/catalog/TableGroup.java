package dev.waybill.postgresql.catalog;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.connector.RowReader;
import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tables that were found together. What is asked about one of them is asked about all, and kept for
 * the others, so the round trips do not grow with their number.
 */
public final class TableGroup {
  // The planner multiplies its guess of the cost by the tables, and would compile the query.
  private static final String FOR_EACH =
      """
      SET LOCAL jit = off;
      SELECT answer.*, table_id FROM unnest('{%s}'::oid[]) AS wanted(table_id), LATERAL (%s) AS answer;
      SET LOCAL jit TO DEFAULT""";

  private final List<Long> oids;
  private final Map<String, Map<Long, List<Object>>> answers = new HashMap<>();

  TableGroup(Collection<Long> oids) {
    this.oids = oids.stream().distinct().toList();
  }

  /**
   * One table's rows of a query of the catalog.
   *
   * @param sql calls the table's oid {@code table_id}
   * @param reader always the same for one query
   */
  @SuppressWarnings("unchecked")
  synchronized <T> List<T> lookUp(PgSession session, long oid, String sql, RowReader<T> reader)
      throws SQLException {
    Map<Long, List<Object>> byTable = answers.get(sql);
    if (byTable == null) {
      byTable = new HashMap<>();
      for (Map.Entry<Long, T> answer :
          session.query(
              FOR_EACH.formatted(oids.stream().map(String::valueOf).collect(joining(",")), sql),
              row -> Map.entry(row.getLong("table_id"), reader.read(row)))) {
        byTable.computeIfAbsent(answer.getKey(), table -> new ArrayList<>()).add(answer.getValue());
      }
      if (oids.size() > 1) {
        answers.put(sql, byTable);
      }
    }
    return (List<T>) List.copyOf(byTable.getOrDefault(oid, List.of()));
  }
}
