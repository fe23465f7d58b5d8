package dev.waybill.kit.sql.schema;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LeftBehind;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.Waybill;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.DatabaseSchema.Sequence;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Computed;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.target.Migration;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.kit.sql.translate.UntranslatableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans a migration's DDL for one target: from the source's own script, or else by translating each
 * table as it is planned. A connector takes its types and its steps from here. Thread-safe.
 */
public final class SchemaMigration implements Migration {

  /**
   * @param tables as the target will have them
   */
  private record Script(
      List<SchemaStep> steps, List<TableSchema> tables, List<LeftBehind> leftBehind) {}

  private final MigrationRequest request;
  private final Translations all;
  private final ColumnTypes types;
  private final Map<TableName, TableSchema> sources = new HashMap<>();
  private final Map<TableName, TableTranslation> drafts = new HashMap<>();
  private final Map<TableName, List<SchemaStep>> ownSteps;
  private final List<SchemaStep> sequences = new ArrayList<>();
  private final List<LeftBehind> refusedSequences = new ArrayList<>();
  private final Set<LeftBehind> refusedLater = new LinkedHashSet<>();
  private @Nullable Script script;

  public SchemaMigration(MigrationRequest request, DdlDialect dialect) {
    this.request = request;
    all = new Translations(request, dialect);
    types = new ColumnTypes(request, all.source, all.names, all.isWithinOneSystem());
    all.schema.tables().forEach(table -> sources.put(all.names.of(table.name()), table));
    ownSteps =
        all.schema.script().stream()
            .filter(step -> step.table() != null)
            .collect(groupingBy(step -> requireNonNull(step.table())));
    all.schema.sequences().forEach(this::translate);
  }

  private void translate(Sequence source) {
    try {
      List<SchemaStep> steps =
          all.dialect.sequence(source.with(all.names.of(source.name()), source.next()));
      all.add(source.name(), List.of(), Translations.rehearsed(steps));
      sequences.addAll(steps);
    } catch (UntranslatableException e) {
      refusedSequences.add(
          new LeftBehind(
              "sequence",
              source.name().toString(),
              Clauses.PLAIN.sequence(source),
              e.getMessage()));
    }
  }

  public MigrationRequest request() {
    return request;
  }

  public DdlDialect dialect() {
    return all.dialect;
  }

  /** Whether it makes the tables. If not, they exist. */
  public boolean creates() {
    return request.scope() != MigrationRequest.Scope.CUT_OVER;
  }

  /** Whether the source's own script makes the tables, so that their types are the source's. */
  public boolean isVerbatim() {
    return !all.schema.script().isEmpty();
  }

  private TableSchema source(TableName table) {
    return requireNonNull(sources.get(table));
  }

  /** The source's definition of a column that a table's request has. */
  public synchronized Field field(TableName table, String column) {
    return all.names.field(source(table), column);
  }

  /** Whether one of some columns has lost a collation that ignores letter case. */
  boolean ignoredCase(TableName table, List<String> columns) {
    return !all.isWithinOneSystem()
        && columns.stream().anyMatch(column -> field(table, column).collation() != null);
  }

  public synchronized WantedColumn wanted(TableName table, Column column) {
    return types.wanted(source(table), field(table, column.name()), column.type());
  }

  /**
   * Translates a table by a plan with all of its columns. A plan without the computed ones changes
   * nothing.
   *
   * @return the plan with the statements that make the table
   */
  public synchronized TablePlan draft(TablePlan plan) {
    TableName name = plan.request().name();
    TableSchema source = source(name);
    if (!isVerbatim() && plan.columns().size() == source.fields().size()) {
      script = null;
      List<DataType> held =
          plan.request().columns().stream().map(column -> wanted(name, column).type()).toList();
      drafts.put(name, new TableTranslation(all, source, plan, held));
    }
    List<String> statements =
        Translations.rehearsed(
            isVerbatim()
                ? ownSteps.getOrDefault(name, List.of())
                : all.dialect.steps(drafted(name).result()));
    return new TablePlan(
        plan.request(),
        plan.columns(),
        statements,
        Stream.of(plan.notices().stream(), newName(source.name(), name), reservedNames(plan))
            .flatMap(notices -> notices)
            .toList());
  }

  private TableTranslation drafted(TableName table) {
    TableTranslation draft = drafts.get(table);
    if (draft == null) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "the columns of table %s are not those of its definition; migrate again while nothing alters it, as a user who may read all of it"
              .formatted(source(table).name()));
    }
    return draft;
  }

  private static Stream<String> newName(TableName source, TableName target) {
    return source.name().equalsIgnoreCase(target.name())
        ? Stream.empty()
        : Stream.of("table %s is named %s".formatted(Texts.quote(source.name()), target.name()));
  }

  private Stream<String> reservedNames(TablePlan plan) {
    return all.isWithinOneSystem()
        ? Stream.empty()
        : Stream.concat(Stream.of(plan.request().name().name()), plan.columnNames().stream())
            .filter(all.dialect::isReserved)
            .map(
                name ->
                    "%s is a reserved word in %s, so SQL must put that name in quotes"
                        .formatted(Texts.quote(name), all.dialect.syntax().system()));
  }

  @Override
  public synchronized List<String> computedColumns(TableName table) {
    if (!creates()) {
      return List.of();
    }
    TableSchema defined = isVerbatim() ? source(table) : drafted(table).result();
    return defined.fields().stream()
        .filter(field -> field.value() instanceof Computed)
        .map(field -> isVerbatim() ? all.names.column(defined, field.name()) : field.name())
        .toList();
  }

  @Override
  public synchronized Map<String, Field> translatedColumns(TableName table) {
    Map<String, Field> names = new LinkedHashMap<>();
    if (!all.isWithinOneSystem()) {
      computedColumns(table)
          .forEach(
              column ->
                  names.put(
                      field(table, column).name(),
                      requireNonNull(drafted(table).result().field(column))));
    }
    return names;
  }

  @Override
  public synchronized void keepValues(TableName table, List<String> columns) {
    all.computedOtherwise
        .computeIfAbsent(source(table).name(), any -> new HashSet<>())
        .addAll(columns);
  }

  /** Once all tables are planned: the steps of this commit, in their order. */
  public List<SchemaStep> steps() {
    return script().steps();
  }

  /** Once all tables are planned: as the target will have them. */
  public List<TableSchema> tables() {
    return script().tables();
  }

  /**
   * Once all tables are planned: the statement that makes one of them, perhaps under another name.
   */
  public String createTable(TableName table, TableName as) {
    return all.dialect.createTable(
        tables().stream()
            .filter(each -> each.name().equals(table))
            .findFirst()
            .orElseThrow()
            .withName(as));
  }

  /** Notes that the target has refused an optional step. */
  public synchronized void noteRefused(SchemaStep step, String words) {
    refusedLater.add(
        step.leftBehind("%s refused it: %s".formatted(all.dialect.syntax().system(), words)));
  }

  @Override
  public synchronized Waybill.Schema report() {
    return new Waybill.Schema(
        steps().stream().map(SchemaStep::sql).toList(),
        Stream.concat(script().leftBehind().stream(), refusedLater.stream()).toList());
  }

  private synchronized Script script() {
    if (script == null) {
      script = write();
    }
    return script;
  }

  private Script write() {
    List<LeftBehind> left = new ArrayList<>();
    List<SchemaStep> steps = new ArrayList<>(sequences);
    List<TableSchema> tables = List.of();
    if (isVerbatim()) {
      steps.addAll(all.dialect.adapt(all.schema.script(), left::add));
      tables = all.schema.tables();
    } else if (creates()) {
      Map<TableName, TableSchema> translated = new LinkedHashMap<>();
      for (TableSchema source : all.schema.tables()) {
        TableTranslation draft = drafted(all.names.of(source.name()));
        translated.put(source.name(), draft.result());
        left.addAll(draft.leftBehind());
      }
      tables = new ForeignKeys(all, translated, left::add).add();
      tables.forEach(table -> steps.addAll(all.dialect.steps(table)));
      steps.addAll(new Views(all, left::add).steps());
      left.addAll(refusedSequences);
    } else {
      all.schema.tables().forEach(table -> steps.addAll(restarts(table)));
    }
    for (OtherObject other : all.schema.others()) {
      List<String> own =
          other.reason() == null && all.isWithinOneSystem() ? all.dialect.own(other) : List.of();
      own.forEach(
          sql ->
              steps.add(
                  SchemaStep.of(Phase.CUT_OVER, other.kind(), other.name(), sql).asOptional()));
      if (own.isEmpty()) {
        left.add(leftBehind(other));
      }
    }
    return new Script(
        steps.stream().distinct().filter(this::isDue).sorted(comparing(SchemaStep::phase)).toList(),
        tables,
        left);
  }

  /** The identity may have been left behind when the table was made. */
  private List<SchemaStep> restarts(TableSchema source) {
    List<SchemaStep> steps = new ArrayList<>();
    for (Field field : source.fields()) {
      if (field.value() instanceof Identity identity) {
        all.dialect
            .restart(
                all.names.of(source.name()),
                all.names.column(source, field.name()),
                all.names.of(source, field, identity))
            .forEach(step -> steps.add(step.asOptional()));
      }
    }
    return steps;
  }

  private LeftBehind leftBehind(OtherObject other) {
    return new LeftBehind(
        other.kind(),
        other.table() == null || other.name().equals(other.table().name())
            ? other.name()
            : other.table() + "." + other.name(),
        other.definition(),
        requireNonNullElse(
            other.reason(),
            "Waybill does not translate it; write it anew for " + all.dialect.syntax().system()));
  }

  private boolean isDue(SchemaStep step) {
    return switch (request.scope()) {
      case WHOLE -> true;
      case BEFORE_SYNC -> step.phase() != Phase.CUT_OVER;
      case CUT_OVER -> step.phase() == Phase.CUT_OVER;
    };
  }
}
