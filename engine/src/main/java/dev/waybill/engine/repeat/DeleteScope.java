package dev.waybill.engine.repeat;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.Condition;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code --where} that the source applies to its rows, and another system to the stored ones, to
 * find those that may be deleted. The two can read it differently, as where only one tells {@code
 * EU} from {@code eu}, so the load checks that they agree.
 *
 * @param stable the part of it that does not depend on the time
 * @param inOwnDialect whether the target tests the stored rows, and not DuckDB
 * @param mayTakeMore whether DuckDB may find it true of a row that the source leaves out
 */
public record DeleteScope(String where, String stable, boolean inOwnDialect, boolean mayTakeMore) {
  /** Null if there is nothing on which two systems could disagree. */
  public static @Nullable DeleteScope of(
      LoadRequest request, Scan scan, List<Column> columns, DuckDb duckDb) {
    String where = request.where();
    if (where == null
        || request.deletes() == Deletes.KEEP
        || !request.mode().isKeyed()
        || !scan.isFiltered()) {
      return null;
    }
    List<Condition> parts = Condition.conjuncts(where, duckDb);
    Set<String> names = folded(columns.stream());
    List<Condition> stable =
        parts.stream().filter(part -> part.dependsOnlyOnItsColumns(names)).toList();
    if (Connectors.speakAlike(request)) {
      boolean isStable = !parts.isEmpty() && stable.size() == parts.size();
      return isStable ? new DeleteScope(where, where, true, false) : null;
    }
    Set<String> texts =
        folded(
            columns.stream()
                .filter(
                    column -> !column.type().kind().isNumber() && !column.type().kind().hasDate()));
    return new DeleteScope(
        where,
        Stream.concat(
                Stream.of("true"),
                stable.stream().flatMap(part -> Stream.ofNullable(part.sql(duckDb))))
            .map(DuckDbSql::enclose)
            .collect(joining(" AND ")),
        false,
        !stable.stream().allMatch(part -> part.isPortable(texts)));
  }

  private static Set<String> folded(Stream<Column> columns) {
    return columns.map(column -> UniqueNames.fold(column.name())).collect(toSet());
  }

  /** The refusal, for a row such as {@code id = 7} if one is known. */
  public LoadException disagreement(TableName table, @Nullable String row) {
    return new LoadException(
        ErrorCode.INVALID_OPTION,
        "the source and %s disagree on whether %s meets --where %s, so deletes in table %s would be wrong; write it so that both read it alike, as in lower(region) = 'eu', or put it into --query to delete all that the source lacks"
            .formatted(
                inOwnDialect ? "the target" : "DuckDB",
                row == null ? "a row" : "the row at " + Texts.printable(row),
                Texts.quote(where),
                table));
  }
}
