package dev.waybill.files.source;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.source.listing.ListedFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.analysis.Condition;
import dev.waybill.sql.analysis.WideComparisons;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * The files that may hold rows for {@code --where}, and those whose paths rule it out. The engine
 * still applies the whole condition, so in doubt a file is kept.
 *
 * @param columns the folded names of the columns that ruled files out
 */
record PathPruning(List<ListedFile> kept, List<ListedFile> pruned, Set<String> columns) {
  /**
   * @param ownColumns the folded names that are known to mean columns inside the files
   */
  static PathPruning of(
      List<ListedFile> files,
      PathColumns paths,
      Set<String> ownColumns,
      ReadRequest request,
      LoadContext context) {
    BitSet ruledOut = new BitSet();
    Set<String> used = new HashSet<>();
    List<String> names = UniqueNames.of(paths.names());
    for (Condition condition :
        request.where() == null || names.isEmpty()
            ? List.<Condition>of()
            : Condition.conjuncts(request.where(), DuckDb.of(context))) {
      Set<String> words = new HashSet<>(condition.names());
      words.removeAll(ownColumns);
      List<Integer> mentioned =
          IntStream.range(0, names.size())
              .filter(column -> words.contains(UniqueNames.fold(names.get(column))))
              .boxed()
              .toList();
      if (mentioned.isEmpty() || !condition.dependsOnlyOnItsColumns(ownColumns)) {
        continue;
      }
      List<PathColumns.Typed> values =
          mentioned.stream().map(column -> paths.typed(column, names.get(column))).toList();
      for (int file : failing(condition, values, request, DuckDb.of(context))) {
        if (mentioned.stream().allMatch(column -> paths.has(column, file))) {
          ruledOut.set(file);
          mentioned.forEach(column -> used.add(UniqueNames.fold(names.get(column))));
        }
      }
    }
    return new PathPruning(
        IntStream.range(0, files.size())
            .filter(file -> !ruledOut.get(file))
            .mapToObj(files::get)
            .toList(),
        ruledOut.stream().mapToObj(files::get).toList(),
        used);
  }

  /** The files for which a condition is not true; none if it needs more than these columns. */
  private static List<Integer> failing(
      Condition condition, List<PathColumns.Typed> columns, ReadRequest request, DuckDb duckDb) {
    int files = columns.get(0).texts().size();
    StringJoiner values = new StringJoiner(", ");
    for (PathColumns.Typed typed : columns) {
      DataType declared = request.declaredType(typed.column().name());
      if (declared != null && !declared.equals(typed.column().type())) {
        return List.of();
      }
      values.add(typed.lookUp("range", files) + " AS " + identifier(typed.column().name()));
    }
    String test = condition.sql(duckDb);
    if (test == null) {
      return List.of();
    }
    try {
      String sql =
          "SELECT %1$s FROM (SELECT range AS %1$s, %2$s FROM range(%3$s)) WHERE %4$s IS NOT TRUE"
              .formatted(SqlScan.ORIGIN, values, files, DuckDbSql.enclose(test));
      WideComparisons.avoidIn(sql, duckDb);
      return duckDb.query(sql, row -> row.getInt(1));
    } catch (LoadException e) {
      duckDb.context().cancellation().throwIfCancelled();
      return List.of();
    }
  }
}
