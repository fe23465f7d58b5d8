package dev.waybill.postgresql.target;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.postgresql.catalog.ColumnRules;
import dev.waybill.postgresql.catalog.Inheritance;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType.Family;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** The statements that merge a stage into a table. */
final class MergeStatements {
  /** Types whose equal values are the same, so that a matching key needs no update. */
  private static final Set<Family> PLAIN =
      EnumSet.of(
          Family.BOOLEAN,
          Family.SMALLINT,
          Family.INTEGER,
          Family.BIGINT,
          Family.UUID,
          Family.DATE,
          Family.TIMESTAMP,
          Family.TIMESTAMPTZ);

  /** Each is a join of its own. */
  private static final int MOST_NULL_PATTERNS = 256;

  // With the default cost of a page, the planner reads a whole table to find a hundredth of it.
  private static final String TUNING =
      "SET LOCAL random_page_cost = 1; SET LOCAL jit = off; SET LOCAL default_statistics_target = 10";
  private static final String USUAL =
      "SET LOCAL random_page_cost TO DEFAULT; SET LOCAL jit TO DEFAULT; SET LOCAL default_statistics_target TO DEFAULT";

  /**
   * The staged rows whose keys have their NULLs in the same columns. {@code IS NOT DISTINCT FROM}
   * would join them all at once, but can use neither an index nor a hash.
   */
  private record Part(String rows, String sameKey) {}

  private record Found(long rows, long differing) {}

  private final TableRequest request;
  private final PgTable relation;
  private final String stage;
  private final List<String> key;
  private final List<String> columns;
  private final List<String> values = new ArrayList<>();
  private final List<String> identities = new ArrayList<>();

  MergeStatements(
      TableRequest request, PgTable relation, Map<String, ColumnRules> rules, String stage) {
    this.request = request;
    this.relation = relation;
    this.stage = stage;
    key = request.mergeKey();
    columns = request.columns().stream().map(Column::name).toList();
    for (String column : columns) {
      if (!key.contains(column) || !PLAIN.contains(relation.column(column).type().family())) {
        (rules.getOrDefault(column, ColumnRules.NONE).alwaysIdentity() ? identities : values)
            .add(column);
      }
    }
  }

  MergeCounts run(PgSession session, long staged, Consumer<String> notice) throws SQLException {
    session.execute("%s; ANALYZE %s (%s)".formatted(TUNING, stage, Sql.names(key)));
    requireDistinctKeys(session);
    List<Part> parts = parts(session);
    // Readers pass this lock. Another writer could add one of these keys meanwhile.
    session.execute("LOCK TABLE " + relation.ownRows() + " IN SHARE ROW EXCLUSIVE MODE");
    for (String identity : identities) {
      if (find(session, parts, List.of(identity)).differing() > 0) {
        throw refusal(
            ErrorCode.CONSTRAINT_VIOLATED,
            "the merge would change column %s, which is GENERATED ALWAYS; leave it out with --select"
                .formatted(Texts.quote(identity)));
      }
    }
    Found found = find(session, parts, values);
    long fresh = staged - found.rows();
    MergeCounts counts = write(session, parts, staged, fresh > 0, found.differing() > 0);
    if (counts.inserted() != fresh || counts.updated() != found.differing()) {
      if (!relation.has(PgTable.Trait.TRIGGERS)) {
        throw refusal(
            ErrorCode.ACCESS_DENIED,
            "a policy keeps some of its rows from being updated; connect as a user who may update them");
      }
      if (counts.inserted() < fresh && relation.leavesChildrenAlone()) {
        throw refusal(ErrorCode.CONSTRAINT_VIOLATED, Inheritance.ROWS_DIVERTED);
      }
      notice.accept(
          "a trigger or policy of table %s held back rows or sent them elsewhere; they count as unchanged"
              .formatted(Texts.quote(request.name().toString())));
    }
    session.execute(USUAL);
    return counts;
  }

  /** The table may take keys for equal that the engine told apart, as {@code citext} does. */
  private void requireDistinctKeys(PgSession session) throws SQLException {
    List<String> twice;
    try {
      twice =
          session.texts(
              "SELECT ROW(%1$s)::text FROM %2$s GROUP BY %1$s HAVING count(*) > 1 LIMIT 1"
                  .formatted(Sql.names(key), stage));
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "42883")) {
        throw e;
      }
      throw refusal(ErrorCode.INVALID_OPTION, ServerErrors.text(e) + "; choose another --key");
    }
    if (!twice.isEmpty()) {
      throw refusal(
          ErrorCode.DUPLICATE_KEY,
          "several rows have keys that it takes for %s; spell them alike with --select, or add a column to --key"
              .formatted(Texts.quote(twice.get(0))));
    }
  }

  private List<Part> parts(PgSession session) throws SQLException {
    List<String> patterns =
        session.texts(
            "SELECT DISTINCT concat(VARIADIC ARRAY[%s]) FROM %s LIMIT %s"
                .formatted(each(key, "num_nulls(%s)"), stage, MOST_NULL_PATTERNS + 1));
    if (patterns.size() > MOST_NULL_PATTERNS) {
      throw refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "the keys have their NULLs in more than %s combinations of columns; choose a shorter --key"
              .formatted(MOST_NULL_PATTERNS));
    }
    List<Part> parts = new ArrayList<>();
    for (String pattern : patterns) {
      StringJoiner rows = new StringJoiner(" AND ");
      StringJoiner sameKey = new StringJoiner(" AND ");
      for (int i = 0; i < key.size(); i++) {
        String column = Sql.name(key.get(i));
        // Unlike IS NULL, these do not look into a composite.
        boolean isNull = pattern.charAt(i) == '1';
        rows.add("staged.%s IS %sDISTINCT FROM NULL".formatted(column, isNull ? "NOT " : ""));
        sameKey.add(
            (isNull ? "stored.%s IS NOT DISTINCT FROM NULL" : "stored.%1$s = staged.%1$s")
                .formatted(column));
      }
      parts.add(new Part(rows.toString(), sameKey.toString()));
    }
    return parts;
  }

  /** Counts staged rows, as a table without a unique key may hold several for one. */
  private Found find(PgSession session, List<Part> parts, List<String> compared)
      throws SQLException {
    String matches =
        parts.stream()
            .map(
                part ->
                    "SELECT bool_or(%s) AS differs FROM %s AS staged JOIN %s AS stored ON %s WHERE %s GROUP BY staged.ctid"
                        .formatted(
                            differs(compared),
                            stage,
                            relation.ownRows(),
                            part.sameKey(),
                            part.rows()))
            .collect(joining(" UNION ALL "));
    return session
        .query(
            "SELECT count(*), count(*) FILTER (WHERE differs) FROM (" + matches + ") AS matches",
            row -> new Found(row.getLong(1), row.getLong(2)))
        .get(0);
  }

  /** Compares the stored bytes, which works for every type and ignores no difference. */
  private static String differs(List<String> compared) {
    return compared.isEmpty()
        ? "false"
        : "ROW(%s)::record *<> ROW(%s)::record"
            .formatted(each(compared, "stored.%s"), each(compared, "staged.%s"));
  }

  /** One statement, so that its rows may refer to each other. The updates run first. */
  private MergeCounts write(
      PgSession session, List<Part> parts, long staged, boolean inserts, boolean updates)
      throws SQLException {
    if (!inserts && !updates) {
      return new MergeCounts(0, 0, staged);
    }
    StringJoiner steps = new StringJoiner(", ", "WITH ", " ");
    StringJoiner updated = new StringJoiner(" + ").setEmptyValue("0");
    for (int i = 0; updates && i < parts.size(); i++) {
      steps.add("updated%s AS (%s RETURNING staged.ctid AS id)".formatted(i, update(parts.get(i))));
      updated.add("(SELECT count(DISTINCT id) FROM updated%s)".formatted(i));
    }
    if (inserts) {
      steps.add("inserted AS (%s RETURNING 1)".formatted(insert(parts)));
    }
    return session
        .query(
            steps + "SELECT " + updated + (inserts ? ", (SELECT count(*) FROM inserted)" : ", 0"),
            row ->
                new MergeCounts(
                    row.getLong(2), row.getLong(1), staged - row.getLong(1) - row.getLong(2)))
        .get(0);
  }

  private String update(Part part) {
    return "UPDATE %s AS stored SET %s FROM %s AS staged WHERE %s AND %s AND %s"
        .formatted(
            relation.ownRows(),
            each(values, "%1$s = staged.%1$s"),
            stage,
            part.rows(),
            part.sameKey(),
            differs(values));
  }

  private String insert(List<Part> parts) {
    return "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE "
            .formatted(relation.sql(), Sql.names(columns))
        + parts.stream()
            .map(
                part ->
                    "SELECT * FROM %s AS staged WHERE %s AND NOT EXISTS (SELECT FROM %s AS stored WHERE %s)"
                        .formatted(stage, part.rows(), relation.ownRows(), part.sameKey()))
            .collect(joining(" UNION ALL "));
  }

  private static String each(List<String> columns, String format) {
    return columns.stream()
        .map(column -> format.formatted(Sql.name(column)))
        .collect(joining(", "));
  }

  private LoadException refusal(ErrorCode code, String reason) {
    return new LoadException(
        code, "cannot merge into table " + Texts.quote(request.name().toString()) + ": " + reason);
  }
}
