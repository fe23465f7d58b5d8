package dev.waybill.files.table;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.NeededColumns;
import dev.waybill.files.io.FilePaths;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table at one version, or any part of it.
 *
 * @param bySparkCalendar whether a footer that names Spark's legacy calendar counts, as it does in
 *     Delta. Other formats, and their statistics, take days as they are stored
 * @param decisions for the waybill, such as which version it is
 */
public record ParquetTable(
    List<TableField> fields,
    List<DataFile> files,
    @Nullable ValueDeletes valueDeletes,
    @Nullable String comment,
    List<String> decisions,
    boolean bySparkCalendar,
    List<InlinedRows> inlined) {
  /** A table whose rows are all in files. */
  public ParquetTable(
      List<TableField> fields,
      List<DataFile> files,
      @Nullable ValueDeletes valueDeletes,
      @Nullable String comment,
      List<String> decisions,
      boolean bySparkCalendar) {
    this(fields, files, valueDeletes, comment, decisions, bySparkCalendar, List.of());
  }

  /** A table whose rows are all in files, and whose days are all Gregorian. */
  public ParquetTable(
      List<TableField> fields,
      List<DataFile> files,
      @Nullable ValueDeletes valueDeletes,
      @Nullable String comment,
      List<String> decisions) {
    this(fields, files, valueDeletes, comment, decisions, false);
  }

  /**
   * Plans to read all the files; leaving out those that a condition rules out is the caller's job.
   * Local files are read by one query. Of remote ones only the needed columns are fetched, split by
   * split.
   */
  public Scan scan(ReadRequest request, TableStore store, DuckDb duckDb) {
    if (files.stream().noneMatch(file -> FilePaths.isRemote(file.path()))
        || (!inlined.isEmpty() && !InlinedFile.canHold(this))) {
      return new WholeFileScan(this, store, duckDb);
    }
    if (!inlined.isEmpty()) {
      List<DataFile> all = new ArrayList<>(files);
      all.add(InlinedFile.write(this, store, duckDb));
      return withRows(all, List.of()).scan(request, store, duckDb);
    }
    ParquetTable needed =
        new ParquetTable(
            NeededColumns.of(request, duckDb)
                .choose(fields.stream().map(TableField::name).toList())
                .stream()
                .map(fields::get)
                .toList(),
            files,
            valueDeletes,
            comment,
            decisions,
            bySparkCalendar);
    // A position means nothing once columns are left out.
    ParquetTable read =
        fields.stream().anyMatch(field -> field.storedNames() == null) ? this : needed;
    return read.columns().stream().allMatch(column -> BatchLayout.carries(column.type()))
        ? new RemoteFileScan(read, store, duckDb)
        : new WholeFileScan(read, store, duckDb);
  }

  /**
   * Selects the columns from all rows. Remote files are downloaded first.
   *
   * @param closer takes what must stay open while the query runs, or while a view holds it
   */
  public String query(TableStore store, DuckDb connection, Closer closer) {
    return "SELECT * EXCLUDE (%s) FROM (%s)"
        .formatted(
            SqlScan.ORIGIN, new WholeFileScan(this, store, connection).rows(connection, closer));
  }

  ParquetTable withRows(List<DataFile> someFiles, List<InlinedRows> someInlined) {
    return new ParquetTable(
        fields, someFiles, valueDeletes, comment, decisions, bySparkCalendar, someInlined);
  }

  List<Column> columns() {
    return fields.stream().map(TableField::column).toList();
  }

  /** The calendar of each of some local files. */
  List<SparkCalendar> calendars(List<Path> locals, DuckDb duckDb) {
    return bySparkCalendar
        ? SparkCalendar.read(locals, duckDb)
        : Collections.nCopies(locals.size(), SparkCalendar.GREGORIAN);
  }

  /** The fields, and those that only deletes need. */
  List<TableField> fieldsRead() {
    Map<String, TableField> all = new LinkedHashMap<>();
    Stream.concat(
            fields.stream(), valueDeletes == null ? Stream.empty() : valueDeletes.fields().stream())
        .forEach(field -> all.putIfAbsent(field.name(), field));
    return List.copyOf(all.values());
  }
}
