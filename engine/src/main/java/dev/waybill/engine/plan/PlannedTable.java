package dev.waybill.engine.plan;

import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.engine.repeat.DeleteScope;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.convert.Conversions;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All decisions about one table, made before any row moves.
 *
 * @param scanned what the scan gives
 * @param declared the same with the types that the user named
 * @param filter what is left to do of {@code --select} and {@code --where}
 * @param increment null in a cluster's task
 */
public record PlannedTable(
    SourceName source,
    Scan scan,
    BatchShape scanned,
    BatchShape declared,
    @Nullable RowFilter filter,
    @Nullable Stamps stamps,
    @Nullable AbsentValues absent,
    @Nullable Deduplication deduplication,
    @Nullable KeyComparison deletes,
    @Nullable DeleteScope scope,
    TablePlan target,
    TextParsers text,
    boolean verifiesValues,
    @Nullable Increment increment,
    @Nullable Evolution evolution,
    @Nullable Resumption resumption,
    List<String> notices) {
  public TableName name() {
    return target.request().name();
  }

  /** The same decisions, for one split. */
  public PlannedTable withScan(Scan split) {
    return new PlannedTable(
        source,
        split,
        scanned,
        declared,
        filter,
        stamps,
        absent,
        deduplication,
        deletes,
        scope,
        target,
        text,
        verifiesValues,
        increment,
        evolution,
        resumption,
        notices);
  }

  PlannedTable withText(TextParsers parsers) {
    return new PlannedTable(
        source,
        scan,
        scanned,
        declared,
        filter,
        stamps,
        absent,
        deduplication,
        deletes,
        scope,
        target,
        parsers,
        verifiesValues,
        increment,
        evolution,
        resumption,
        notices);
  }

  /** The rows before they are converted for the target. */
  public BatchShape selected() {
    if (absent != null) {
      return absent.output();
    }
    BatchShape filtered = filter == null ? declared : filter.output();
    return stamps == null ? filtered : stamps.addedTo(filtered);
  }

  /** The rows as the target takes them. */
  public BatchShape delivered() {
    return new BatchShape(
        target.deliveredColumns(), selected().hasOrigins(), selected().hasRawTexts());
  }

  /** With {@code --evolve}, starts the load again if the refused column may yet be widened. */
  public void offerToWiden(LoadException refusal) {
    String column = refusal.refusedColumn();
    if (evolution != null && column != null) {
      evolution.noteRefusal(Evolution.need(column, refusal.refusedNull()));
    }
  }

  /** Adds {@code --evolve} to the remedies for a value that an existing table's column refuses. */
  public LoadException namingEvolve(LoadException refusal) {
    String column = refusal.refusedColumn();
    ExistingTable existing = target.request().existing();
    boolean mayHelp =
        evolution == null
            && existing != null
            && existing.columns().stream().anyMatch(each -> each.name().equalsIgnoreCase(column))
            && Stream.of("--evolve", "--type").noneMatch(refusal.getMessage()::contains);
    return mayHelp
        ? refusal.withRemedy("if the source's column has changed, give --evolve")
        : refusal;
  }

  /** Whether the scan's batches can go to a writer as they are. */
  public boolean needsNoSql() {
    return filter == null
        && stamps == null
        && absent == null
        && deduplication == null
        && deletes == null
        && scope == null
        && !verifiesValues
        && declared.equals(scanned)
        && target.columns().stream()
            .allMatch(
                mapping -> Conversions.needsNoWork(mapping.sourceType(), mapping.delivered()));
  }

  /** Whether no value depends on the order in which the rows are read, as a LIMIT's would. */
  public boolean readsInAnyOrder() {
    return filter == null
        && deduplication == null
        && deletes == null
        && scan instanceof SqlScan sql
        && sql.rowCount().isPresent();
  }

  /** Whether the rows come from more than files: from tables, or through the user's SQL. */
  public boolean mayReadTarget() {
    return filter != null || (scan instanceof SqlScan && scan.origins() == null);
  }
}
