package dev.waybill.files.source;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.RawLayout;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.TaskSplit;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.FileSplit;
import dev.waybill.files.format.union.AbsentMarks;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.scan.ForwardingSqlScan;
import dev.waybill.sql.scan.ImportedScan;
import dev.waybill.sql.scan.ResumableScan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/** Adds the columns that files' paths give, looking each row's file up by its origin. */
final class PathScan extends ForwardingSqlScan implements ResumableScan {
  private final int first;
  private final int files;
  private final List<PathColumns.Typed> added;
  private final List<String> decisions;
  private final List<String> notices;

  /**
   * @param files how many of the paths' files, from the first, {@code content} reads
   */
  PathScan(SqlScan content, PathColumns paths, int files) {
    super(content);
    first = 0;
    this.files = files;
    added = new ArrayList<>();
    decisions = new ArrayList<>(content.decisions());
    notices = new ArrayList<>(content.notices());
    List<String> wanted = paths.names();
    List<String> names =
        UniqueNames.of(
            Stream.concat(content.columns().stream().map(Column::name), wanted.stream()).toList());
    for (int i = 0; i < wanted.size(); i++) {
      String name = names.get(content.columns().size() + i);
      PathColumns.Typed typed = paths.typed(i, name);
      added.add(typed);
      decisions.add("column %s comes from the files' paths".formatted(Texts.quote(name)));
      decisions.addAll(typed.decisions());
      notices.addAll(typed.notices());
      if (!name.equals(wanted.get(i))) {
        notices.add(
            "the column %s from the files' paths is named %s, as the files have such a column themselves"
                .formatted(Texts.quote(wanted.get(i)), Texts.quote(name)));
      }
    }
  }

  private PathScan(SqlScan content, PathScan whole) {
    super(content);
    first = whole.first;
    files = whole.files;
    added = whole.added;
    decisions = whole.decisions;
    notices = whole.notices;
  }

  private PathScan(SqlScan content, FileSplit split, List<PathColumns.Typed> added) {
    super(content);
    first = split.first();
    files = split.count();
    this.added = added;
    decisions = List.of();
    notices = List.of();
  }

  /** Some files, with the values of only their paths. */
  private record WithPaths(FileTaskSplit files, List<PathColumns.Typed> added)
      implements TaskSplit {
    static WithPaths of(FileTaskSplit files, List<PathColumns.Typed> all) {
      int from = files.split().first();
      int to = from + files.split().count();
      return new WithPaths(
          files,
          all.stream()
              .map(
                  typed ->
                      new PathColumns.Typed(
                          typed.column(),
                          new ArrayList<>(typed.texts().subList(from, to)),
                          List.of(),
                          List.of()))
              .toList());
    }

    @Override
    public long weight() {
      return files.weight();
    }

    @Override
    public Scan open(LoadContext context) {
      return new PathScan(ImportedScan.of(files.open(context)), files.split(), added);
    }
  }

  @Override
  public TaskSplits splitForTasks(int readers) {
    TaskSplits content = inner.splitForTasks(readers);
    return content.obstacle() != null
        ? content
        : TaskSplits.into(
            content.splits().stream()
                .map(some -> WithPaths.of((FileTaskSplit) some, added))
                .toList());
  }

  @Override
  public List<Scan> resumableSplits() {
    return ResumableScan.splitsOf(inner).stream()
        .<Scan>map(content -> new PathScan(ImportedScan.of(content), this))
        .toList();
  }

  @Override
  public void verifyUnchanged() {
    ResumableScan.verifyUnchanged(inner);
  }

  boolean adds(Column column) {
    return added.stream().anyMatch(typed -> typed.column().equals(column));
  }

  @Override
  public List<Column> columns() {
    List<Column> all =
        Stream.concat(contentColumns().stream(), added.stream().map(PathColumns.Typed::column))
            .toList();
    return marksAbsent() ? AbsentMarks.addTo(all) : all;
  }

  private List<Column> contentColumns() {
    return AbsentMarks.removeFrom(inner.columns());
  }

  private boolean marksAbsent() {
    return contentColumns().size() < inner.columns().size();
  }

  @Override
  public List<String> decisions() {
    return decisions;
  }

  @Override
  public List<String> notices() {
    return notices;
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    return withPaths(inner.open(connection, account, closer), connection);
  }

  @Override
  public List<Function<DuckDb, String>> openParts(int wanted, ReadAccount account, Closer closer) {
    return inner.openParts(wanted, account, closer).stream()
        .<Function<DuckDb, String>>map(
            part -> connection -> withPaths(part.apply(connection), connection))
        .toList();
  }

  private String withPaths(String content, DuckDb connection) {
    String file = "((%s >> %s) - %s)".formatted(ORIGIN, Origins.NUMBER_BITS, first);
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM ");
    contentColumns().forEach(column -> select.add(identifier(column.name())));
    added.forEach(
        typed ->
            select.add(typed.lookUp(file, files) + " AS " + identifier(typed.column().name())));
    if (marksAbsent()) {
      String present = String.valueOf(AbsentMarks.PRESENT).repeat(added.size());
      select.add(
          "%1$s || '%2$s' AS %1$s".formatted(identifier(AbsentMarks.COLUMN.name()), present));
    }
    BatchShape.of(inner, connection.context())
        .hiddenColumns()
        .forEach(hidden -> select.add(hidden.name()));
    return select + DuckDbSql.enclose(content);
  }

  @Override
  public RawLayout rawLayout(int file) {
    Map<String, String> values = new LinkedHashMap<>();
    for (PathColumns.Typed column : added) {
      Optional.ofNullable(column.texts().get(file - first))
          .ifPresent(text -> values.put(column.column().name(), text));
    }
    return inner.rawLayout(file).withPath(values);
  }
}
