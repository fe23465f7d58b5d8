package dev.waybill.files.format.union;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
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

  private final List<Part> parts;
  private final List<SqlScan> scans;
  private final Map<String, Merged> merged = new LinkedHashMap<>();
  private final List<Column> columns;
  private final boolean marksAbsent;

  private UnionScan(List<Part> parts, ReadRequest request) {
    this.parts = parts;
    scans = parts.stream().map(part -> ImportedScan.of(part.scan())).toList();
    for (Part part : parts) {
      for (Column column : part.columns()) {
        merged.merge(
            UniqueNames.fold(column.name()),
            new Merged(column, part.file(), false),
            (known, next) -> merge(known, next, request.declaredType(column.name())));
      }
    }
    columns = Part.settled(merged.values().stream().map(Merged::column).toList());
    marksAbsent =
        request.marksAbsent()
            && parts.stream().anyMatch(part -> part.columns().size() < columns.size());
  }

  /** Reads one part as the whole does. */
  private UnionScan(UnionScan whole, Part part) {
    parts = List.of(part);
    scans = List.of(ImportedScan.of(part.scan()));
    merged.putAll(whole.merged);
    columns = whole.columns;
    marksAbsent = whole.marksAbsent;
  }

  private UnionScan(List<Part> parts, List<Column> decided, ReadRequest request) {
    this.parts = parts;
    columns = request.marksAbsent() ? AbsentMarks.removeFrom(decided) : decided;
    marksAbsent = columns.size() < decided.size();
    scans = parts.stream().map(part -> ImportedScan.of(part.scan())).toList();
    for (Column column : columns) {
      boolean asked = column.type().equals(request.declaredType(column.name()));
      merged.put(UniqueNames.fold(column.name()), new Merged(column, "another file", asked));
    }
  }

  /** Reads some of a table's parts in the columns that were decided for all. */
  public static Scan fitting(List<Part> parts, List<Column> columns, ReadRequest request) {
    return new UnionScan(parts, columns, request);
  }

  /** One scan for all parts: the part's own, if there is only one. */
  public static Scan of(List<Part> parts, ReadRequest request) {
    return parts.size() == 1 ? parts.get(0).scan() : new UnionScan(parts, request);
  }

  private static Merged merge(Merged known, Merged next, @Nullable DataType declared) {
    DataType a = known.column().type();
    DataType b = next.column().type();
    DataType common = CommonType.of(a, b);
    if (declared != null
        && (common == null || !CommonType.holds(a, common) || !CommonType.holds(b, common))) {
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
    Map<String, Integer> partsWith = new HashMap<>();
    for (Part part : parts) {
      for (Column own : part.columns()) {
        Column common = mergedOf(own).column();
        partsWith.merge(common.name(), 1, Integer::sum);
        if (!own.type().equals(common.type()) && !own.type().equals(CommonType.ONLY_NULL)) {
          decisions.add(
              "column %s differs in type between the files, and is read as %s"
                  .formatted(Texts.quote(common.name()), CommonType.settled(common.type())));
        }
      }
    }
    for (Column column : columns) {
      if (partsWith.getOrDefault(column.name(), 0) < parts.size()) {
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

  /** Gives the rows of one part the columns and types of the whole. */
  public interface Fitting {
    String fit(int part, String rows);
  }

  /** A fitting whose SQL runs on this connection. */
  public Fitting fitting(DuckDb connection) {
    String refuse =
        JavaFunctions.refusing(
            connection, (column, origin, value, key, rawText) -> refuse(column, origin, value));
    return (part, rows) -> select(parts.get(part), rows, refuse);
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    Fitting fitting = fitting(connection);
    return unionAll(
        IntStream.range(0, parts.size())
            .mapToObj(i -> fitting.fit(i, scans.get(i).open(connection, account, closer)))
            .toList());
  }

  private String select(Part part, String rows, String refuse) {
    Map<String, Column> own = new HashMap<>();
    part.columns().forEach(column -> own.put(UniqueNames.fold(column.name()), column));
    Conversions conversions = new Conversions(Conversions.Purpose.SQL_TARGET);
    StringJoiner select = new StringJoiner(", ", "SELECT ", ", " + ORIGIN);
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      Column source = own.get(UniqueNames.fold(column.name()));
      String type = DuckDbSql.type(column.type());
      String value = source == null ? "NULL" : "part." + identifier(source.name());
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
      String marks =
          AbsentMarks.of(
              columns.size(), i -> own.containsKey(UniqueNames.fold(columns.get(i).name())));
      select.add(
          "CAST(%s AS VARCHAR) AS %s"
              .formatted(
                  marks == null ? "NULL" : DuckDbSql.literal(marks),
                  identifier(AbsentMarks.COLUMN.name())));
    }
    return select + " FROM " + DuckDbSql.enclose(rows) + " AS part";
  }

  private boolean needsCheck(Column source) {
    Merged common = mergedOf(source);
    DataType type = common.column().type();
    boolean rounds =
        common.asked() && type.kind().isFloatingPoint() && source.type().kind().isNumber();
    return !rounds && !CommonType.holds(source.type(), type);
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
    for (int i = 0; i < parts.size(); i++) {
      for (Scan files : ResumableScan.splitsOf(scans.get(i))) {
        all.add(new UnionScan(this, new Part(parts.get(i).file(), parts.get(i).columns(), files)));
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
