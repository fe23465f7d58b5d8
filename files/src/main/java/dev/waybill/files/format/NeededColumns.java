package dev.waybill.files.format;

import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.NamedColumns;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a request may need.
 *
 * @param wanted folded names; null for all
 */
public record NeededColumns(@Nullable Set<String> wanted) {
  public static NeededColumns of(ReadRequest request, DuckDb duckDb) {
    if (request.select() == null) {
      return new NeededColumns(null);
    }
    String where = request.where() == null ? "" : " WHERE " + DuckDbSql.enclose(request.where());
    Set<String> mentioned =
        NamedColumns.in(
            "SELECT " + request.select() + "\nFROM unnamed_subquery" + where,
            List.of("unnamed_subquery"),
            duckDb);
    if (mentioned == null) {
      return new NeededColumns(null);
    }
    Set<String> wanted = new HashSet<>(mentioned);
    request.declaredTypes().keySet().forEach(name -> wanted.add(UniqueNames.fold(name)));
    // A folder's column is year_1 only while the files' own is there to take the name year.
    mentioned.forEach(name -> wanted.add(name.replaceFirst("_\\d+$", "")));
    return new NeededColumns(wanted);
  }

  /** The positions of the columns to fetch: at least one, which stands for the rows. */
  public List<Integer> choose(List<String> names) {
    Set<String> only = UniqueNames.of(names).equals(names) ? wanted : null;
    List<Integer> chosen =
        IntStream.range(0, names.size())
            .filter(i -> only == null || only.contains(UniqueNames.fold(names.get(i))))
            .boxed()
            .toList();
    return chosen.isEmpty() ? List.of(0) : chosen;
  }
}
