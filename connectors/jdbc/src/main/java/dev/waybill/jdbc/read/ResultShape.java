package dev.waybill.jdbc.read;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.net.Watch;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How each column of a result is read.
 *
 * @param choices the position of each decoding among the dialect's for its column; none if no task
 *     reads it
 * @param provisional the columns, by index, whose type was chosen from the first rows alone
 * @param fetchSize how many rows the driver may hold, were they all as wide as their types allow
 */
record ResultShape(
    List<ResultColumn> described,
    List<Decoding> decodings,
    List<Integer> choices,
    Set<Integer> provisional,
    int fetchSize) {
  private static final int SAMPLE_ROWS = 1000;
  private static final int LARGEST_FETCH = 5000;
  private static final int FETCH_BYTES = 8 << 20;
  private static final int FIXED_BYTES = 32;

  static ResultShape of(
      SourceDialect dialect,
      JdbcSession session,
      String sql,
      boolean stored,
      ReadRequest.Evidence evidence,
      String description)
      throws SQLException {
    List<ResultColumn> described;
    try (PreparedStatement statement = session.connection().prepareStatement(sql);
        Cancellation.Registration watch = session.watch(statement);
        Watch.Wait wait = session.waiting()) {
      described = dialect.describe(statement, stored);
    }
    if (described.isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_SQL, description + " returns no columns; give a SELECT statement");
    }
    List<List<Decoding>> offered = new ArrayList<>();
    List<List<Decoding>> ways = new ArrayList<>();
    for (ResultColumn column : described) {
      List<Decoding> decodings = dialect.decodings(column);
      if (decodings.isEmpty()) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "%s, column %s: the type %s cannot be read; cast it to text or leave it out in --select"
                .formatted(
                    description, Texts.quote(column.name()), Texts.printable(column.typeName())));
      }
      offered.add(decodings);
      ways.add(new ArrayList<>(decodings));
    }
    int fetchSize = fetchSize(described);
    Set<Integer> open =
        IntStream.range(0, ways.size())
            .filter(i -> ways.get(i).size() > 1)
            .boxed()
            .collect(Collectors.toCollection(LinkedHashSet::new));
    if (!open.isEmpty()) {
      int limit = evidence == ReadRequest.Evidence.SAMPLE ? SAMPLE_ROWS : 0;
      try (PreparedStatement statement = session.connection().prepareStatement(sql);
          Cancellation.Registration watch = session.watch(statement);
          Watch.Wait wait = session.waiting();
          DecodingTrial trial = new DecodingTrial(dialect.database().context().allocator())) {
        statement.setMaxRows(limit);
        statement.setFetchSize(limit == 0 ? fetchSize : Math.min(fetchSize, limit));
        ResultSet result = statement.executeQuery();
        while (result.next()) {
          dialect.database().context().cancellation().throwIfCancelled();
          for (int index : open) {
            trial.narrow(ways.get(index), result, index + 1);
          }
        }
      }
    }
    return new ResultShape(
        described,
        ways.stream().map(left -> left.get(0)).toList(),
        IntStream.range(0, ways.size())
            .mapToObj(i -> offered.get(i).indexOf(ways.get(i).get(0)))
            .toList(),
        evidence == ReadRequest.Evidence.SAMPLE ? open : Set.of(),
        fetchSize);
  }

  private static int fetchSize(List<ResultColumn> columns) {
    long rowBytes = 0;
    for (ResultColumn column : columns) {
      rowBytes +=
          switch (column.jdbcType()) {
            case Types.CHAR,
                Types.VARCHAR,
                Types.NCHAR,
                Types.NVARCHAR,
                Types.BINARY,
                Types.VARBINARY,
                Types.LONGVARCHAR,
                Types.LONGNVARCHAR,
                Types.LONGVARBINARY,
                Types.OTHER ->
                column.precision() > 0 ? FIXED_BYTES + 2L * column.precision() : FETCH_BYTES;
            // A row holds the locator of a large object, and at most its start.
            case Types.CLOB, Types.NCLOB, Types.BLOB -> 64 << 10;
            default -> FIXED_BYTES;
          };
    }
    return (int) Math.max(1, Math.min(LARGEST_FETCH, FETCH_BYTES / rowBytes));
  }

  /** The columns under unique names, with what the catalogue says of them. */
  List<Column> columns(List<ListedColumn> listed, List<String> notices) {
    List<String> names = UniqueNames.of(described.stream().map(ResultColumn::name).toList());
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Decoding decoding = decodings.get(i);
      String name = names.get(i);
      if (!name.equals(described.get(i).name())) {
        notices.add(
            "column %s of the source, %s, is named %s"
                .formatted(i + 1, Texts.quote(described.get(i).name()), Texts.quote(name)));
      }
      if (decoding.notice() != null) {
        notices.add("column " + Texts.quote(name) + " " + decoding.notice());
      }
      columns.add(
          listed.isEmpty()
              ? Column.of(name, decoding.type())
              : new Column(
                  name,
                  decoding.type(),
                  listed.get(i).nullable() || decoding.makesNulls(),
                  JdbcScanPlanner.blankToNull(listed.get(i).comment())));
    }
    return columns;
  }
}
