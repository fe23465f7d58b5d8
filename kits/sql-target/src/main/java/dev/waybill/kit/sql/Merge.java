package dev.waybill.kit.sql;

import static dev.waybill.kit.sql.dialect.MergeDialect.HELD;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Write;
import dev.waybill.api.target.WriteResult;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.MergeSql.KeyMatch;
import dev.waybill.kit.sql.dialect.SqlTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** See {@link Write.Merge}. */
final class Merge implements StagedWrite {
  private final Write.Merge write;
  private final TablePlan plan;
  private final SqlTable table;
  private final StagedRows staged;
  private final MergeDialect dialect;
  private final @Nullable Consumer<Runnable> afterChildren;

  /**
   * @param afterChildren runs a step once the tables that refer to this one have lost their rows;
   *     null if there are none
   */
  Merge(
      Write.Merge write,
      TablePlan plan,
      SqlTable table,
      StagedRows staged,
      @Nullable Consumer<Runnable> afterChildren) {
    this.write = write;
    this.plan = plan;
    this.table = table;
    this.staged = staged;
    this.afterChildren = afterChildren;
    dialect = staged.dialect();
  }

  private boolean hasExactKey() {
    return write.key().stream().allMatch(dialect::isExact);
  }

  /**
   * The engine has refused keys that are the very same, so only a looser equality can find more.
   */
  @Override
  public void check() {
    if (staged.upserts() < 2 || hasExactKey()) {
      return;
    }
    String rows = staged.withoutDeletes() + (staged.deletes() > 0 ? " upserts" : "");
    String repeated = table.repeatedKey(dialect.comparableKeys(rows), write.key());
    if (repeated != null) {
      throw staged.refusal(
          ErrorCode.DUPLICATE_KEY,
          "several rows have keys that it takes for %s; spell them alike with --select, or add a column to --key"
              .formatted(repeated));
    }
  }

  @Override
  public WriteResult forecast() {
    String stored = asAltered();
    long deleted = countDeleted(stored);
    if (deleted > 0) {
      stored =
          staged.deleteMatches().stream()
              .map(
                  match ->
                      "NOT EXISTS (SELECT 1 FROM %s WHERE %s)"
                          .formatted(staged.aliased(), joins(match)))
              .collect(
                  joining(" AND ", "(SELECT * FROM %s %s WHERE ".formatted(stored, HELD), ")"));
    }
    MergeCounts counts =
        staged.upserts() == 0 ? new MergeCounts(0, 0, 0) : statements(stored).count();
    return WriteResult.merged(counts.withDeleted(deleted));
  }

  @Override
  public WriteResult run() {
    if (staged.upserts() + staged.deletes() == 0) {
      return WriteResult.merged(new MergeCounts(0, 0, 0));
    }
    dialect.lock();
    dialect.beforeJoins(staged.stage().name());
    long deleted = countDeleted(table.ownRows());
    boolean removes = deleted > 0 && write.endColumn() == null;
    boolean isOwnParent = removes && dialect.refersToItself();
    Runnable delete = isOwnParent ? () -> deleteExactly(deleted) : this::delete;
    // Rows must leave their old parents first. But under a loose key, a delete that came last could
    // hit the row that took the key over.
    boolean waits = removes && hasExactKey() && (isOwnParent || afterChildren != null);
    if (deleted > 0 && !waits) {
      delete.run();
    }
    WriteResult result =
        staged.upserts() == 0 ? WriteResult.merged(new MergeCounts(0, 0, 0)) : upsert();
    if (waits && afterChildren != null) {
      afterChildren.accept(delete);
    } else if (waits) {
      delete.run();
    }
    dialect.afterJoins();
    return WriteResult.merged(requireNonNull(result.merged()).withDeleted(deleted))
        .withNotices(result.notices());
  }

  private WriteResult upsert() {
    MergeStatements statements = statements(table.ownRows());
    if (write.addsVersions()) {
      return WriteResult.merged(statements.addVersions());
    }
    WriteResult tuned = dialect.tunedWrite(statements);
    return tuned != null ? tuned : WriteResult.merged(statements.write());
  }

  /** A statement's own count may be missing, or take in what triggers and cascades change. */
  private long countDeleted(String stored) {
    return staged.deletes() == 0
        ? 0
        : staged.deleteMatches().stream()
            .mapToLong(
                match ->
                    table
                        .session()
                        .count(
                            "%s JOIN %s %s ON %s"
                                .formatted(staged.aliased(), stored, HELD, joins(match))))
            .sum();
  }

  /** Refuses a delete that cascades to further rows of the same table. */
  private void deleteExactly(long rows) {
    long kept = table.session().count(table.ownRows()) - rows;
    delete();
    if (table.session().count(table.ownRows()) < kept) {
      throw staged.refusal(
          ErrorCode.CONSTRAINT_VIOLATED,
          "its foreign key to itself would also delete rows that are to stay; drop that key, or give --deletes soft");
    }
  }

  private void delete() {
    for (KeyMatch match : staged.deleteMatches()) {
      table
          .session()
          .execute(
              write.endColumn() == null
                  ? dialect.delete(table.ownRows(), HELD, staged.aliased(), joins(match))
                  : staged.end(joins(match)));
    }
  }

  static String joins(KeyMatch match) {
    return match.sameKey() + " AND " + match.rows();
  }

  private MergeStatements statements(String stored) {
    List<String> updated =
        plan.columnNames().stream()
            .filter(write::compares)
            .filter(column -> !write.key().contains(column) || !dialect.isExact(column))
            .toList();
    return new MergeStatements(write, plan, table, staged, stored, updated);
  }

  /** The table's rows as they will be once its columns are added and widened. */
  private String asAltered() {
    Map<String, ColumnChange.Kind> changes = new HashMap<>();
    plan.request().changes().forEach(change -> changes.put(change.column(), change.kind()));
    if (changes.isEmpty()) {
      return table.ownRows();
    }
    StringJoiner columns = new StringJoiner(", ", "(SELECT ", " FROM " + table.ownRows() + ")");
    for (ColumnMapping column : plan.columns()) {
      String name = table.quote(column.name());
      ColumnChange.Kind change = changes.get(column.name());
      columns.add(
          change == null
              ? name
              : "CAST(%s AS %s) AS %s"
                  .formatted(
                      change == ColumnChange.Kind.ADD ? "NULL" : name, column.typeName(), name));
    }
    return columns.toString();
  }
}
