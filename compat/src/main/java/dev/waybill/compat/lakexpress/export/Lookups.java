package dev.waybill.compat.lakexpress.export;

import dev.waybill.Load;
import dev.waybill.Query;
import dev.waybill.SourceCatalog;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import dev.waybill.compat.lakexpress.credentials.ServerDialect;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.job.ExportJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a job asks its source and its files before it knows which loads to run. */
record Lookups(ExportJob job, Cancellation cancellation) {
  /** The tables and views that the job's filters take. */
  List<TableName> tables() {
    // Every other database of a MySQL server, and every user of Oracle, would count as a schema.
    boolean ownSchema =
        job.filter().schemas().isEmpty()
            && (job.source().dialect() == ServerDialect.MYSQL
                || job.source().dialect() == ServerDialect.ORACLE);
    try {
      return SourceCatalog.tables(source().fromTable(ownSchema ? "*" : "*.*")).stream()
          .filter(table -> job.filter().takes(table))
          .filter(table -> !job.filter().countsRows() || job.filter().takes(rows(table)))
          .toList();
    } catch (LoadException e) {
      throw e.code() == ErrorCode.SOURCE_NOT_FOUND
          ? Exit.NOTHING_MATCHED.because(e.getMessage())
          : e;
    }
  }

  SourceCatalog.Table describe(TableName table) {
    return SourceCatalog.describe(source().fromTable(table.toString()));
  }

  long rows(TableName table) {
    String count = job.source().dialect() == ServerDialect.SQLSERVER ? "COUNT_BIG(*)" : "COUNT(*)";
    return Long.parseLong(Objects.requireNonNull(inSource(count, table, "1 = 1")));
  }

  /** An aggregate in the source's dialect, as text. */
  @Nullable String inSource(String aggregate, TableName table, String condition) {
    return value(
        source()
            .withQuery(
                "SELECT %s AS found FROM %s WHERE %s"
                    .formatted(aggregate, job.source().dialect().table(table), condition)));
  }

  /** An aggregate in DuckDB's dialect over a table's files, as text; null if it has no files. */
  @Nullable String inFiles(String aggregate, TableName table, String condition) {
    try {
      return value(
          Load.from(job.folder(table).location())
              .where(condition)
              .select(aggregate + " AS found")
              .cancellation(cancellation));
    } catch (LoadException e) {
      if (e.code() == ErrorCode.SOURCE_NOT_FOUND) {
        return null;
      }
      throw e;
    }
  }

  private Load source() {
    return Load.from(job.source().location()).jobs(1).cancellation(cancellation);
  }

  private static @Nullable String value(Load query) {
    List<Column> columns = new ArrayList<>();
    List<String> found = new ArrayList<>();
    Query.run(
        query,
        new Query.Receiver() {
          @Override
          public void start(List<Column> all) {
            columns.addAll(all);
          }

          @Override
          public void accept(Batch batch) {
            if (batch.rowCount() > 0) {
              Optional.ofNullable(
                      ValueText.of(batch.vectors().get(0), columns.get(0).type()).text(0))
                  .ifPresent(found::add);
            }
          }
        });
    return found.isEmpty() ? null : found.get(0);
  }
}
