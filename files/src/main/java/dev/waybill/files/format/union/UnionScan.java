package dev.waybill.files.format.union;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.RawLayout;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.CommonType;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.JavaFunctions;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.convert.Conversion;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.scan.ImportedScan;
import dev.waybill.sql.scan.ResumableScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads files with different columns as one table. No value changes on the way to its type. */
public final class UnionScan implements SqlScan, ResumableScan {
  /**
   * A column of the table.
   *
   * @param file the one that gave it its type
   * @param asked whether the user named the type
   */
  private record Merged(Column column, String file, boolean asked) {}

  private final List<FileGroup> groups;
  private final List<SqlScan> scans;
  private final Map<String, Merged> merged = new LinkedHashMap<>();
  private final List<Column> columns;
  private final boolean marksAbsent;

  private UnionScan(List<FileGroup> groups, ReadRequest request) {
    this.groups = groups;
    scans = groups.stream().map(group -> ImportedScan.of(group.scan())).toList();
    for (FileGroup group : groups) {
      for (Column column : group.columns()) {
        merged.merge(
            UniqueNames.fold(column.name()),
            new Merged(column, group.file(), false),
            (known, next) -> merge(known, next, request.declaredType(column.name())));
      }
    }
    columns = FileGroup.settled(merged.values().stream().map(Merged::column).toList());
    marksAbsent =
        request.marksAbsent()
            && groups.stream()
                .anyMatch(group -> group.columns().size() < columns.size() || group.marksAbsent());
  }

  /** Reads one group as the whole does. */
  private UnionScan(UnionScan whole, FileGroup group) {
    groups = List.of(group);
    scans = List.of(ImportedScan.of(group.scan()));
    merged.putAll(whole.merged);
    columns = whole.columns;
    marksAbsent = whole.marksAbsent;
  }

  private UnionScan(List<FileGroup> groups, List<Column> decided, ReadRequest request) {
    this.groups = groups;
    columns = request.marksAbsent() ? AbsentMarks.removeFrom(decided) : decided;
    marksAbsent = columns.size() < decided.size();
    scans = groups.stream().map(group -> ImportedScan.of(group.scan())).toList();
    for (Column column : columns) {
      boolean asked = column.type().equals(request.declaredType(column.name()));
      merged.put(UniqueNames.fold(column.name()), new Merged(column, "another file", asked));
    }
  }

  /** Reads some of a table's groups in the columns that were decided for all. */
  public static Scan fitting(List<FileGroup> groups, List<Column> columns, ReadRequest request) {
    return new UnionScan(groups, columns, request);
  }

  /** One scan for all groups: the group's own, if there is only one. */
  public static Scan of(List<FileGroup> groups, ReadRequest request) {
    return groups.size() == 1 ? groups.get(0).scan() : new UnionScan(groups, request);
  }

  private static Merged merge(Merged known, Merged next, @Nullable DataType declared) {
    DataType a = known.column().type();
    DataType b = next.column().type();
    DataType common = CommonType.of(a, b);
    if (declared != null && (common == null || !common.holds(a) || !common.holds(b))) {
      return new Merged(known.column().withType(declared), known.file(), true);
    }
    if (common == null) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "column %s is %s in %s but %s in %s; choose one type with --type, such as VARCHAR, or load the files apart"
              .formatted(
                  Texts.quote(known.column().name()),
                  Texts.printable(CommonType.settled(a).toString()),
                  Texts.printable(known.file()),
                  Texts.printable(CommonType.settled(b).toString()),
                  Texts.printable(next.file())));
    }
    return common.equals(a)
        ? known
        : new Merged(known.column().withType(common), next.file(), false);
  }

  @Override
  public List<Column> columns() {
    return marksAbsent ? AbsentMarks.addTo(columns) : columns;
  }

  @Override
  public List<String> decisions() {
    Set<String> decisions = new LinkedHashSet<>();
    scans.forEach(scan -> decisions.addAll(scan.decisions()));
    Map<String, Integer> groupsWith = new HashMap<>();
    for (FileGroup group : groups) {
      for (Column own : group.columns()) {
        Column common = mergedOf(own).column();
        groupsWith.merge(common.name(), 1, Integer::sum);
        if (!own.type().equals(common.type()) && !own.type().equals(CommonType.ONLY_NULL)) {
          decisions.add(
              "column %s differs in type between the files, and is read as %s"
                  .formatted(Texts.quote(common.name()), CommonType.settled(common.type())));
        }
      }
    }
    for (Column column : columns) {
      if (groupsWith.getOrDefault(column.name(), 0) < groups.size()) {
        decisions.add(
            "column %s is NULL for the files that lack it".formatted(Texts.quote(column.name())));
      }
    }
    return List.copyOf(decisions);
  }

  private Merged mergedOf(Column own) {
    return requireNonNull(merged.get(UniqueNames.fold(own.name())));
  }

  @Override
  public List<String> notices() {
    return scans.stream().flatMap(scan -> scan.notices().stream()).distinct().toList();
  }

  @Override
  public Origins origins() {
    return requireNonNull(scans.get(0).origins());
  }

  /** Gives the rows of one group the columns and types of the whole. */
  public interface Fitting {
    String fit(int group, String rows);
  }

  /** A fitting whose SQL runs on this connection. */
  public Fitting fitting(DuckDb connection) {
    String refuse =
        JavaFunctions.refusing(
            connection, (column, origin, value, key, rawText) -> refuse(column, origin, value));
    return (group, rows) -> select(groups.get(group), rows, refuse);
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    Fitting fitting = fitting(connection);
    return unionAll(
        IntStream.range(0, groups.size())
            .mapToObj(i -> fitting.fit(i, scans.get(i).open(connection, account, closer)))
            .toList());
  }

  private String select(FileGroup group, String rows, String refuse) {
    Map<String, Column> own = new HashMap<>();
    group.columns().forEach(column -> own.put(UniqueNames.fold(column.name()), column));
    Conversions conversions = new Conversions(Conversions.Purpose.SQL_TARGET);
    StringJoiner select = new StringJoiner(", ", "SELECT ", ", " + ORIGIN);
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      Column source = own.get(UniqueNames.fold(column.name()));
      String type = DuckDbSql.type(column.type());
      String value = source == null ? "NULL" : "files." + identifier(source.name());
      if (source != null && needsCheck(source)) {
        DataType from = CommonType.settled(source.type());
        Conversion conversion = conversions.of(value, from, column.type());
        // The refusal throws, so the last branch is never taken.
        value =
            "CASE WHEN %s THEN %s WHEN %s(%s, %s, CAST(%s AS VARCHAR), '', '') THEN NULL END"
                .formatted(
                    requireNonNullElse(conversion.accepts(value), "true"),
                    conversion.value(),
                    refuse,
                    i,
                    ORIGIN,
                    value);
      }
      select.add("CAST(%s AS %s) AS %s".formatted(value, type, identifier(column.name())));
    }
    if (marksAbsent) {
      select.add(
          "CAST(%s AS VARCHAR) AS %s"
              .formatted(marks(group, own), identifier(AbsentMarks.COLUMN.name())));
    }
    return select + " FROM " + DuckDbSql.enclose(rows) + " AS files";
  }

  /** What a group's rows lack: the columns of other groups, and what they mark themselves. */
  private String marks(FileGroup group, Map<String, Column> own) {
    List<String> names = columns.stream().map(column -> UniqueNames.fold(column.name())).toList();
    if (!group.marksAbsent()) {
      String marks = AbsentMarks.of(names.size(), i -> own.containsKey(names.get(i)));
      return marks == null ? "NULL" : DuckDbSql.literal(marks);
    }
    return names.stream()
        .map(
            name ->
                own.containsKey(name)
                    ? "coalesce(files.%s[%s], '0')"
                        .formatted(
                            identifier(AbsentMarks.COLUMN.name()),
                            group.columns().indexOf(own.get(name)) + 1)
                    : "'1'")
        .collect(joining(", ", "concat(", ")"));
  }

  private boolean needsCheck(Column source) {
    Merged common = mergedOf(source);
    DataType type = common.column().type();
    boolean rounds =
        common.asked() && type.kind().isFloatingPoint() && source.type().kind().isNumber();
    return !rounds && !type.holds(source.type());
  }

  private void refuse(int index, long origin, @Nullable String value) {
    Column column = columns.get(index);
    Merged common = mergedOf(column);
    throw new LoadException(
        ErrorCode.VALUE_REFUSED,
        "%s, column %s: %s would change as %s, which %s calls for; keep it as text with --type %s, or load the files apart"
            .formatted(
                Texts.printable(origins().place(origin).toString()),
                Texts.quote(column.name()),
                Texts.quote(String.valueOf(value)),
                column.type(),
                common.asked() ? "--type" : Texts.printable(common.file()),
                Texts.quote(column.name() + "=VARCHAR")));
  }

  @Override
  public List<Scan> resumableSplits() {
    List<Scan> all = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      for (Scan files : ResumableScan.splitsOf(scans.get(i))) {
        all.add(
            new UnionScan(
                this, new FileGroup(groups.get(i).file(), groups.get(i).columns(), files)));
      }
    }
    return all;
  }

  /** As a balanced tree, since DuckDB limits the depth of a query. */
  private static String unionAll(List<String> selects) {
    int half = selects.size() / 2;
    return half == 0
        ? selects.get(0)
        : "SELECT * FROM ((%s) UNION ALL (%s))"
            .formatted(
                unionAll(selects.subList(0, half)),
                unionAll(selects.subList(half, selects.size())));
  }

  /** Only delimited text has a layout of its own. */
  @Override
  public RawLayout rawLayout(int file) {
    return scans.stream()
        .map(scan -> scan.rawLayout(file))
        .filter(layout -> !layout.names().isEmpty())
        .findFirst()
        .orElse(RawLayout.JSON);
  }

  @Override
  public OptionalLong rowCount() {
    return scans.stream().allMatch(scan -> scan.rowCount().isPresent())
        ? OptionalLong.of(scans.stream().mapToLong(scan -> scan.rowCount().orElseThrow()).sum())
        : OptionalLong.empty();
  }

  @Override
  public OptionalLong rowBytes() {
    return scans.stream().flatMapToLong(scan -> scan.rowBytes().stream()).max();
  }

  @Override
  public long weight() {
    return scans.stream().mapToLong(SqlScan::weight).sum();
  }

  @Override
  public void diagnose(LoadException failure) {
    scans.forEach(scan -> scan.diagnose(failure));
  }
}
