package dev.waybill.engine.plan;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.source.LogSource;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.Migration;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.NameTokens;
import dev.waybill.engine.request.Renaming;
import dev.waybill.engine.request.TableNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Names the tables of a load, and has each planned. It writes nothing. */
public final class Planner {
  /**
   * The decisions of a load.
   *
   * @param left the tables that the load's id counts for already
   */
  public record Plan(List<PlannedTable> tables, List<IdleTable> idle, List<TableReport> left) {}

  private final LoadRequest request;
  private final List<TableName> names;
  private final List<TablePlanner> planners = new ArrayList<>();
  private final List<TableReport> alreadyLoaded = new ArrayList<>();

  public Planner(
      LoadRequest request, LoadContext context, List<SourceTable> sources, Target target) {
    this(request, context, sources, null, null, target, null, (source, name) -> false);
  }

  /**
   * @param isLoaded tells the tables for which the load's id counts already
   */
  public Planner(
      LoadRequest request,
      LoadContext context,
      List<SourceTable> sources,
      @Nullable LogSource log,
      @Nullable Migration migration,
      Target target,
      @Nullable LoadHistory history,
      BiPredicate<SourceName, TableName> isLoaded) {
    this.request = request;
    List<TableName> wanted = wanted(request, context, sources, target);
    List<TableName> names = fitted(request, wanted, sources, target);
    List<Integer> toLoad = new ArrayList<>();
    for (int i = 0; i < sources.size(); i++) {
      SourceName source = sources.get(i).name();
      if (isLoaded.test(source, names.get(i))) {
        alreadyLoaded.add(
            TableReport.withoutRows(
                names.get(i),
                source.description(),
                false,
                List.of(),
                List.of(),
                List.of(),
                List.of(
                    "table %s is left as it is, as a load with this id has loaded it"
                        .formatted(names.get(i)))));
      } else {
        toLoad.add(i);
      }
    }
    TargetTables known =
        new TargetTables(request, target, history, toLoad.stream().map(names::get).toList());
    for (int i : toLoad) {
      planners.add(
          new TablePlanner(
              request,
              context,
              target,
              known,
              sources.get(i),
              log == null ? null : log.changes(sources.get(i).name()),
              migration,
              wanted.get(i),
              names.get(i)));
    }
    ChildTables.requireApart(sources, names, target);
    this.names = names;
    String cursor = request.repeat().cursor();
    if (cursor != null
        && !planners.isEmpty()
        && planners.stream().noneMatch(TablePlanner::usesCursor)) {
      announce(
          List.of(
              "--cursor is not used, as no table that is merged has a column "
                  + Texts.quote(cursor)));
    }
  }

  private static List<TableName> wanted(
      LoadRequest request, LoadContext context, List<SourceTable> sources, Target target) {
    if (request.has(LoadRequest.Flag.MIGRATE)) {
      return new Renaming(request, target).tables(sources);
    }
    TableNames tableNames = new TableNames(request.table(), NameTokens.of(request, context));
    TableName only = target.onlyTable();
    if (only != null && sources.size() != 1) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s holds one table, and the source has %s; choose one, or name a folder, as in --to exports/"
              .formatted(request.target(), Texts.count(sources.size(), "table")));
    }
    return only != null && request.table() == null
        ? List.of(only)
        : sources.stream().map(table -> tableNames.wanted(table.name())).toList();
  }

  private static List<TableName> fitted(
      LoadRequest request, List<TableName> wanted, List<SourceTable> sources, Target target) {
    if (new Renaming(request, target).isVerbatim()) {
      return wanted;
    }
    List<TableName> names =
        TableNames.fit(
            wanted.stream().map(target::localName).toList(), sources, target.maxNameBytes());
    TableNames.requireDistinct(names, sources, target);
    return names;
  }

  /** The name that each of a source's tables has in the target. */
  public static List<TableName> names(
      LoadRequest request, LoadContext context, List<SourceTable> sources, Target target) {
    return fitted(request, wanted(request, context, sources, target), sources, target);
  }

  /** The states of those of a source's tables that the target has, before any is planned. */
  public static Map<SourceName, TableState> states(
      LoadRequest request, LoadContext context, List<SourceTable> sources, Target target) {
    List<TableName> names = names(request, context, sources, target);
    TargetTables known = new TargetTables(request, target, target.history(), names);
    Map<SourceName, TableState> states = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      TableState state = known.state(names.get(i));
      if (state != null && known.existing(names.get(i)) != null) {
        states.put(sources.get(i).name(), state);
      }
    }
    return states;
  }

  /** The tables of the load. */
  public List<TableName> names() {
    return names;
  }

  /** With {@code --rejects}, has the next attempt go without a new file that cannot be read. */
  public boolean setAside(LoadException failure) {
    return request.rejectsFile() != null
        && planners.stream().anyMatch(planner -> planner.increment().setAside(failure));
  }

  /** Whether the load's id counts for all of its tables. */
  public boolean isAlreadyLoaded() {
    return planners.isEmpty() && !(names.isEmpty() && request.has(LoadRequest.Flag.NEW_FILES));
  }

  /** Adds notices about the whole load. A waybill keeps them with its first table. */
  public void announce(List<String> notices) {
    planners.stream().findFirst().ifPresent(first -> first.announce(notices));
  }

  public Plan plan(ReadRequest.Evidence evidence) {
    List<PlannedTable> tables = new ArrayList<>();
    List<IdleTable> idle = new ArrayList<>();
    for (TablePlanner planner : planners) {
      if (planner.isIdle()) {
        idle.add(planner.idle());
      } else {
        tables.add(planner.plan(evidence));
      }
    }
    for (String declared : request.declaredTypes().keySet()) {
      if (idle.isEmpty()
          && alreadyLoaded.isEmpty()
          && !tables.isEmpty()
          && tables.stream()
              .flatMap(table -> table.scanned().columns().stream())
              .noneMatch(column -> column.name().equalsIgnoreCase(declared))) {
        throw ColumnMatcher.noSuchColumn("--type", declared, tables.get(0).scanned().columns());
      }
    }
    return new Plan(tables, idle, alreadyLoaded);
  }
}
