package dev.waybill.kit.sql;

import static dev.waybill.kit.sql.dialect.MergeDialect.HELD;
import static dev.waybill.kit.sql.dialect.MergeDialect.INCOMING;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Write;
import dev.waybill.kit.sql.dialect.ExistingSqlTable;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.MergeSql.KeyMatch;
import dev.waybill.kit.sql.dialect.SqlTable;
import dev.waybill.kit.sql.dialect.StageTable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The stage of a merge: which of its rows are deletes, and how its rows find the stored ones. */
final class StagedRows {
  /** Each is a join of its own. */
  private static final int MOST_NULL_PATTERNS = 256;

  private final Write.Merge write;
  private final TablePlan plan;
  private final SqlTable table;
  private final MergeDialect dialect;
  private final StageTable stage;
  private final long all;
  private final long deletes;
  private @Nullable List<KeyMatch> byKey;

  StagedRows(
      Write.Merge write, TablePlan plan, ExistingSqlTable table, StageTable stage, long rows) {
    this.write = write;
    this.plan = plan;
    this.table = table;
    this.stage = stage;
    dialect = table.mergeDialect();
    all = rows;
    deletes =
        write.hasDeletes() && rows > 0
            ? table.session().count("%s %s WHERE %s".formatted(stage.name(), INCOMING, isDelete()))
            : 0;
  }

  MergeDialect dialect() {
    return dialect;
  }

  StageTable stage() {
    return stage;
  }

  /** The stage with its alias, to follow FROM. */
  String aliased() {
    return stage.name() + " " + INCOMING;
  }

  long deletes() {
    return deletes;
  }

  /** How many rows are no deletes. */
  long upserts() {
    return all - deletes;
  }

  private String isDelete() {
    String marks = incoming(Write.Merge.ABSENT);
    return "(%s IS NOT NULL AND %1$s LIKE '%%%s')".formatted(marks, Write.Merge.DELETE);
  }

  /** A condition that a staged row is no delete. */
  String isUpsert() {
    return deletes == 0 ? "1 = 1" : "NOT " + isDelete();
  }

  /** The rows that are no deletes: the stage, or a query in parentheses. */
  String withoutDeletes() {
    return deletes == 0
        ? stage.name()
        : "(SELECT * FROM %s WHERE %s)".formatted(aliased(), isUpsert());
  }

  /** How the rows that are no deletes find their stored rows. */
  List<KeyMatch> upsertMatches() {
    return matches(
        deletes == 0 ? null : isUpsert(), write.addsVersions() ? write.endColumn() : null);
  }

  /** How the deletes find the stored rows that have not ended yet. */
  List<KeyMatch> deleteMatches() {
    return matches(isDelete(), write.endColumn());
  }

  private List<KeyMatch> matches(@Nullable String staged, @Nullable String endColumn) {
    if (byKey == null) {
      byKey =
          dialect.equalMatchesNulls()
              ? List.of(
                  new KeyMatch(
                      "1 = 1",
                      write.key().stream()
                          .map(column -> "(" + dialect.equal(column) + ")")
                          .collect(joining(" AND "))))
              : nullPatterns().stream().map(this::match).toList();
    }
    String rows = staged == null ? "" : " AND " + staged;
    String open = endColumn == null ? "" : " AND " + held(plan.columnName(endColumn)) + " IS NULL";
    return byKey.stream()
        .map(match -> new KeyMatch(match.rows() + rows, match.sameKey() + open))
        .toList();
  }

  /** For each kind of staged row, the key columns in which it has a NULL. */
  private List<Set<String>> nullPatterns() {
    List<String> key = write.key();
    String flags =
        key.stream()
            .map(
                column ->
                    "CASE WHEN %s THEN 1 ELSE 0 END".formatted(dialect.isNull(table.quote(column))))
            .collect(joining(", "));
    List<Set<String>> patterns =
        table
            .session()
            .first(
                MOST_NULL_PATTERNS + 1,
                "SELECT DISTINCT %s FROM %s".formatted(flags, stage.name()),
                row -> {
                  Set<String> nulls = new HashSet<>();
                  for (int i = 0; i < key.size(); i++) {
                    if (row.getInt(i + 1) == 1) {
                      nulls.add(key.get(i));
                    }
                  }
                  return nulls;
                });
    if (patterns.size() > MOST_NULL_PATTERNS) {
      throw refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "the keys have their NULLs in more than %s combinations of columns; choose a shorter --key"
              .formatted(MOST_NULL_PATTERNS));
    }
    return patterns;
  }

  private KeyMatch match(Set<String> nulls) {
    StringJoiner staged = new StringJoiner(" AND ");
    StringJoiner sameKey = new StringJoiner(" AND ");
    for (String column : write.key()) {
      String isNull = "(" + dialect.isNull(incoming(column)) + ")";
      staged.add(nulls.contains(column) ? isNull : "NOT " + isNull);
      sameKey.add(
          "("
              + (nulls.contains(column) ? dialect.isNull(held(column)) : dialect.equal(column))
              + ")");
    }
    return new KeyMatch(staged.toString(), sameKey.toString());
  }

  /** The statement that ends the stored rows which join a staged one, at that row's time. */
  String end(String on) {
    String column = table.quote(plan.columnName(requireNonNull(write.endColumn())));
    return dialect.update(
        table.ownRows(),
        HELD,
        aliased(),
        on,
        Map.of(column, incoming(plan.columnName(write.timeColumn()))));
  }

  String held(String column) {
    return HELD + "." + table.quote(column);
  }

  String incoming(String column) {
    return INCOMING + "." + table.quote(column);
  }

  LoadException refusal(ErrorCode code, String reason) {
    return new LoadException(
        code,
        "cannot merge into table %s: %s"
            .formatted(Texts.quote(plan.request().name().toString()), reason));
  }
}
