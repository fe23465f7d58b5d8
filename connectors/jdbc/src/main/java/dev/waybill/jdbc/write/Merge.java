package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;

/**
 * Merges a scratch table into an existing one. It marks the scratch rows by inner joins, which a
 * database can run from either side, so that they are quick where the table has no index too.
 */
final class Merge {
  private static final String NEW = "0";
  private static final String FOUND = "1";
  private static final String DIFFERS = "2";

  private final RepeatingDialect dialect;
  private final JdbcDatabase database;
  private final JdbcTable load;
  private final TableName scratch;
  private final String stored;
  private final String staged;
  private final List<String> key;

  /** Only the primary key's collation decides which keys are equal: others often ignore case. */
  private final boolean byPrimaryKey;

  private final List<String> values;

  Merge(RepeatingDialect dialect, JdbcTable load, TableName scratch) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.load = load;
    this.scratch = scratch;
    stored = database.quote(load.name());
    staged = database.quote(scratch);
    key = load.request().mergeKey();
    byPrimaryKey =
        Set.copyOf(key).equals(Set.copyOf(requireNonNull(load.request().existing()).primaryKey()));
    values =
        load.columns().stream()
            .filter(column -> !key.contains(column.name()) || (byPrimaryKey && isText(column)))
            .map(JdbcColumn::name)
            .toList();
  }

  private static boolean isText(JdbcColumn column) {
    return column.type() == null || column.type().kind() == TypeKind.VARCHAR;
  }

  MergeCounts run(JdbcSession session) throws SQLException {
    dialect.lock(session, "table " + dialect.identity(load.name()));
    String sameKey =
        all(key, dialect::equal) + (byPrimaryKey ? "" : " AND " + all(key, dialect::identical));
    mark(session, sameKey, FOUND);
    if (key.stream().anyMatch(values::contains)) {
      requireDistinctKeys(session, sameKey);
    }
    long updated = 0;
    if (!values.isEmpty()) {
      String differing = "%s AND NOT (%s)".formatted(sameKey, all(values, dialect::identical));
      mark(session, differing, DIFFERS);
      updated = count(session, DIFFERS);
      if (updated > 0) {
        Map<String, String> assigned = new LinkedHashMap<>();
        values.stream()
            .map(database::quote)
            .forEach(name -> assigned.put(name, "incoming." + name));
        session.execute(
            dialect.update(stored, "held", staged + " AS incoming", differing, assigned));
      }
    }
    long unchanged = count(session, FOUND);
    session.execute("DELETE FROM %s WHERE %s <> %s".formatted(staged, RepeatingDialect.MARK, NEW));
    return new MergeCounts(dialect.transfer(session, scratch, load), updated, unchanged);
  }

  private String all(List<String> columns, BinaryOperator<String> comparison) {
    return columns.stream()
        .map(database::quote)
        .map(name -> comparison.apply("held." + name, "incoming." + name))
        .collect(joining(" AND "));
  }

  private void mark(JdbcSession session, String on, String mark) throws SQLException {
    session.execute(
        dialect.update(
            staged, "incoming", stored + " AS held", on, Map.of(RepeatingDialect.MARK, mark)));
  }

  private long count(JdbcSession session, String mark) throws SQLException {
    return session.number(
        "SELECT count(*) FROM %s WHERE %s = %s".formatted(staged, RepeatingDialect.MARK, mark));
  }

  /** A collation may lead two staged rows to one stored row, of which chance would pick one. */
  private void requireDistinctKeys(JdbcSession session, String sameKey) throws SQLException {
    String columns =
        key.stream().map(name -> "held." + database.quote(name)).collect(joining(", "));
    List<String> twice =
        session.query(
            "SELECT %1$s FROM %2$s AS incoming JOIN %3$s AS held ON %4$s GROUP BY %1$s HAVING count(*) > 1 LIMIT 1"
                .formatted(columns, staged, stored, sameKey),
            row -> {
              StringJoiner parts = new StringJoiner(", ");
              for (int column = 1; column <= key.size(); column++) {
                parts.add(Texts.quote(String.valueOf(row.getString(column))));
              }
              return parts.toString();
            });
    if (!twice.isEmpty()) {
      throw new LoadException(
          ErrorCode.DUPLICATE_KEY,
          "%s: several rows have keys that it takes for %s; spell them alike with --select"
              .formatted(load.cannotLoad(), twice.get(0)));
    }
  }
}
