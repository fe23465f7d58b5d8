package dev.waybill.ducklake.write;

import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.ReadableStage;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.NewFile;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.files.write.WrittenFiles;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.SqlStage;
import dev.waybill.sql.analysis.DuckDbChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One table's new rows, as files that wait for the commit. */
class LakeStage implements SqlStage, ReadableStage {
  final TablePlan plan;
  final LakeTableChange change;
  final LakeFileWriter writer;
  final DuckDb connection;
  final List<String> given;

  LakeStage(TablePlan plan, LakeTableChange change, LakeFileWriter writer, DuckDb connection) {
    this.plan = plan;
    this.change = change;
    this.writer = writer;
    this.connection = connection;
    given = plan.columns().stream().map(ColumnMapping::name).toList();
  }

  @Override
  public DuckDb connection() {
    return connection;
  }

  @Override
  public List<RowRule> rules() {
    List<RowRule> rules = new ArrayList<>();
    for (String column : given) {
      LakeField field = change.table.field(column);
      if (!field.nullable()) {
        rules.add(
            new RowRule(
                column,
                identifier(column) + " IS NOT NULL",
                "is not allowed in this column; supply a value, or set the row aside with --rejects"));
      }
      String held = LakeTypes.heldByParquet(identifier(column), field.type());
      if (held != null) {
        rules.add(
            new RowRule(
                column,
                held,
                "would change in Parquet's form of %s; load into a new table, which holds it exactly"
                    .formatted(field.type())));
      }
    }
    return rules;
  }

  @Override
  public OldReceipt write(String query, boolean mayReadTarget) {
    change.added.addAll(writer.write(withDefaults(enclose(query) + " AS staged"), false));
    return OldReceipt.of(0, change.added.stream().mapToLong(NewFile::rows).sum());
  }

  /** Selects all of the table's columns from rows that are called {@code staged}. */
  final String withDefaults(String from) {
    return columns(LakeField::defaultSql) + " FROM " + from;
  }

  /** A select list in which the given columns are those of {@code staged}. */
  final String columns(Function<LakeField, String> other) {
    return change.table.fields().stream()
        .map(
            field ->
                (given.contains(field.name())
                        ? "staged." + identifier(field.name())
                        : other.apply(field))
                    + " AS "
                    + identifier(field.name()))
        .collect(joining(", ", "SELECT ", ""));
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    return WrittenFiles.count(writer.staged(), connection);
  }

  /** What follows FROM in a query of the sealed rows. */
  String sealedRows() {
    return WrittenFiles.rows(writer.staged(), change.table.columns());
  }

  @Override
  public long rowsRemoved() {
    return change.oldRows;
  }

  @Override
  public boolean holds(String condition) {
    return DuckDbChecks.holds(connection, sealedRows(), condition);
  }

  @Override
  public Scan readBack() {
    String query = "SELECT %s FROM %s".formatted(DuckDbSql.identifiers(given), sealedRows());
    return SqlScan.of(connection.describe(query), query);
  }
}
