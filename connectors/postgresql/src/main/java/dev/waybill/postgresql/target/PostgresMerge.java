package dev.waybill.postgresql.target;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.WriteResult;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.MergeSql;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.postgresql.catalog.Inheritance;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.PgTable.Trait;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.stage.StageColumns;
import dev.waybill.postgresql.type.PgType.Family;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** How PostgreSQL compares the rows of a merge, and the one statement that writes them. */
final class PostgresMerge implements MergeDialect {
  /** Types whose equal values are the same, unless a collation says otherwise. */
  private static final Set<Family> EXACT =
      EnumSet.of(
          Family.BOOLEAN,
          Family.SMALLINT,
          Family.INTEGER,
          Family.BIGINT,
          Family.UUID,
          Family.DATE,
          Family.TIMESTAMP,
          Family.TIMESTAMPTZ,
          Family.TEXT,
          Family.VARCHAR);

  private static final Set<Family> COLLATED = EnumSet.of(Family.TEXT, Family.VARCHAR, Family.CHAR);

  // With the default cost of a page, the planner reads a whole table to find a hundredth of it.
  private static final String TUNING =
      "SET LOCAL random_page_cost = 1; SET LOCAL jit = off; SET LOCAL default_statistics_target = 10";
  private static final String USUAL =
      "SET LOCAL random_page_cost TO DEFAULT; SET LOCAL jit TO DEFAULT; SET LOCAL default_statistics_target TO DEFAULT";

  private final SqlSession session;
  private final TableName name;
  private final StageColumns columns;
  private final PgTable table;
  private final List<String> key;

  PostgresMerge(SqlSession session, TableName name, StageColumns columns, List<String> key) {
    this.session = session;
    this.name = name;
    this.columns = columns;
    this.key = key;
    table = columns.table();
  }

  /** Refuses, before any row moves, a table or a key that takes no merge. */
  static void requirePossible(
      PgSession session, TableName name, StageColumns columns, List<String> key)
      throws SQLException {
    PgTable table = columns.table();
    if (table.has(Trait.VIEW, Trait.FOREIGN, Trait.RULES)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          CopyDestination.cannotLoad(name)
              + ": a view, a foreign table or a table with rules takes no merge; merge into the table behind it");
    }
    for (String column : key) {
      PgTable.Attribute attribute = table.column(column);
      if (!EXACT.contains(attribute.type().family())
          && !session.attempt(
              "SELECT DISTINCT NULL::%s WHERE false".formatted(attribute.typeName()), "42883")) {
        throw refusal(
            ErrorCode.INVALID_OPTION,
            name,
            "column %s has the type %s, which has no equality operator; choose another --key"
                .formatted(Texts.quote(column), Texts.printable(attribute.typeName())));
      }
    }
  }

  /** Readers pass this lock. */
  @Override
  public void lock() {
    session.execute("LOCK TABLE " + table.ownRows() + " IN SHARE ROW EXCLUSIVE MODE");
  }

  @Override
  public String equal(String column) {
    return "%s.%s = %s.%2$s".formatted(HELD, Sql.name(column), INCOMING);
  }

  /** {@code IS NOT DISTINCT FROM} would, but it can use neither an index nor a hash. */
  @Override
  public boolean equalMatchesNulls() {
    return false;
  }

  @Override
  public boolean isExact(String column) {
    return EXACT.contains(table.column(column).type().family())
        && columns.rulesOf(column).deterministic();
  }

  /** Compares the stored bytes, which works for every type and ignores no difference. */
  @Override
  public String differs(List<String> compared) {
    return "ROW(%s)::record *<> ROW(%s)::record"
        .formatted(
            compared.stream().map(this::heldAsStaged).collect(joining(", ")),
            compared.stream()
                .map(column -> INCOMING + "." + Sql.name(column))
                .collect(joining(", ")));
  }

  private String heldAsStaged(String column) {
    String type = columns.otherType(column);
    return HELD + "." + Sql.name(column) + (type == null ? "" : "::" + type);
  }

  /** Unlike IS NULL, this does not look into a composite. */
  @Override
  public String isNull(String value) {
    return value + " IS NOT DISTINCT FROM NULL";
  }

  /** Text is ordered by its bytes, as the engine orders the rows of one load. */
  @Override
  public String sortable(String column, String value) {
    return COLLATED.contains(table.column(column).type().family())
        ? value + " COLLATE \"C\""
        : value;
  }

  @Override
  public String rowIdentity() {
    return INCOMING + ".ctid";
  }

  @Override
  public void beforeJoins(String stage) {
    session.execute("%s; ANALYZE %s (%s)".formatted(TUNING, stage, Sql.names(key)));
  }

  @Override
  public void afterJoins() {
    session.execute(USUAL);
  }

  @Override
  public WriteResult tunedWrite(MergeSql whole) {
    MergeSql merge = withoutIdentities(whole);
    MergeCounts expected = merge.count();
    MergeCounts counts = write(merge, expected);
    WriteResult result = WriteResult.merged(counts);
    if (counts.equals(expected)) {
      return result;
    }
    if (!table.has(Trait.TRIGGERS)) {
      throw refusal(
          ErrorCode.ACCESS_DENIED,
          name,
          "a policy keeps some of its rows from being updated; connect as a user who may update them");
    }
    if (counts.inserted() < expected.inserted() && table.leavesChildrenAlone()) {
      throw refusal(ErrorCode.CONSTRAINT_VIOLATED, name, Inheritance.ROWS_DIVERTED);
    }
    return result.withNotices(
        List.of(
            "a trigger or policy of table %s held back rows or sent them elsewhere; they count as unchanged"
                .formatted(Texts.quote(name.toString()))));
  }

  /** No UPDATE may name a column that is GENERATED ALWAYS, even to keep its value. */
  private MergeSql withoutIdentities(MergeSql merge) {
    List<String> others = new ArrayList<>();
    for (String column : merge.updatedColumns()) {
      if (!columns.rulesOf(column).alwaysIdentity()) {
        others.add(column);
      } else if (merge.only(List.of(column)).count().updated() > 0) {
        throw refusal(
            ErrorCode.CONSTRAINT_VIOLATED,
            name,
            "the merge would change column %s, which is GENERATED ALWAYS; leave it out with --select"
                .formatted(Texts.quote(column)));
      }
    }
    return merge.only(others);
  }

  /** One statement, so that its rows may refer to each other. The updates run first. */
  private MergeCounts write(MergeSql merge, MergeCounts expected) {
    boolean inserts = expected.inserted() > 0;
    boolean updates = expected.updated() > 0;
    if (!inserts && !updates) {
      return expected;
    }
    StringJoiner steps = new StringJoiner(", ", "WITH ", " ");
    StringJoiner updated = new StringJoiner(" + ").setEmptyValue("0");
    for (int i = 0; updates && i < merge.matches().size(); i++) {
      steps.add(
          "updated%s AS (%s RETURNING %s AS id)"
              .formatted(i, merge.update(merge.matches().get(i)), rowIdentity()));
      updated.add("(SELECT count(DISTINCT id) FROM updated%s)".formatted(i));
    }
    if (inserts) {
      steps.add(
          "inserted AS (INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE %s RETURNING 1)"
              .formatted(table.sql(), merge.columns(), merge.newRows()));
    }
    return session
        .query(
            steps + "SELECT " + updated + (inserts ? ", (SELECT count(*) FROM inserted)" : ", 0"),
            row ->
                new MergeCounts(
                    row.getLong(2),
                    row.getLong(1),
                    merge.stagedRows() - row.getLong(1) - row.getLong(2)))
        .get(0);
  }

  private static LoadException refusal(ErrorCode code, TableName table, String reason) {
    return new LoadException(
        code, "cannot merge into table " + Texts.quote(table.toString()) + ": " + reason);
  }

  @Override
  public boolean refersToItself() {
    return session.count(
            "pg_constraint WHERE contype = 'f' AND confrelid = conrelid AND conrelid = %s::oid"
                .formatted(table.oid()))
        > 0;
  }
}
