package dev.waybill.postgresql.source;

import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Replies;
import dev.waybill.postgresql.connect.ServerErrors;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.postgresql.core.Field;

/** Asks the server for the columns of queries, and for those of many tables in one round trip. */
final class ResultColumns {
  private final Set<String> expected = new LinkedHashSet<>();
  private final Map<String, List<Field>> known = new HashMap<>();

  /** Notes a query that is likely to be asked about. Its tables must be locked already. */
  void expect(String query) {
    expected.add(query);
  }

  List<Field> of(PgSession session, String query) throws SQLException {
    if (expected.size() > 1 && expected.contains(query)) {
      describeExpected(session);
    }
    List<Field> fields = known.get(query);
    return fields != null ? fields : session.describe(withoutRows(query));
  }

  private void describeExpected(PgSession session) throws SQLException {
    List<String> queries = List.copyOf(expected);
    expected.clear();
    List<String> statements = new ArrayList<>(List.of("SAVEPOINT waybill_columns"));
    queries.forEach(query -> statements.add(withoutRows(query)));
    statements.add("RELEASE waybill_columns");
    Replies replies = new Replies();
    try {
      session.executeAll(statements, replies);
    } catch (SQLException e) {
      if (replies.count() == 0 || ServerErrors.meansConnectionLost(e)) {
        throw e;
      }
      // The table at fault fails again in its turn, under its own name.
      session.execute("ROLLBACK TO waybill_columns; RELEASE waybill_columns");
      return;
    }
    for (int i = 0; i < queries.size(); i++) {
      known.put(queries.get(i), replies.columns(i + 1));
    }
  }

  private static String withoutRows(String query) {
    return "SELECT * FROM (" + query + ") AS result LIMIT 0";
  }
}
