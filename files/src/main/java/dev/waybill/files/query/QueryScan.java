package dev.waybill.files.query;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.union.FileGroup;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.analysis.FileQuery;
import dev.waybill.sql.analysis.InputColumn;
import dev.waybill.sql.analysis.SingleRead;
import dev.waybill.sql.analysis.WideComparisons;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The plan for a user's query. */
final class QueryScan implements SqlScan {
  private static final AtomicLong TABLES = new AtomicLong();
  private static final Pattern STREAM_SCAN = Pattern.compile("\"name\":\\s*\"ARROW_SCAN");

  /** Rows up to this width need no smaller batches than a query of unknown width gets. */
  private static final int ORDINARY_ROW_BYTES = 1024;

  private final FileQuery text;
  private final List<FileRead> reads;
  private final @Nullable String catalog;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  /**
   * @param planning a connection that {@link #use uses} the catalog
   */
  QueryScan(FileQuery text, List<FileRead> reads, @Nullable String catalog, DuckDb planning) {
    this.text = text;
    this.reads = reads;
    this.catalog = catalog;
    List<Column> described;
    try (Closer closer = new Closer()) {
      String sql =
          text.pivots()
              ? text.with(open(planning, ReadAccount.NONE, closer, true, List.of()))
              : text.with(reads.stream().map(FileRead::emptyQuery).toList());
      described = planning.describe(sql);
      WideComparisons.avoidIn(sql, planning);
    }
    reads.forEach(read -> notices.addAll(read.scan().notices()));
    List<String> names =
        FileGroup.uniqueNames("the query", described.stream().map(this::ownName).toList(), notices);
    for (int i = 0; i < names.size(); i++) {
      columns.add(described.get(i).withName(names.get(i)));
    }
  }

  /** DuckDB names a subquery after its SQL, which is no name if it is not the user's. */
  private String ownName(Column column) {
    return !reads.isEmpty() && column.name().contains(" WHERE false)") ? "" : column.name();
  }

  /** Lets the query name the catalog's tables. */
  static void use(@Nullable String catalog, DuckDb connection) {
    if (catalog != null) {
      connection.execute("USE " + identifier(catalog));
    }
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    return open(connection, account, closer, List.of());
  }

  /** The rows that the query gives if some columns of its files are NULL. */
  String openWithout(List<InputColumn> nulled, DuckDb connection, Closer closer) {
    return open(connection, ReadAccount.NONE, closer, nulled);
  }

  FileQuery text() {
    return text;
  }

  private String open(
      DuckDb connection, ReadAccount account, Closer closer, List<InputColumn> nulled) {
    use(catalog, connection);
    String query =
        text.with(open(connection, account, closer, text.pivots() || text.recurses(), nulled));
    if (text.pivots()) {
      // DuckDB runs it as several statements, and then does not count the rows that it wrote.
      query = stage(query, connection);
    }
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM ");
    StringJoiner aliases = new StringJoiner(", ", " AS result(", ")");
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      aliases.add("c" + i);
      // Nothing but a column of NULLs, which has no type of its own, is changed by this.
      select.add(
          "CAST(result.c%s AS %s) AS %s"
              .formatted(i, DuckDbSql.type(column.type()), identifier(column.name())));
    }
    return select + DuckDbSql.enclose(query) + aliases;
  }

  /** A query for each reference. Streams are staged unless DuckDB will scan each just once. */
  private List<String> open(
      DuckDb connection,
      ReadAccount account,
      Closer closer,
      boolean rescans,
      List<InputColumn> nulled) {
    List<String> queries =
        new ArrayList<>(
            reads.stream().map(read -> read.open(connection, account, closer)).toList());
    for (InputColumn input : nulled) {
      String name = identifier(input.column().name());
      queries.set(
          input.relation(),
          "SELECT * REPLACE (%s AS %s) FROM %s"
              .formatted(
                  input.nulledIn(name), name, DuckDbSql.enclose(queries.get(input.relation()))));
    }
    long[] streams = queries.stream().mapToLong(query -> streamScans(query, connection)).toArray();
    long once = Arrays.stream(streams).sum();
    if (once == 0 || (!rescans && streamScans(text.with(queries), connection) == once)) {
      return queries;
    }
    return IntStream.range(0, streams.length)
        .mapToObj(i -> streams[i] == 0 ? queries.get(i) : stage(queries.get(i), connection))
        .toList();
  }

  /** Keeps a query's rows for the life of the connection, and returns a query for them. */
  static String stage(String query, DuckDb connection) {
    String table = "temp.main.waybill_staged_" + TABLES.incrementAndGet();
    connection.execute(
        "CREATE TEMP TABLE %s AS FROM %s".formatted(table, DuckDbSql.enclose(query)));
    return "FROM " + table;
  }

  private static long streamScans(String query, DuckDb connection) {
    return connection
        .query("EXPLAIN (FORMAT json) FROM " + DuckDbSql.enclose(query), row -> row.getString(2))
        .stream()
        .mapToLong(plan -> STREAM_SCAN.matcher(plan).results().count())
        .sum();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<String> decisions() {
    List<String> decisions = new ArrayList<>();
    for (FileRead read : reads) {
      String file = Texts.printable(read.scan().fileNames().get(0));
      read.scan()
          .decisions()
          .forEach(
              decision ->
                  decisions.add(decision.contains(file) ? decision : file + ": " + decision));
    }
    return decisions.stream().distinct().toList();
  }

  @Override
  public List<String> notices() {
    return notices;
  }

  @Override
  public List<AssumedHeader> assumedHeaders() {
    return reads.stream().flatMap(read -> read.scan().assumedHeaders().stream()).toList();
  }

  @Override
  public List<String> fileNames() {
    return reads.stream().flatMap(read -> read.scan().fileNames().stream()).toList();
  }

  @Override
  public OptionalLong rowBytes() {
    SingleRead single = text.singleRead();
    if (single != null && single.keepsColumns()) {
      return reads.get(0).scan().rowBytes();
    }
    long read = reads.stream().mapToLong(each -> each.scan().rowBytes().orElse(0)).sum();
    return read > ORDINARY_ROW_BYTES ? OptionalLong.of(read) : OptionalLong.empty();
  }

  @Override
  public long weight() {
    return reads.stream().mapToLong(read -> read.scan().weight()).sum();
  }

  @Override
  public void diagnose(LoadException failure) {
    reads.forEach(read -> read.scan().diagnose(failure));
  }
}
