package dev.waybill.compat.lakexpress.export;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.run.Resources;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.compat.LoadArguments;
import dev.waybill.compat.lakexpress.credentials.ServerDialect;
import dev.waybill.compat.lakexpress.job.ExportJob;
import dev.waybill.sql.DuckDbSql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Exports the rows that came after an export with its watermark's own value, as the rest of a day
 * does in a column of dates, or with no value. It compares with the files, so doing it twice
 * repeats no row.
 *
 * @param loader runs a load, and returns its rows
 */
record Ties(
    IncrementalTable increment,
    TableLoads translation,
    RunMessages report,
    ToLongFunction<LoadArguments> loader) {

  /** Returns the number of rows. Null stands for those without a value. */
  long export(@Nullable String watermark) {
    Path parent = Resources.of(null, null, null, null).tempFolder();
    try (ScratchSpace scratch =
        new ScratchSpace(parent, "waybill-ties-", UUID.randomUUID().toString())) {
      Path folder = scratch.make();
      return export(
          watermark, folder.resolve("exported.parquet"), folder.resolve("present.parquet"));
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.TARGET_FAILED, "cannot make a folder in " + parent, e);
    }
  }

  private long export(@Nullable String watermark, Path exported, Path present) {
    TableName table = increment.table();
    ExportJob job = translation.job();
    long rows =
        loader.applyAsLong(
            translation.copy(
                new LoadArguments()
                    .source(job.source().location())
                    .option("--from-table", table.toString()),
                increment.at(watermark, job.source().engine()),
                present));
    if (rows == 0) {
      return 0;
    }
    if (copyExported(watermark, exported) == 0) {
      // The files of the rows at a watermark have been taken away, so nothing tells new from old.
      return watermark != null
          ? 0
          : loader.applyAsLong(
              translation.add(
                  table, "FROM read_parquet(%s)".formatted(DuckDbSql.fileLiteral(present))));
    }
    boolean keyed = !increment.key().isEmpty();
    // By name, as the table may have gained or lost a column since.
    String sides =
        """
        WITH present AS (FROM read_parquet(%s)),
        exported AS (SELECT %s FROM ((FROM present LIMIT 0) UNION ALL BY NAME FROM read_parquet(%s)))
        """
            .formatted(
                DuckDbSql.fileLiteral(present),
                DuckDbSql.identifiers(increment.columns()),
                DuckDbSql.fileLiteral(exported));
    String added =
        keyed
            ? "FROM present ANTI JOIN exported USING (%s)"
                .formatted(DuckDbSql.identifiers(increment.key()))
            : "FROM present EXCEPT ALL FROM exported";
    if (count(sides, added) == 0) {
      return 0;
    }
    // A row leaves those without a value when it gets one, so a missing one tells nothing there.
    if (!keyed && watermark != null && count(sides, "FROM exported EXCEPT ALL FROM present") > 0) {
      report.notice(
          "%s: rows at the watermark %s have changed, and none of them is exported, as only a primary key would tell new ones from old"
              .formatted(table, watermark));
      return 0;
    }
    return loader.applyAsLong(translation.add(table, sides + added));
  }

  private long copyExported(@Nullable String watermark, Path file) {
    try {
      return loader.applyAsLong(
          translation.copy(
              new LoadArguments().source(translation.job().folder(increment.table()).location()),
              increment.at(watermark, ServerDialect.POSTGRESQL),
              file));
    } catch (LoadException e) {
      if (e.code() != ErrorCode.SOURCE_NOT_FOUND) {
        throw e;
      }
      return 0;
    }
  }

  private long count(String sides, String rows) {
    return translation
        .lookups()
        .count("%s SELECT count(*) AS found FROM (%s)".formatted(sides, rows));
  }
}
