package dev.waybill.engine.format.parquet;

import dev.waybill.api.LoadException;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.duckdb.DuckDb;
import dev.waybill.engine.duckdb.DuckDbSql;
import dev.waybill.engine.duckdb.SqlTokens;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Finds the row groups whose least and greatest values rule out {@code --where}. The engine still
 * applies the whole condition, so in doubt a row group is kept.
 */
final class RowGroupPruning {
  /** A bound that is no valid text is shown with escapes, and says nothing. */
  private static final String RULED_OUT =
      """
      SELECT row_group_id FROM (
          SELECT row_group_id, TRY_CAST(stats_min_value AS %1$s) AS low,
            TRY_CAST(stats_max_value AS %1$s) AS high
          FROM parquet_metadata(%2$s)
          WHERE column_id = %3$s AND NOT contains(stats_min_value || stats_max_value, '\\x'))
      WHERE low <= high AND CASE WHEN %4$s THEN 0 ELSE 1 END = 1
      """;

  /**
   * @param possible SQL over {@code low} and {@code high} that is false if no value can pass
   */
  private record Test(Column column, String possible) {}

  private final List<Test> tests = new ArrayList<>();
  private final DuckDb duckDb;

  /**
   * @param columns the table's
   */
  RowGroupPruning(ReadRequest request, List<Column> columns, DuckDb duckDb) {
    this.duckDb = duckDb;
    if (request.where() == null) {
      return;
    }
    for (SqlTokens condition : SqlTokens.conjuncts(request.where())) {
      for (Column column : columns) {
        DataType declared = request.declaredType(column.name());
        if (names(condition.get(0), column)
            && isOrdered(column.type())
            && (declared == null || declared.equals(column.type()))) {
          String possible = possible(condition, column.type());
          if (possible != null) {
            tests.add(new Test(column, possible));
          }
        }
      }
    }
  }

  private static boolean names(SqlTokens.Token token, Column column) {
    return token.text().matches("(?is)\".*|(?!(true|false|null|not)$)[\\p{L}_].*")
        && UniqueNames.fold(token.unquoted()).equals(UniqueNames.fold(column.name()));
  }

  /** Not floating-point numbers: their statistics leave out NaN, which exceeds them all. */
  private static boolean isOrdered(DataType type) {
    return switch (type.kind()) {
      case DECIMAL, DATE, VARCHAR -> true;
      case TIMESTAMP, TIMESTAMPTZ -> !type.inNanoseconds();
      default -> type.kind().isInteger();
    };
  }

  /** Null unless the condition compares its first token with constants. */
  private static @Nullable String possible(SqlTokens condition, DataType type) {
    SqlTokens.Token operator = condition.get(1);
    int end = condition.size();
    if (operator.is("<", ">", "=")) {
      boolean orEqual = condition.get(2).is("=");
      String value = constant(condition, orEqual ? 3 : 2, end, type);
      if (value == null) {
        return null;
      }
      return operator.is("=")
          ? between(value, value)
          : (operator.is("<") ? "low <" : "high >") + (orEqual ? "= " : " ") + value;
    }
    boolean list = operator.is("in") && condition.closing(2) == end - 1 && condition.get(2).is("(");
    if (!list && !operator.is("between")) {
      return null;
    }
    List<String> values = new ArrayList<>();
    int last = list ? end - 1 : end;
    for (int start = list ? 3 : 2, i = start; i <= last; i++) {
      if (i == last || condition.get(i).is(list ? "," : "and")) {
        String value = constant(condition, start, i, type);
        if (value == null) {
          return null;
        }
        values.add(value);
        start = i + 1;
      }
    }
    // DuckDB casts all the values to one type, which must not be another than each has alone.
    if (values.stream().map(RowGroupPruning::spelling).distinct().count() > 1) {
      return null;
    }
    if (!list) {
      return values.size() == 2 ? between(values.get(0), values.get(1)) : null;
    }
    StringJoiner any = new StringJoiner(" OR ");
    values.forEach(value -> any.add(between(value, value)));
    return any.toString();
  }

  private static String spelling(String constant) {
    return UniqueNames.fold(constant.replaceAll("(?s)'.*'", "'").replaceAll("[-+.\\d\\s]", ""));
  }

  private static String between(String least, String most) {
    return "(high >= %s AND low <= %s)".formatted(least, most);
  }

  /** A literal with which a column of this type compares in its own order. */
  private static @Nullable String constant(SqlTokens tokens, int from, int to, DataType type) {
    String text = tokens.text(from, to);
    boolean endsInString = tokens.get(to - 1).text().startsWith("'");
    boolean instant = type.kind() == TypeKind.TIMESTAMPTZ;
    boolean time = instant || type.kind() == TypeKind.DATE || type.kind() == TypeKind.TIMESTAMP;
    boolean typedTime =
        time
            && to - from == 2
            && (tokens.get(from).is("date", "timestamp")
                || (instant && tokens.get(from).is("timestamptz")));
    boolean fits =
        endsInString
            ? to - from == 1 || typedTime
            : type.kind().isNumber() && text.matches("[-+]?\\d+(\\.\\d+)?");
    return fits ? text : null;
  }

  /**
   * @param own the file's columns, which have no say where they are converted to another type
   */
  BitSet ruledOut(DividedFile file, ParquetScan own) {
    BitSet groups = new BitSet();
    List<Test> applying = tests.stream().filter(test -> own.storedAs(test.column()) >= 0).toList();
    if (applying.isEmpty()) {
      return groups;
    }
    try (LocalPiece statistics = file.statistics()) {
      for (Test test : applying) {
        String sql =
            RULED_OUT.formatted(
                DuckDbSql.type(test.column().type()),
                DuckDbSql.fileLiteral(statistics.local()),
                file.footer().firstLeaf(own.storedAs(test.column())),
                test.possible());
        try {
          duckDb.query(sql, row -> row.getInt(1)).forEach(groups::set);
        } catch (LoadException e) {
          // The engine reports what is wrong with the condition.
          duckDb.context().cancellation().throwIfCancelled();
        }
      }
    }
    return groups;
  }
}
