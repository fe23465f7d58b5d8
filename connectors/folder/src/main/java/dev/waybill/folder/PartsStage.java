package dev.waybill.folder;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadException;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.ReadableStage;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.files.write.WrittenFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.SqlStage;
import dev.waybill.sql.analysis.DuckDbChecks;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Writes one table's rows as files in a local staging folder. It knows nothing of where they go:
 * whoever made it publishes its {@link #parts} and removes the folder.
 */
public final class PartsStage implements SqlStage, ReadableStage, AutoCloseable {

  private final DuckDb connection;
  private final TablePlan plan;
  private final StoredTable table;
  private final Encoding encoding;
  private final Path path;
  private final String destination;
  private List<Part> parts = List.of();
  private long rows;
  private LongSupplier oldRows = () -> 0;

  /**
   * Readies the stage, with a connection of its own that ends when its work is done.
   *
   * @param path an absolute, unused name in an existing folder, for a file or a folder of files
   * @param destination where the files will go, for messages
   */
  public PartsStage(
      DuckDb instance,
      TablePlan plan,
      StoredTable table,
      Encoding encoding,
      Path path,
      String destination) {
    this.plan = plan;
    this.table = table;
    this.encoding = encoding;
    this.path = path;
    this.destination = destination;
    connection = instance.duplicate();
  }

  static int fitThreads(DuckDb instance, Collection<StoredTable> tables) {
    return ParquetWriter.fitThreads(
        instance, tables.stream().anyMatch(table -> !table.partitionBy().isEmpty()));
  }

  public StoredTable table() {
    return table;
  }

  /** The sealed files: at least one, so that a table without rows still has its columns. */
  public List<Part> parts() {
    return parts;
  }

  /** The sealed rows. */
  public long rows() {
    return rows;
  }

  @Override
  public DuckDb connection() {
    return connection;
  }

  @Override
  public List<RowRule> rules() {
    Set<String> neverNull = new HashSet<>();
    plan.request().columns().stream()
        .filter(column -> !column.nullable())
        .forEach(column -> neverNull.add(column.name()));
    return table.columns().stream()
        .filter(column -> !column.nullable() && !neverNull.contains(column.name()))
        .map(
            column ->
                new RowRule(
                    column.name(),
                    identifier(column.name()) + " IS NOT NULL",
                    "is not allowed in this column; supply a value, or set the row aside with --rejects"))
        .toList();
  }

  @Override
  public OldReceipt write(String query, boolean mayReadTarget) {
    Set<String> given = Set.copyOf(givenColumns());
    String all =
        table.columns().stream()
            .map(
                column ->
                    given.contains(column.name()) ? identifier(column.name()) : nullFor(column))
            .collect(joining(", ", "SELECT ", " FROM " + DuckDbSql.enclose(query)));
    List<WrittenFile> files = encoding.write(all, table, path, destination, connection);
    parts = files.stream().map(file -> new Part(file.file(), file.partition())).toList();
    return OldReceipt.of(0, files.stream().mapToLong(WrittenFile::rows).sum());
  }

  private List<String> givenColumns() {
    return plan.columns().stream().map(ColumnMapping::name).toList();
  }

  static String nullFor(Column column) {
    return "CAST(NULL AS %s) AS %s"
        .formatted(DuckDbSql.type(column.type()), identifier(column.name()));
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    return sealWith(parts);
  }

  /** Seals the stage with these files, whoever wrote them, and counts their rows. */
  long sealWith(List<Part> written) {
    parts = written;
    rows = encoding.count(parts, connection);
    if (!plan.request().inspected()) {
      close();
    }
    return rows;
  }

  /** Says how to count the rows that these take the place of. */
  void replace(LongSupplier count) {
    oldRows = count;
  }

  @Override
  public long rowsRemoved() {
    return oldRows.getAsLong();
  }

  @Override
  public boolean holds(String condition) {
    return DuckDbChecks.holds(
        connection, DuckDbSql.enclose(encoding.read(parts, table)), condition);
  }

  @Override
  public Scan readBack() {
    String query =
        "SELECT %s FROM %s"
            .formatted(
                DuckDbSql.identifiers(givenColumns()),
                DuckDbSql.enclose(encoding.read(parts, table)));
    return SqlScan.of(connection.describe(query), query);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (LoadException e) {
      // It holds nothing that outlives the instance.
    }
  }
}
