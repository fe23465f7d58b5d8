package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.legacy.OldTarget;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.SqlRunner;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.ValueRule;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database as a target. */
public sealed class JdbcTarget implements SqlRunner permits RepeatingTarget {
  private static final String CHANGED_COMMENT =
      " is cut, or has characters written by number, as the database cannot hold it as it is";

  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final PlanningSession planning;
  private final Map<TableName, List<JdbcColumn>> described = new HashMap<>();
  private final Map<TableName, JdbcTable> planned = new HashMap<>();

  JdbcTarget(TargetDialect dialect, PlanningSession planning) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.planning = planning;
  }

  public static OldTarget open(TargetDialect dialect) {
    PlanningSession planning = new PlanningSession(dialect.database());
    try {
      dialect.inspect(planning.get());
      return dialect instanceof RepeatingDialect repeating
          ? new RepeatingTarget(repeating, planning)
          : new JdbcTarget(dialect, planning);
    } catch (SQLException e) {
      planning.close();
      throw dialect
          .database()
          .failure("cannot load into " + dialect.database().location(), e, ErrorCode.TARGET_FAILED);
    } catch (RuntimeException e) {
      planning.close();
      throw e;
    }
  }

  @Override
  public @Nullable String schemaOf(String table) {
    try {
      return dialect.reader().defaultSchema(planning.get());
    } catch (SQLException e) {
      throw database.failure("cannot load table " + table, e, ErrorCode.TARGET_FAILED);
    }
  }

  @Override
  public int maxNameBytes() {
    return dialect.maxNameBytes();
  }

  @Override
  public TableName localName(TableName name) {
    return dialect.localName(name);
  }

  private TableName spell(TableName name) {
    return new TableName(
        name.schema() == null ? null : dialect.spell(name.schema()), dialect.spell(name.name()));
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    try {
      for (TableName spelled : Stream.of(name, spell(name)).distinct().toList()) {
        List<JdbcColumn> columns = dialect.describe(planning.get(), spelled);
        if (!columns.isEmpty()) {
          TableName stored = dialect.storedName(planning.get(), spelled);
          described.put(stored, columns);
          return new ExistingTable(
              stored,
              columns.stream()
                  .map(
                      column ->
                          new ExistingColumn(
                              column.name(), column.typeName(), column.type(), column.filling()))
                  .toList(),
              primaryKey(stored));
        }
      }
      return null;
    } catch (SQLException e) {
      throw database.failure("cannot load table " + name, e, ErrorCode.TARGET_FAILED);
    }
  }

  /** Only a merge needs it. */
  List<String> primaryKey(TableName table) throws SQLException {
    return List.of();
  }

  @Override
  public TablePlan plan(TableRequest request) {
    try {
      JdbcTable load = request.existing() == null ? planNew(request) : planExisting(request);
      planned.put(request.name(), load);
      return load.plan();
    } catch (SQLException e) {
      throw database.failure("cannot load table " + request.name(), e, ErrorCode.TARGET_FAILED);
    }
  }

  private JdbcTable planNew(TableRequest request) throws SQLException {
    TableName name = spell(request.name());
    List<JdbcColumn> columns = new ArrayList<>();
    List<String> notices = new ArrayList<>();
    for (Column column : request.columns()) {
      boolean key = request.primaryKey().contains(column.name());
      JdbcColumn stored =
          JdbcColumn.of(
              dialect.spell(column.name()),
              dialect.typeFor(column.type(), key, request),
              column.nullable() && !key,
              false,
              false);
      columns.add(stored);
      Optional.ofNullable(dialect.notice(column.type(), stored))
          .ifPresent(notice -> notices.add("column " + Texts.quote(stored.name()) + " " + notice));
      if (column.comment() != null && !dialect.keepsComment(column.comment())) {
        notices.add("the comment of column " + Texts.quote(stored.name()) + CHANGED_COMMENT);
      }
    }
    if (request.comment() != null && !dialect.keepsComment(request.comment())) {
      notices.add("the table's comment" + CHANGED_COMMENT);
    }
    List<String> statements = new ArrayList<>();
    if (name.schema() != null) {
      Optional.ofNullable(dialect.createSchema(planning.get(), name.schema()))
          .ifPresent(statements::add);
    }
    statements.addAll(dialect.createTable(name, columns, request));
    return load(request, name, columns, statements, notices);
  }

  private JdbcTable planExisting(TableRequest request) throws SQLException {
    TableName name = request.name();
    List<String> statements = new ArrayList<>();
    if (request.mode() == Mode.REPLACE) {
      for (TableName child : dialect.cascadesTo(planning.get(), name)) {
        if (described.containsKey(
            child.schema() == null ? new TableName(name.schema(), child.name()) : child)) {
          continue;
        }
        throw new LoadException(
            ErrorCode.CONSTRAINT_VIOLATED,
            "replacing the rows of table %s would change those of table %s, through a foreign key's ON DELETE action; drop that key first, or use --mode append"
                .formatted(name, Texts.quote(child.toString())));
      }
      statements.add(Ddl.deleteAll(database, name));
    }
    Map<String, JdbcColumn> byName =
        requireNonNull(described.get(name)).stream()
            .collect(
                Collectors.toMap(
                    JdbcColumn::name, column -> column, (first, second) -> first, HashMap::new));
    for (ColumnChange change : request.changes()) {
      if (change.kind() == ColumnChange.Kind.WIDEN) {
        throw new LoadException(
            ErrorCode.COLUMN_MISMATCH,
            "column %s of table %s is too narrow, and this database cannot change a column's type; make the table anew with a %s column"
                .formatted(Texts.quote(change.column()), name, change.type()));
      }
      JdbcColumn added =
          JdbcColumn.of(
              change.column(), dialect.typeFor(change.type(), false, request), true, false, false);
      byName.put(added.name(), added);
      statements.add(
          "ALTER TABLE %s ADD COLUMN %s %s"
              .formatted(database.quote(name), database.quote(added.name()), added.typeName()));
    }
    return load(
        request,
        name,
        request.columns().stream()
            .map(column -> requireNonNull(byName.get(column.name())))
            .toList(),
        statements,
        new ArrayList<>());
  }

  private JdbcTable load(
      TableRequest request,
      TableName name,
      List<JdbcColumn> columns,
      List<String> statements,
      List<String> notices)
      throws SQLException {
    List<ColumnMapping> mappings = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      JdbcColumn column = columns.get(i);
      DataType source = request.columns().get(i).type();
      DataType delivered = dialect.delivered(source, column);
      Fidelity fidelity =
          column.rule().equals(ValueRule.NONE)
              ? Fidelity.of(source, requireNonNullElse(column.type(), delivered))
              : Fidelity.LOSSY;
      mappings.add(
          new ColumnMapping(column.name(), source, column.typeName(), delivered, fidelity));
    }
    if (request.truncate() && request.existing() != null) {
      notices.add(
          "--truncate has no effect on this database: the old rows are deleted, so that a failed load keeps them");
    }
    if (needsAnotherStep(request)) {
      notices.add(
          "the database cannot publish this table in one step with the load's others, so a crash during the commit may leave only some of them loaded");
    }
    return new JdbcTable(name, columns, new TablePlan(request, mappings, statements, notices));
  }

  private boolean needsAnotherStep(TableRequest request) {
    boolean isNew = request.existing() == null;
    return !dialect.hasTransactionalDdl()
        && planned.values().stream()
            .filter(other -> !other.request().name().equals(request.name()))
            .anyMatch(other -> other.isNew() != isNew || (isNew && !dialect.renamesAtOnce()));
  }

  @Override
  public OldTransaction begin() {
    return JdbcTransaction.begin(dialect, planned, planning);
  }

  @Override
  public void execute(OldTransaction transaction, String statement) {
    ((JdbcTransaction) transaction).execute(statement);
  }

  @Override
  public boolean hasTransactionalDdl() {
    return dialect.hasTransactionalDdl();
  }

  @Override
  public void close() {
    planning.close();
  }
}
