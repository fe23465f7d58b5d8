package dev.waybill.compat.lakexpress.export;

import dev.waybill.SourceCatalog;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.compat.lakexpress.credentials.ServerDialect;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.job.IncrementalSpec;
import dev.waybill.compat.lakexpress.job.JobRun;
import dev.waybill.compat.lakexpress.log.Watermark;
import dev.waybill.sql.DuckDbSql;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An {@link IncrementalSpec} that has been checked against its table. */
record IncrementalTable(
    IncrementalSpec spec, TableName table, Column column, List<String> key, List<String> columns) {
  private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,40}(\\.[0-9]{1,40})?");
  private static final Pattern MOMENT =
      Pattern.compile(
          "([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[ T]([0-9]{2}:[0-9]{2}:[0-9]{2}(?:\\.[0-9]{1,9})?)(?:Z|\\+00(?::00)?)?)?");

  /**
   * One export.
   *
   * @param condition picks its rows; null if there is none to export
   * @param before the watermark, with what the files have told
   * @param upper the watermark after it
   * @param first whether it is the table's first, whose condition takes the rows without a value
   */
  record Window(
      @Nullable String condition, Watermark before, @Nullable String upper, boolean first) {}

  static IncrementalTable of(IncrementalSpec spec, TableName table, Lookups lookups) {
    SourceCatalog.Table found = lookups.describe(table);
    Column column =
        found.columns().stream()
            .filter(each -> each.name().equalsIgnoreCase(spec.column()))
            .findFirst()
            .orElseThrow(
                () -> invalid(table, "has no column %s; name one that it has", spec.column()));
    IncrementalTable increment =
        new IncrementalTable(
            spec,
            table,
            column,
            found.primaryKey(),
            found.columns().stream().map(Column::name).toList());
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
    if (spec.start() != null && !(number ? NUMBER : MOMENT).matcher(spec.start()).matches()) {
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
  Window window(Optional<Watermark> stored, JobRun run, Lookups lookups) {
    Optional<Watermark> known = stored.filter(each -> each.column().equals(column.name()));
    Watermark mark = known.orElse(new Watermark(column.name(), null, run.id(), ""));
    boolean first = false;
    try {
      mark = mark.at(greatestInFiles(mark.value(), lookups));
    } catch (LoadException e) {
      if (e.code() != ErrorCode.SOURCE_NOT_FOUND) {
        throw e;
      }
      first = known.isEmpty();
    }
    ServerDialect engine = lookups.job().source().engine();
    String name = engine.identifier(column.name());
    List<String> lower = new ArrayList<>();
    if (mark.value() != null) {
      lower.add(
          name
              + (spec.boundary() == IncrementalSpec.Boundary.ALL ? " >= " : " > ")
              + literal(mark.value(), engine));
    } else if (spec.start() != null) {
      lower.add(name + " >= " + literal(spec.start(), engine));
    }
    // A row from the future would carry the watermark past those that are yet to come.
    String past =
        isTime() ? name + " <= " + engine.secondsAgo(lookups.job().lag(), isZoned()) : "1 = 1";
    String upper = lookups.inSource("MAX(" + name + ")", table, both(lower, past));
    String condition = upper == null ? null : both(lower, name + " <= " + literal(upper, engine));
    if (first) {
      // Rows without a value are in no later window. Even without rows, the table gets a file.
      String rest = lower.isEmpty() ? name + " IS NULL" : "1 = 0";
      condition =
          condition == null ? rest : lower.isEmpty() ? condition + " OR " + rest : condition;
    }
    return new Window(condition, mark, upper == null ? mark.value() : upper, first);
  }

  private @Nullable String greatestInFiles(@Nullable String known, Lookups lookups) {
    String name = DuckDbSql.identifier(column.name());
    // With the condition, the footers alone rule out the files that the log knows.
    String found =
        lookups.inFiles(
            "max(%s)".formatted(name),
            table,
            known == null ? "true" : name + " > " + literal(known, ServerDialect.POSTGRESQL));
    // A day of grace, as a time without a zone may be east of UTC.
    if (found != null
        && isTime()
        && found.compareTo(LocalDate.now(ZoneOffset.UTC).plusDays(2).toString()) > 0) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "the files in %s reach to %s, which is in the future, so they cannot tell which rows are new; remove that folder to export the table anew"
              .formatted(lookups.job().folder(table), Texts.quote(found)));
    }
    return found == null ? known : found;
  }

  /** Whether rows may have come with the watermark's own value, which no window takes. */
  boolean mayHaveTies() {
    return spec.boundary() == IncrementalSpec.Boundary.NEW && !key.equals(List.of(column.name()));
  }

  /** Whether rows may come without a value, which no window takes either. A start excludes them. */
  boolean mayHaveNulls() {
    return column.nullable() && spec.start() == null;
  }

  /** The condition for the rows with one value, or with none. DuckDB reads PostgreSQL's. */
  String at(@Nullable String value, ServerDialect engine) {
    return engine.identifier(column.name())
        + (value == null ? " IS NULL" : " = " + literal(value, engine));
  }

  private static String both(List<String> lower, String upper) {
    return lower.isEmpty() ? upper : lower.get(0) + " AND " + upper;
  }

  private String literal(String value, ServerDialect engine) {
    Matcher parts = (isTime() ? MOMENT : NUMBER).matcher(value);
    if (!parts.matches()) {
      throw new LoadException(
          ErrorCode.VALUE_REFUSED,
          "%s cannot be a watermark of column %s; if the column's type has changed, export the table whole once"
              .formatted(Texts.quote(value), Texts.quote(column.name())));
    }
    return isTime()
        ? engine.moment(
            parts.group(1) + (parts.group(2) == null ? "" : " " + parts.group(2)), isZoned())
        : value;
  }

  private boolean isZoned() {
    return column.type().kind() == TypeKind.TIMESTAMPTZ;
  }

  private boolean isTime() {
    return isZoned()
        || column.type().kind() == TypeKind.DATE
        || column.type().kind() == TypeKind.TIMESTAMP;
  }
}
