package dev.waybill.files.query;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.FlatNames;
import dev.waybill.files.format.union.AbsentMarks;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.scan.ForwardingSqlScan;
import dev.waybill.sql.scan.ImportedScan;
import dev.waybill.sql.scan.ResumableScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a column of each member of a scan's structs, at any depth. Lists and maps stay whole. */
public final class FlatScan extends ForwardingSqlScan implements ResumableScan {
  /**
   * @param top the position of the scan's column that holds it
   */
  private record Leaf(Column column, List<String> path, int top) {
    String sql() {
      String value = identifier(path.get(0));
      for (String member : path.subList(1, path.size())) {
        value = "struct_extract(%s, %s)".formatted(value, DuckDbSql.literal(member));
      }
      return value + " AS " + identifier(column.name());
    }
  }

  private final List<Leaf> leaves;

  private FlatScan(SqlScan nested, List<Leaf> leaves) {
    super(nested);
    this.leaves = leaves;
  }

  /** A table that only plans, and gives flat columns. A request's SQL is left to the engine. */
  public static SourceTable of(SourceTable table) {
    return new SourceTable() {
      @Override
      public SourceName name() {
        return table.name();
      }

      @Override
      public Scan plan(ReadRequest request) {
        return FlatScan.plan(table, request);
      }
    };
  }

  private static Scan plan(SourceTable table, ReadRequest request) {
    ReadRequest all = request.withSelect(null).withWhere(null);
    Scan scan = table.plan(all);
    Set<String> whole = FlatNames.keptWhole(request);
    List<Column> columns = AbsentMarks.removeFrom(scan.columns());
    if (columns.stream().noneMatch(column -> opens(column, whole))) {
      return request.select() == null && request.where() == null ? scan : table.plan(request);
    }
    List<Leaf> leaves = new ArrayList<>();
    for (int top = 0; top < columns.size(); top++) {
      add(new Leaf(columns.get(top), List.of(columns.get(top).name()), top), whole, leaves);
    }
    Map<String, Leaf> byName = new HashMap<>();
    for (Leaf leaf : leaves) {
      Leaf other = byName.put(UniqueNames.fold(leaf.column.name()), leaf);
      if (other != null) {
        throw FlatNames.collision(table.name().description(), other.path, leaf.path);
      }
    }
    return new FlatScan(ImportedScan.of(scan), leaves);
  }

  private static boolean opens(Column column, Set<String> whole) {
    return column.type().kind() == TypeKind.STRUCT
        && !whole.contains(UniqueNames.fold(column.name()));
  }

  private static void add(Leaf value, Set<String> whole, List<Leaf> leaves) {
    if (!opens(value.column, whole)) {
      leaves.add(value);
      return;
    }
    for (Column member : value.column.type().members()) {
      List<String> path = Stream.concat(value.path.stream(), Stream.of(member.name())).toList();
      add(new Leaf(Column.of(FlatNames.of(path), member.type()), path, value.top), whole, leaves);
    }
  }

  private boolean marksAbsent() {
    return AbsentMarks.removeFrom(inner.columns()).size() < inner.columns().size();
  }

  @Override
  public List<Column> columns() {
    List<Column> columns = leaves.stream().map(Leaf::column).toList();
    return marksAbsent() ? AbsentMarks.addTo(columns) : columns;
  }

  @Override
  public List<String> primaryKey() {
    return inner.primaryKey();
  }

  @Override
  public @Nullable DuckDb connection() {
    return inner.connection();
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    return flat(inner.open(connection, account, closer), connection);
  }

  @Override
  public List<Function<DuckDb, String>> openParts(int wanted, ReadAccount account, Closer closer) {
    return inner.openParts(wanted, account, closer).stream()
        .<Function<DuckDb, String>>map(
            part -> connection -> flat(part.apply(connection), connection))
        .toList();
  }

  private String flat(String nested, DuckDb connection) {
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM ");
    leaves.forEach(leaf -> select.add(leaf.sql()));
    if (marksAbsent()) {
      String marks = identifier(AbsentMarks.COLUMN.name());
      select.add(
          leaves.stream()
              .map(leaf -> "%s[%s]".formatted(marks, leaf.top + 1))
              .collect(joining(" || ", "", " AS " + marks)));
    }
    BatchShape.of(inner, connection.context())
        .hiddenColumns()
        .forEach(hidden -> select.add(hidden.name()));
    return select + DuckDbSql.enclose(nested);
  }

  @Override
  public List<Scan> resumableSplits() {
    return ResumableScan.splitsOf(inner).stream()
        .<Scan>map(split -> new FlatScan(ImportedScan.of(split), leaves))
        .toList();
  }

  @Override
  public void verifyUnchanged() {
    ResumableScan.verifyUnchanged(inner);
  }

  @Override
  public TaskSplits splitForTasks(int readers) {
    return TaskSplits.impossible("--flatten is at work on its structs");
  }
}
