package dev.waybill.compat.lakexpress.export;

import dev.waybill.SourceCatalog;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.options.CursorRange;
import dev.waybill.api.options.CursorRange.Boundary;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.job.IncrementalSpec;
import dev.waybill.compat.lakexpress.job.JobRun;
import dev.waybill.compat.lakexpress.log.Watermark;
import dev.waybill.sql.DuckDbSql;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An {@link IncrementalSpec} that has been checked against its table. It turns the watermark into a
 * range of a cursor; the load then finds the new rows in that range.
 */
record IncrementalTable(IncrementalSpec spec, TableName table, Column column, List<String> key) {
  private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,40}(\\.[0-9]{1,40})?");
  private static final Pattern MOMENT =
      Pattern.compile(
          "[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}:[0-9]{2}(\\.[0-9]{1,9})?(Z|\\+00(:00)?)?)?");

  /**
   * One export.
   *
   * @param before the log's watermark, corrected by the files
   * @param condition in the source's dialect; null if the range alone picks the rows
   */
  record NextExport(Watermark before, CursorRange range, @Nullable String condition) {}

  static IncrementalTable of(IncrementalSpec spec, TableName table, Lookups lookups) {
    SourceCatalog.Table found = lookups.describe(table);
    Column column =
        found.columns().stream()
            .filter(each -> each.name().equalsIgnoreCase(spec.column()))
            .findFirst()
            .orElseThrow(
                () -> invalid(table, "has no column %s; name one that it has", spec.column()));
    IncrementalTable increment = new IncrementalTable(spec, table, column, found.primaryKey());
    boolean number = column.type().kind().isInteger() || column.type().kind() == TypeKind.DECIMAL;
    if (!(number && spec.type().matches("int|bigint|auto"))
        && !(increment.isTime() && spec.type().matches("date|datetime|auto"))) {
      throw invalid(
          table,
          "has %s as "
              + column.type()
              + "; name a column of dates, timestamps or exact numbers, and its type or auto",
          column.name());
    }
    if (spec.start() != null && !increment.isValue(spec.start())) {
      throw invalid(
          table,
          "cannot start at %s; give a number, or a time such as 2031-02-03 or 2031-02-03T04:05:06",
          spec.start());
    }
    if (spec.merges() && lookups.job().target() != null && found.primaryKey().isEmpty()) {
      throw invalid(table, "has no primary key to replace rows by; add one, or use %s", "!append");
    }
    return increment;
  }

  private static Exit.Failure invalid(TableName table, String problem, String subject) {
    return Exit.CONFIGURATION.because(
        "--incremental_table: table %s %s"
            .formatted(table, problem.replace("%s", Texts.quote(subject))));
  }

  /**
   * What the next export reads. The files may be ahead of the log, after a crash or a run that was
   * logged elsewhere.
   */
  NextExport next(Optional<Watermark> stored, JobRun run, Lookups lookups) {
    Watermark mark =
        stored
            .filter(each -> each.column().equals(column.name()))
            .orElse(new Watermark(column.name(), null, run.id(), ""));
    String inFiles = greatestInFiles(mark.value(), lookups);
    Boundary boundary = spec.boundary();
    if (inFiles != null) {
      mark = mark.at(inFiles);
    } else if (mark.value() == null) {
      boundary = Boundary.ALL;
    } else if (boundary == Boundary.MISSING) {
      // The files of the rows at the watermark were taken away, so nothing tells new from old.
      boundary = Boundary.NONE;
    }
    String name = lookups.job().source().dialect().identifier(column.name());
    String upper = greatestInSource(name, lookups);
    // Rows without a value are exported too, unless there is a start.
    String condition;
    if (spec.start() == null) {
      condition = upper == null ? name + " IS NULL" : null;
    } else {
      condition = upper == null ? "1 = 0" : name + " IS NOT NULL";
    }
    return new NextExport(
        mark,
        new CursorRange(mark.value() != null ? mark.value() : spec.start(), upper, boundary),
        condition);
  }

  /** The watermark once an export has added its files. */
  Watermark after(NextExport export, Lookups lookups) {
    String inFiles = greatestInFiles(export.before().value(), lookups);
    return inFiles == null ? export.before() : export.before().at(inFiles);
  }

  /** Leaves out the safety lag, and the future, which would carry the watermark past later rows. */
  private @Nullable String greatestInSource(String name, Lookups lookups) {
    boolean zoned = column.type().kind() == TypeKind.TIMESTAMPTZ;
    String limit = lookups.job().source().dialect().secondsAgo(lookups.job().lag(), zoned);
    return lookups.inSource("MAX(" + name + ")", table, isTime() ? name + " <= " + limit : "1 = 1");
  }

  /** Null if the files hold no value, or none from {@code least} on. */
  private @Nullable String greatestInFiles(@Nullable String least, Lookups lookups) {
    if (least != null && !isValue(least)) {
      throw new LoadException(
          ErrorCode.VALUE_REFUSED,
          "%s cannot be a watermark of column %s; if the column's type has changed, export the table whole once"
              .formatted(Texts.quote(least), Texts.quote(column.name())));
    }
    String name = DuckDbSql.identifier(column.name());
    // With the condition, the footers alone rule out the older files.
    String found =
        lookups.inFiles(
            "max(%s)".formatted(name),
            table,
            least == null ? "true" : name + " >= " + DuckDbSql.literal(least));
    // A day of grace, as a time without a zone may be east of UTC.
    if (found != null
        && isTime()
        && found.compareTo(LocalDate.now(ZoneOffset.UTC).plusDays(2).toString()) > 0) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "the files in %s reach to %s, which is in the future, so they cannot tell which rows are new; remove that folder to export the table anew"
              .formatted(lookups.job().folder(table), Texts.quote(found)));
    }
    return found;
  }

  private boolean isValue(String text) {
    return (isTime() ? MOMENT : NUMBER).matcher(text).matches();
  }

  private boolean isTime() {
    TypeKind kind = column.type().kind();
    return kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMPTZ;
  }
}
