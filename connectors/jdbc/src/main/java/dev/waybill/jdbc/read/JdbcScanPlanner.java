package dev.waybill.jdbc.read;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Changes;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.Split;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.type.Column;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides the SQL, the columns and the splits of a table or query. */
final class JdbcScanPlanner {
  private static final long SMALLEST_SPLIT_TABLE = 16 << 20;
  private static final int SPLITS_PER_READER = 4;

  private final SourceDialect dialect;
  private final SourceDialect.@Nullable Factory forTasks;
  private final JdbcDatabase database;
  private final SourceSessions connections;
  private final SourceDialect.View view;
  private final int readers;
  private final @Nullable String splitBy;

  /**
   * @param forTasks null if no task may read the scans
   * @param readers how many connections share the view
   */
  JdbcScanPlanner(
      SourceDialect dialect,
      SourceDialect.@Nullable Factory forTasks,
      SourceSessions connections,
      SourceDialect.View view,
      int readers,
      @Nullable String splitBy) {
    this.dialect = dialect;
    this.forTasks = forTasks;
    this.database = dialect.database();
    this.connections = connections;
    this.view = view;
    this.readers = readers;
    this.splitBy = splitBy;
  }

  Scan plan(JdbcRelation relation, ReadRequest request, @Nullable LowerBound bound) {
    boolean usersSql =
        relation.table() == null
            || request.select() != null
            || request.where() != null
            || splitBy != null;
    JdbcSession session = connections.take();
    try {
      return plan(
          session,
          relation,
          request,
          bound == null ? null : from(session, relation, request, bound));
    } catch (SQLException e) {
      throw database.failure(
          "cannot read " + relation.description(),
          e,
          usersSql ? ErrorCode.INVALID_SQL : ErrorCode.SOURCE_FAILED);
    } finally {
      connections.release(session);
    }
  }

  /** See {@link SourceTable#changesSince}. */
  @Nullable Changes changesSince(
      JdbcRelation relation,
      @Nullable String mark,
      ReadRequest request,
      Function<JdbcRelation, SourceTable> table) {
    JdbcListedTable listed = relation.table();
    if (listed == null
        || listed.view()
        || relation.primaryKey().isEmpty()
        || request.select() != null) {
      return null;
    }
    JdbcSession session = connections.take();
    try {
      String all = database.quote(relation.columns().stream().map(ListedColumn::name).toList());
      return new RangeChecksums(dialect, session, relation, request.where())
          .changesSince(mark, describe(session, relation.select(all, List.of())), table);
    } catch (SQLException e) {
      // The server may lack the functions. Any other failure comes again when the rows are read.
      return null;
    } finally {
      connections.release(session);
    }
  }

  /** See {@link SourceTable#clock}. */
  Instant clock() {
    JdbcSession session = connections.take();
    try {
      return dialect.clock(session);
    } catch (SQLException e) {
      throw database.failure("cannot read " + database.location(), e, ErrorCode.SOURCE_FAILED);
    } finally {
      connections.release(session);
    }
  }

  /** The condition for the rows from a bound on; null if the engine has to find them. */
  private @Nullable String from(
      JdbcSession session, JdbcRelation relation, ReadRequest request, LowerBound bound) {
    try {
      List<ResultColumn> named =
          describe(session, relation.select(null, List.of())).stream()
              .filter(column -> column.name().equalsIgnoreCase(bound.column()))
              .toList();
      // Values that the user gave another type may be in any order as they are stored.
      String atLeast =
          named.size() == 1 && request.declaredType(bound.column()) == null
              ? dialect.atLeast(named.get(0), bound)
              : null;
      if (atLeast == null) {
        return null;
      }
      String condition = atLeast + " OR " + dialect.isNull(named.get(0));
      describe(session, relation.select(null, List.of(condition)));
      return condition;
    } catch (SQLException e) {
      // Not every query can be a subquery. Any other failure comes again without the bound.
      return null;
    }
  }

  private List<ResultColumn> describe(JdbcSession session, String sql) throws SQLException {
    try (PreparedStatement statement = session.connection().prepareStatement(sql);
        Cancellation.Registration watch = session.watch(statement)) {
      return dialect.describe(statement, false);
    }
  }

  /**
   * @param from a condition on the cursor
   */
  private Scan plan(
      JdbcSession session, JdbcRelation relation, ReadRequest request, @Nullable String from)
      throws SQLException {
    JdbcListedTable table = relation.table();
    List<String> conditions =
        Stream.of(request.where(), from, relation.condition()).flatMap(Stream::ofNullable).toList();
    boolean whole = request.select() == null;
    // By name, since * leaves out invisible columns.
    String list =
        whole && !relation.columns().isEmpty()
            ? database.quote(relation.columns().stream().map(ListedColumn::name).toList())
            : request.select();
    String sql = relation.select(list, conditions);
    if (whole && table != null) {
      // A catalogue may hide the columns that the user may not read, and only * is refused for
      // them.
      try (PreparedStatement everything =
          session.connection().prepareStatement(relation.select(null, List.of()))) {
        dialect.describe(everything, false);
      }
    }
    boolean stored = whole && table != null && !table.view();
    ResultShape shape =
        ResultShape.of(dialect, session, sql, stored, request.evidence(), relation.description());

    List<String> notices = new ArrayList<>();
    List<Column> columns = shape.columns(stored ? relation.columns() : List.of(), notices);
    List<String> key = relation.primaryKey();
    if (!whole && !key.isEmpty() && !selectsAsTheyAre(requireNonNull(request.select()), key)) {
      key = List.of();
    }
    Optional.ofNullable(view.notice()).ifPresent(notices::add);
    Optional.ofNullable(table).map(JdbcListedTable::notice).ifPresent(notices::add);

    long bytes = table == null ? 0 : table.bytes();
    List<String> parts = relation.parts();
    String splitKey = parts == null ? splitBy : null;
    if (splitKey == null
        && from == null
        && stored
        && table != null
        && bytes >= SMALLEST_SPLIT_TABLE
        && readers > 1) {
      splitKey = dialect.splitKey(table.name(), columns, key);
    }
    boolean shared = view.shared() && table != null;
    int parallel = parts != null ? 1 : shared ? readers : database.context().jobs();
    UnaryOperator<String> guard =
        dialect.guard(
            session,
            sql,
            shape.described(),
            sql.equals(relation.text()) && splitKey == null,
            stored);
    // A select list may aggregate, so it is its result that is divided.
    Divided divided =
        whole
            ? new Divided(sql, relation, list, conditions, splitKey, guard)
            : new Divided(
                sql,
                JdbcRelation.ofQuery(sql, relation.description()),
                null,
                List.of(),
                splitKey,
                guard);
    List<String> queries =
        parallel > 1
            ? divided.queries(session, shared ? parallel * SPLITS_PER_READER : parallel)
            : List.of(guard.apply(sql));
    if (queries.size() > 1 && !shared) {
      notices.add(
          "--split-by reads through several connections, each with its own view, so rows that change meanwhile may be missed or read twice; leave it out for one consistent view");
    }
    if (parts != null) {
      queries =
          parts.stream()
              .map(
                  part ->
                      relation.select(
                          list, Stream.concat(conditions.stream(), Stream.of(part)).toList()))
              .map(guard)
              .toList();
    }
    List<Split> splits = new ArrayList<>();
    for (String query : queries) {
      splits.add(new Split(splits.size(), query, bytes / queries.size()));
    }
    return new JdbcScan(
        dialect,
        connections,
        relation.description(),
        shape,
        columns,
        key,
        table == null ? null : blankToNull(table.comment()),
        splits,
        parallel,
        divided.decisions(queries),
        notices,
        new NulledValues(splits.size(), ""),
        (scan, slots) -> divide(scan, divided, shared, slots));
  }

  /** Tasks read only what one machine would also read through several connections. */
  private TaskSplits divide(JdbcScan scan, Divided divided, boolean shared, int slots) {
    if (forTasks == null || (!shared && splitBy == null)) {
      return TaskSplits.impossible(
          "the database cannot share its view of the rows with tasks; if nothing changes them meanwhile, name a number to divide them by with --split-by");
    }
    int count = TaskSplits.ranges(scan.weight(), TaskSplits.splitBytes(scan.weight(), slots));
    JdbcSession session = connections.take();
    try {
      List<String> queries = divided.queries(session, Math.max(count, slots));
      return new TaskSplits(
          List.copyOf(JdbcSplit.of(forTasks, scan, queries)), null, divided.decisions(queries));
    } catch (SQLException e) {
      throw database.failure("cannot read " + scan.description(), e, ErrorCode.SOURCE_FAILED);
    } finally {
      connections.release(session);
    }
  }

  /** The query of all rows, and how to cut it into ranges of a key if there is one. */
  private record Divided(
      String sql,
      JdbcRelation rows,
      @Nullable String list,
      List<String> conditions,
      @Nullable String key,
      UnaryOperator<String> guard) {
    List<String> queries(JdbcSession session, int wanted) throws SQLException {
      List<String> ranges = key == null ? List.of() : NumericRanges.of(session, rows, key, wanted);
      return ranges.size() < 2
          ? List.of(guard.apply(sql))
          : ranges.stream()
              .map(
                  range ->
                      rows.select(
                          list, Stream.concat(conditions.stream(), Stream.of(range)).toList()))
              .map(guard)
              .toList();
    }

    List<String> decisions(List<String> queries) {
      return key == null || queries.size() == 1
          ? List.of()
          : List.of(
              "read in %s of %s".formatted(Texts.count(queries.size(), "range"), Texts.quote(key)));
    }
  }

  /** Whether a select list has each of these columns as a plain item. */
  private boolean selectsAsTheyAre(String list, List<String> columns) {
    List<String> items = Arrays.stream(list.split(",", -1)).map(String::strip).toList();
    return columns.stream()
        .allMatch(
            column ->
                items.contains("*")
                    || items.contains(column)
                    || items.contains(database.quote(column)));
  }

  static @Nullable String blankToNull(@Nullable String comment) {
    return comment == null || comment.isEmpty() ? null : comment;
  }
}
