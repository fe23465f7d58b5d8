package dev.waybill.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.Split;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.postgresql.catalog.NativeTypes;
import dev.waybill.postgresql.catalog.TableLocks;
import dev.waybill.postgresql.catalog.TypeCatalog;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.copy.CopyFormat;
import dev.waybill.postgresql.copy.CopyOutStatement;
import dev.waybill.postgresql.decode.CopyRows;
import dev.waybill.postgresql.decode.CsvField;
import dev.waybill.postgresql.decode.ServerEncoding;
import dev.waybill.postgresql.decode.ValueSurvey;
import dev.waybill.postgresql.decode.WireColumn;
import dev.waybill.postgresql.type.PgType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;

/** Decides the columns, types and splits of each of a source's scans. */
public final class CopyScanPlanner {
  private static final int SAMPLE_ROWS = 1000;

  /** A query's result of up to this size is kept from its survey, so that it runs only once. */
  private static final long MOST_BYTES_KEPT = 8 << 20;

  private static final RowSet.Attribute COMPUTED = new RowSet.Attribute(false, null);

  /**
   * What a survey found besides its columns' values.
   *
   * @param complete whether it saw every row
   * @param kept the rows, if they are all there and fit to be read again
   */
  private record Surveyed(boolean complete, @Nullable CopyRows kept) {}

  private final QueryRunner reads;
  private final @Nullable String splitBy;
  private final ServerEncoding encoding;
  private final LoadContext context;
  private final TypeCatalog types = new TypeCatalog();
  private final ResultColumns results = new ResultColumns();
  private final NativeTypes nativeTypes = new NativeTypes();
  private final Map<Integer, List<String>> labels = new HashMap<>();

  /** For rows that came as UTF-8, and so convert back to it. */
  public CopyScanPlanner(QueryRunner reads, @Nullable String splitBy, LoadContext context) {
    this(reads, splitBy, ServerEncoding.CONVERTED, context);
  }

  public CopyScanPlanner(
      QueryRunner reads, @Nullable String splitBy, ServerEncoding encoding, LoadContext context) {
    this.encoding = encoding;
    this.reads = reads;
    this.splitBy = splitBy;
    this.context = context;
  }

  /** Notes a locked table that will be planned too. */
  void expect(RowSet rows) {
    results.expect(rows.query(null));
  }

  public BatchScan plan(RowSet rows, ReadRequest request) {
    return reads.call(rows.description(), session -> plan(session, rows, request));
  }

  /** Whether a row's values, and whether it is read, depend on no other row and on no function. */
  boolean showsStoredValues(RowSet rows, ReadRequest request) {
    RowSet.Table table = requireNonNull(rows.table());
    return !SplitConditions.hasSubquery(request)
        && (request.select() == null
            || reads.call(
                rows.description(),
                session ->
                    !SplitConditions.combinesRows(session, rows, request)
                        && describe(
                                session,
                                rows,
                                request,
                                rows.query(request.select(), request.where()))
                            .stream()
                            .allMatch(field -> number(field, table) > 0)));
  }

  private BatchScan plan(PgSession session, RowSet rows, ReadRequest request) throws SQLException {
    String query = rows.query(request.select(), request.where());
    List<String> notices = new ArrayList<>(rows.notices());
    Described described = describe(session, rows, request, notices);
    List<SourceColumn> columns = described.columns();
    Surveyed surveyed = survey(session, rows, query, columns, request.evidence());
    if (!surveyed.complete() && columns.stream().anyMatch(SourceColumn::isUndecided)) {
      surveyed = survey(session, rows, query, columns, Evidence.EVERYTHING);
    }
    List<WireColumn> decided = columns.stream().map(column -> column.decide(notices)).toList();
    UnaryOperator<String> copied = projection(columns, everyIndex(columns));
    List<String> key = described.key();
    boolean kept = surveyed.kept() != null;
    IntFunction<TaskSplits> divider =
        readers ->
            kept
                ? TaskSplits.impossible("its few rows were read to find their types")
                : divide(rows, request, decided, key, copied, readers);
    return new CopyScan(
        rows,
        decided,
        key,
        notices,
        surveyed.kept() == null
            ? splits(session, rows, request, notices)
            : SplitConditions.whole(rows),
        opener(rows, request, copied, surveyed.kept()),
        kept ? EncodedCopyScan.Offer.NONE : offer(columns, request),
        divider,
        request.evidence(),
        context);
  }

  /** Plans a scan of just the rows that a log has shown to have changed. */
  BatchScan plan(RowSet rows, ReadRequest request, LoggedRows logged) {
    List<String> notices = new ArrayList<>(rows.notices());
    Described described =
        reads.call(rows.description(), session -> describe(session, rows, request, notices));
    List<SourceColumn> columns = described.columns();
    List<Split> splits = logged.spool().splits();
    if (columns.stream().anyMatch(column -> column.needsSurvey(request.evidence()))) {
      CopyScan.Opener opener = opener(rows, request, columns, logged);
      List<ValueSurvey> surveys = columns.stream().map(SourceColumn::survey).toList();
      for (Split split : splits) {
        try (QueryRunner.RowStream stream = opener.open(split, CopyFormat.BINARY, notice -> {})) {
          for (CopyRows some = stream.next(); some != null; some = stream.next()) {
            ValueSurvey.observe(some, surveys);
          }
        }
      }
    }
    return new CopyScan(
        rows,
        columns.stream().map(column -> column.decide(notices)).toList(),
        described.key(),
        notices,
        splits,
        opener(rows, request, columns, logged),
        EncodedCopyScan.Offer.NONE,
        readers -> TaskSplits.impossible("its rows come from the log"),
        request.evidence(),
        context);
  }

  private CopyScan.Opener opener(
      RowSet rows, ReadRequest request, List<SourceColumn> columns, LoggedRows logged) {
    boolean asLogged = columns.stream().allMatch(SourceColumn::isReadAsSent);
    UnaryOperator<String> copied = projection(columns, everyIndex(columns));
    return (split, format, notices) ->
        logged.open(
            split,
            asLogged,
            keys ->
                reads.open(
                    rows.description(),
                    copied.apply(rows.query(request.select(), request.where(), keys)),
                    format,
                    notices));
  }

  private record Described(List<SourceColumn> columns, List<String> key) {}

  private Described describe(
      PgSession session, RowSet rows, ReadRequest request, List<String> notices)
      throws SQLException {
    List<Field> fields =
        describe(session, rows, request, rows.query(request.select(), request.where()));
    List<String> names = names(fields, notices);
    List<SourceColumn> columns = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      columns.add(column(session, names.get(i), fields.get(i), rows, request));
    }
    return new Described(columns, key(rows, fields, names));
  }

  private EncodedCopyScan.Offer offer(List<SourceColumn> columns, ReadRequest request) {
    List<PgType> sent = new ArrayList<>();
    List<CsvField> spelled = new ArrayList<>();
    for (SourceColumn column : columns) {
      Optional.ofNullable(column.sentUnchanged()).ifPresent(sent::add);
      Optional.ofNullable(column.inCsv(context.timeZone())).ifPresent(spelled::add);
    }
    return new EncodedCopyScan.Offer(
        sent.size() == columns.size() ? PgType.binaryCopy(sent) : null,
        spelled.size() == columns.size() && request.evidence() == Evidence.SAMPLE ? spelled : null);
  }

  private TaskSplits divide(
      RowSet rows,
      ReadRequest request,
      List<WireColumn> columns,
      List<String> key,
      UnaryOperator<String> copied,
      int readers) {
    ExportedSnapshot view = reads.shared();
    if (view == null) {
      return TaskSplits.impossible("this user may not export a snapshot for tasks to read");
    }
    long bytes = rows.table() == null ? 0 : rows.table().bytes();
    int count = TaskSplits.ranges(bytes, TaskSplits.splitBytes(bytes, readers));
    List<Split> splits =
        reads.call(
            rows.description(),
            session ->
                splitBy == null
                    ? SplitConditions.byPage(session, rows, request, count)
                    : SplitConditions.byKey(
                        session,
                        rows,
                        request,
                        splitBy,
                        types,
                        Math.max(count, readers),
                        notice -> {}));
    return TaskSplits.into(
        splits.stream()
            .map(
                split ->
                    new CopySplit(
                        view,
                        rows,
                        columns,
                        key,
                        request.evidence(),
                        copied.apply(
                            rows.query(request.select(), request.where(), split.selector())),
                        split.weight()))
            .toList());
  }

  private CopyScan.Opener opener(
      RowSet rows, ReadRequest request, UnaryOperator<String> copied, @Nullable CopyRows kept) {
    if (kept != null) {
      return (split, format, notices) -> QueryRunner.RowStream.of(kept);
    }
    return (split, format, notices) ->
        reads.open(
            rows.description(),
            copied.apply(rows.query(request.select(), request.where(), split.selector())),
            format,
            notices);
  }

  private List<Field> describe(PgSession session, RowSet rows, ReadRequest request, String query)
      throws SQLException {
    List<Field> fields;
    try {
      fields = results.of(session, query);
    } catch (SQLException e) {
      if (!SourceErrors.meansNoText(e)) {
        throw e;
      }
      throw new LoadException(
          ErrorCode.VALUE_REFUSED,
          "%s: a column's name or the SQL does not convert between UTF-8 and the database's encoding (%s); rename the column, or leave it out with --select"
              .formatted(SourceErrors.cannotRead(rows.description()), ServerErrors.text(e)),
          e);
    }
    if (fields.isEmpty()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          SourceErrors.cannotRead(rows.description())
              + ": it has no columns; leave it out with --exclude");
    }
    // The tables of a subquery were not locked until now.
    if (SplitConditions.hasSubquery(request)) {
      List<TableLocks.Change> changes = TableLocks.changes(session);
      if (!changes.isEmpty()) {
        throw PostgresSource.changedMeanwhile("table " + changes.get(0).sql());
      }
    }
    return fields;
  }

  private static List<String> names(List<Field> fields, List<String> notices) {
    List<String> given = fields.stream().map(Field::getColumnLabel).toList();
    List<String> names = UniqueNames.of(given);
    for (int i = 0; i < names.size(); i++) {
      if (!names.get(i).equals(given.get(i))) {
        notices.add(
            "column %s is named %s, to differ from another in more than letter case"
                .formatted(Texts.quote(given.get(i)), Texts.quote(names.get(i))));
      }
    }
    return names;
  }

  private SourceColumn column(
      PgSession session, String name, Field field, RowSet rows, ReadRequest request)
      throws SQLException {
    PgType type = types.resolve(session, field.getOID(), field.getMod());
    RowSet.Table table = rows.table();
    return new SourceColumn(
        name,
        type,
        labels(session, type.family() == PgType.Family.ARRAY ? type.element() : type),
        table == null ? COMPUTED : table.attributes().getOrDefault(number(field, table), COMPUTED),
        NativeTypes.DIALECT.equals(request.targetDialect())
            ? nativeTypes.name(session, field.getOID(), field.getMod())
            : null,
        request,
        encoding);
  }

  /** The number of the table's column that a field shows unchanged, or 0. */
  private static int number(Field field, RowSet.Table table) {
    return field.getTableOid() == (int) table.oid() ? field.getPositionInTable() : 0;
  }

  private List<String> labels(PgSession session, PgType type) throws SQLException {
    if (type.family() == PgType.Family.ENUM && !labels.containsKey(type.oid())) {
      labels.put(
          type.oid(),
          session
              .query(
                  "SELECT %s FROM pg_enum WHERE enumtypid = %s ORDER BY enumsortorder"
                      .formatted(
                          encoding.bytesOf("enumlabel"), Integer.toUnsignedString(type.oid())),
                  row -> row.getBytes(1))
              .stream()
              // A row with any other label is refused.
              .filter(encoding::isText)
              .map(encoding::escape)
              .toList());
    }
    return labels.getOrDefault(type.oid(), List.of());
  }

  /** The primary key, if all of it is selected. */
  private static List<String> key(RowSet rows, List<Field> fields, List<String> names) {
    RowSet.Table table = rows.table();
    if (table == null) {
      return List.of();
    }
    List<Integer> numbers = fields.stream().map(field -> number(field, table)).toList();
    return numbers.containsAll(table.key())
        ? table.key().stream().map(number -> names.get(numbers.indexOf(number))).toList()
        : List.of();
  }

  private static Surveyed survey(
      PgSession session, RowSet rows, String query, List<SourceColumn> columns, Evidence evidence)
      throws SQLException {
    List<Integer> doubtful =
        everyIndex(columns).stream().filter(i -> columns.get(i).needsSurvey(evidence)).toList();
    if (doubtful.isEmpty()) {
      return new Surveyed(true, null);
    }
    CopyRows kept = rows.table() == null ? new CopyRows() : null;
    List<Integer> chosen = kept == null ? doubtful : everyIndex(columns);
    List<ValueSurvey> surveys = chosen.stream().map(i -> columns.get(i).survey()).toList();
    String copied = projection(columns, chosen).apply(query);
    boolean sampling = evidence == Evidence.SAMPLE;
    CopyOutStatement copy =
        new CopyOutStatement(
            session, copied + (sampling ? " LIMIT " + SAMPLE_ROWS : ""), CopyFormat.BINARY);
    long count = 0;
    long bytes = 0;
    for (CopyRows some = copy.next(); some != null; some = copy.next()) {
      ValueSurvey.observe(some, surveys);
      count += some.count();
      bytes += some.size();
      if (kept != null && bytes <= MOST_BYTES_KEPT) {
        kept.addAll(some);
      }
    }
    boolean complete = !sampling || count < SAMPLE_ROWS;
    boolean sameForm = copied.equals(projection(columns, chosen).apply(query));
    return new Surveyed(complete, complete && sameForm && bytes <= MOST_BYTES_KEPT ? kept : null);
  }

  private static List<Integer> everyIndex(List<SourceColumn> columns) {
    return IntStream.range(0, columns.size()).boxed().toList();
  }

  /** Turns a query into one for some of its columns, each in the form that it is read in. */
  private static UnaryOperator<String> projection(
      List<SourceColumn> columns, List<Integer> chosen) {
    String list =
        chosen.stream().map(i -> columns.get(i).projection("c" + i)).collect(joining(", "));
    String aliases = everyIndex(columns).stream().map(i -> "c" + i).collect(joining(", "));
    return query -> "SELECT %s FROM (%s) AS result (%s)".formatted(list, query, aliases);
  }

  private List<Split> splits(
      PgSession session, RowSet rows, ReadRequest request, List<String> notices)
      throws SQLException {
    if (context.jobs() == 1) {
      return SplitConditions.whole(rows);
    }
    return splitBy == null
        ? SplitConditions.byPage(
            session, rows, request, context.jobs() * SplitConditions.SPLITS_PER_JOB)
        : SplitConditions.byKey(
            session, rows, request, splitBy, types, context.jobs(), notices::add);
  }
}
