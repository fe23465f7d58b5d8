package dev.waybill.engine.plan;

import static dev.waybill.api.AddedColumns.DELETED_AT;
import static dev.waybill.api.AddedColumns.VALID_FROM;
import static dev.waybill.api.AddedColumns.VALID_TO;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDbSql;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The layer of SQL that gives a merge's rows the {@link AddedColumns}.
 *
 * @param time SQL for the moment of the load
 */
public record Stamps(List<Column> columns, String time) {
  private static final List<String> ALL = List.of(DELETED_AT, VALID_FROM, VALID_TO);

  /** The moment that all tables of a load share. */
  private record LoadTime(Instant instant) {}

  public static boolean isStamp(String column) {
    return ALL.stream().anyMatch(column::equalsIgnoreCase);
  }

  /** Those that a table has, and that its source lacks. */
  private static List<String> ownOf(@Nullable ExistingTable table, Set<String> foldedSourceNames) {
    return ALL.stream()
        .filter(name -> !foldedSourceNames.contains(name) && table != null)
        .filter(
            name ->
                requireNonNull(table).columns().stream()
                    .anyMatch(column -> column.name().equalsIgnoreCase(name)))
        .toList();
  }

  /**
   * The columns that are NULL in just those of a table's rows that stand for a row of the source.
   */
  public static List<String> endsOf(@Nullable ExistingTable table, List<Column> source) {
    return ownOf(table, folded(source)).stream().filter(name -> !name.equals(VALID_FROM)).toList();
  }

  private static Set<String> folded(List<Column> columns) {
    return columns.stream().map(column -> UniqueNames.fold(column.name())).collect(toSet());
  }

  /** Refuses to replace a table that keeps deleted rows or versions. */
  static void requireNoneLost(
      TableName name, @Nullable ExistingTable table, Set<String> foldedSourceNames) {
    if (!ownOf(table, foldedSourceNames).isEmpty()) {
      throw usage(
          "table %s keeps deleted rows or versions, and its source has no primary key any more; name one with --key, or leave the table out with --exclude",
          name);
    }
  }

  /** Null if the rows need none. Refuses a load that would destroy what such columns keep. */
  static @Nullable Stamps plan(
      LoadRequest request,
      @Nullable ExistingTable table,
      List<Column> source,
      LoadContext context) {
    boolean appends = request.mode() == Mode.APPEND && !request.has(LoadRequest.Flag.COMPARE);
    if (!request.mode().isKeyed() && !appends) {
      return null;
    }
    Set<String> given = folded(source);
    List<String> own = ownOf(table, given);
    boolean syncs = request.has(LoadRequest.Flag.SYNC);
    if (table != null
        && request.mode() != Mode.SCD2
        && own.containsAll(List.of(VALID_FROM, VALID_TO))) {
      throw usage(
          "table %s keeps the versions of its rows, which this load would spoil; give --mode scd2",
          table.name());
    }
    if (appends) {
      return null;
    }
    if (table != null
        && syncs
        && request.mode() == Mode.MERGE
        && request.repeat().deletes() == null
        && own.contains(DELETED_AT)) {
      throw usage(
          "table %s keeps its deleted rows; give --deletes soft to go on with that, or --deletes hard to remove them",
          table.name());
    }
    List<String> names =
        request.mode() == Mode.SCD2
            ? List.of(VALID_FROM, VALID_TO)
            : request.deletes() == Deletes.SOFT
                    || (own.contains(DELETED_AT) && (syncs || request.repeat().deletes() != null))
                ? List.of(DELETED_AT)
                : List.of();
    for (String name : names) {
      if (given.contains(name)) {
        throw usage(
            "the source has a column %s, which this load fills itself; rename it or leave it out with --select",
            Texts.quote(name));
      }
    }
    if (table != null
        && request.mode() == Mode.SCD2
        && !table.primaryKey().isEmpty()
        && table.primaryKey().stream().noneMatch(VALID_FROM::equalsIgnoreCase)) {
      throw usage(
          "the primary key of table %s allows one version of each row; drop it, or load into another table",
          table.name());
    }
    Instant now =
        context.shared(LoadTime.class, LoadTime.class, () -> new LoadTime(Instant.now())).instant();
    return names.isEmpty()
        ? null
        : new Stamps(
            names.stream().map(name -> Column.of(name, DataType.TIMESTAMPTZ)).toList(),
            "TIMESTAMPTZ " + DuckDbSql.literal(now.truncatedTo(ChronoUnit.MICROS).toString()));
  }

  private static LoadException usage(String message, Object subject) {
    return new LoadException(ErrorCode.INVALID_OPTION, message.formatted(subject));
  }

  /** A shape with these columns after its own. */
  BatchShape addedTo(BatchShape shape) {
    return shape.withColumns(Stream.concat(shape.columns().stream(), columns.stream()).toList());
  }

  public String over(String query) {
    return columns.stream()
        .map(
            column ->
                (column.name().equals(VALID_FROM) ? time : "CAST(NULL AS TIMESTAMPTZ)")
                    + " AS "
                    + column.name())
        .collect(joining(", ", "SELECT *, ", " FROM " + DuckDbSql.enclose(query)));
  }
}
