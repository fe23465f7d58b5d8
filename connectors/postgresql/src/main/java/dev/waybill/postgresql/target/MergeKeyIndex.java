package dev.waybill.postgresql.target;

import static java.util.stream.Collectors.joining;

import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PgType.Family;
import java.sql.SQLException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Indexes the key of a table that a merge has created, once the rows are in it. The index is not
 * unique, so the table takes the same rows as one without it.
 */
final class MergeKeyIndex {
  /** Types whose values can be longer than the 2,700 bytes that an entry of a B-tree holds. */
  private static final Set<Family> UNLIMITED =
      EnumSet.of(Family.TEXT, Family.BYTEA, Family.JSONB, Family.ARRAY);

  private static final String TOO_LARGE = "54000";
  private static final String TOO_MANY_COLUMNS = "54011";
  private static final String NO_OPERATOR_CLASS = "42704";
  private static final String NO_OPERATOR = "42883";

  private final String table;
  private final List<String> key;
  private final boolean hashed;

  /** The types are those of the key's columns. */
  MergeKeyIndex(String table, List<String> key, List<PgType> types) {
    this.table = table;
    this.key = key;
    hashed = types.size() == 1 && isUnlimited(types.get(0));
  }

  private static boolean isUnlimited(PgType type) {
    return UNLIMITED.contains(type.family())
        || (type.family() == Family.VARCHAR && !type.isSized());
  }

  String statement() {
    return hashed ? hash(key.get(0)) : "CREATE INDEX ON %s (%s)".formatted(table, Sql.names(key));
  }

  private String hash(String column) {
    return "CREATE INDEX ON %s USING hash (%s)".formatted(table, Sql.name(column));
  }

  /** If the key allows no such index, hashes its most varied column, or else does without. */
  void build(PgSession session) throws SQLException {
    if (!attempt(session, statement()) && !hashed) {
      attempt(session, hash(mostVaried(session)));
    }
  }

  private String mostVaried(PgSession session) throws SQLException {
    String counts =
        key.stream()
            .map(column -> "count(DISTINCT md5(%s::text))".formatted(Sql.name(column)))
            .collect(joining(", "));
    List<Long> distinct =
        session
            .query(
                "SELECT ARRAY[%s] FROM (SELECT * FROM %s LIMIT 10000) AS sample"
                    .formatted(counts, table),
                row -> List.of((Long[]) row.getArray(1).getArray()))
            .get(0);
    return key.get(distinct.indexOf(Collections.max(distinct)));
  }

  private static boolean attempt(PgSession session, String statement) throws SQLException {
    return session.attempt(statement, TOO_LARGE, TOO_MANY_COLUMNS, NO_OPERATOR_CLASS, NO_OPERATOR);
  }
}
