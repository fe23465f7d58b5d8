package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.type.ValueRule;
import dev.waybill.jdbc.type.ValueRules;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.kit.sql.schema.SchemaMigration;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes a target's tables, and decides their columns and DDL. It writes nothing. */
final class JdbcPlanner {
  private static final String CHANGED_COMMENT =
      " is cut, or has characters written by number, as the database cannot hold it as it is";

  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final TargetSessions sessions;
  private final Map<TableName, List<JdbcColumn>> described = new HashMap<>();
  private final Map<TableName, JdbcTable> planned = new HashMap<>();
  private boolean historyRequired;

  /** Both null unless the load is a migration. */
  private @Nullable SchemaMigration migration;

  private @Nullable JdbcDdl ddl;

  JdbcPlanner(TargetDialect dialect, TargetSessions sessions) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.sessions = sessions;
  }

  void migrate(SchemaMigration planned, JdbcDdl itsDdl) {
    migration = planned;
    ddl = itsDdl;
  }

  @Nullable SchemaMigration migration() {
    return migration;
  }

  /** The statements that create a new table, under its own name or that of a stage. */
  List<String> definition(JdbcTable table, TableName name) {
    return migration == null
        ? dialect.createTable(name, table.storedColumns(), table.request())
        : List.of(migration.createTable(table.request().name(), name));
  }

  /** Notes that later loads will depend on this one's entry in the history. */
  void requireHistory() {
    historyRequired = true;
  }

  boolean isHistoryRequired() {
    return historyRequired;
  }

  /**
   * How new tables get their rows. Where DDL commits, they are renamed into place, unless the rows
   * and a required entry in the history could then be published apart.
   */
  NewSqlTable.Creation creation() {
    if (dialect.hasTransactionalDdl()) {
      return NewSqlTable.Creation.IN_PLACE;
    }
    boolean oneStep = dialect.renamesAtOnce() && tables().stream().allMatch(JdbcTable::isNew);
    return oneStep || !historyRequired ? NewSqlTable.Creation.RENAME : NewSqlTable.Creation.COPY;
  }

  /** The latest plan for the table of a request. */
  JdbcTable table(TableName requested) {
    return requireNonNull(planned.get(requested));
  }

  Collection<JdbcTable> tables() {
    return planned.values();
  }

  @Nullable ExistingTable describe(TableName name) throws SQLException {
    JdbcSession session = sessions.planning();
    for (TableName spelled : Stream.of(name, dialect.spell(name)).distinct().toList()) {
      List<JdbcColumn> columns = dialect.describe(session, spelled);
      if (!columns.isEmpty()) {
        TableName stored = dialect.storedName(session, spelled);
        described.put(stored, columns);
        return new ExistingTable(
            stored,
            columns.stream().map(JdbcColumn::asExisting).toList(),
            dialect.primaryKey(session, stored));
      }
    }
    return null;
  }

  TablePlan plan(TableRequest request, TableWork work) throws SQLException {
    Draft draft = new Draft(request, work);
    if (request.existing() == null) {
      draft.create();
    } else {
      draft.change();
    }
    JdbcTable table = draft.finish();
    planned.put(request.name(), table);
    return table.plan();
  }

  /** One table's plan while it is made. */
  private final class Draft {
    private final TableRequest request;
    private final TableWork work;
    private final TableName name;
    private final List<JdbcColumn> columns = new ArrayList<>();
    private final List<String> statements = new ArrayList<>();
    private final List<String> notices = new ArrayList<>();
    private final Map<ColumnChange, List<String>> alterations = new HashMap<>();

    Draft(TableRequest request, TableWork work) {
      this.request = request;
      this.work = work;
      name =
          request.existing() == null && request.dropped() == null
              ? dialect.spell(request.name())
              : request.name();
    }

    void create() throws SQLException {
      if (request.dropped() != null) {
        dropOld();
      }
      for (Column column : request.columns()) {
        boolean primary = request.primaryKey().contains(column.name());
        boolean key =
            primary || (work.newIndex().contains(column.name()) && !dialect.indexesLongText());
        JdbcColumnType type =
            migration == null
                ? dialect.typeFor(column.type(), key, request)
                : requireNonNull(ddl)
                    .type(migration.wanted(request.name(), column), column.type(), request);
        columns.add(newColumn(column.name(), column.type(), type, column.nullable() && !primary));
        if (column.comment() != null && !dialect.keepsComment(column.comment())) {
          notices.add(
              "the comment of column "
                  + Texts.quote(dialect.spell(column.name()))
                  + CHANGED_COMMENT);
        }
      }
      if (request.comment() != null && !dialect.keepsComment(request.comment())) {
        notices.add("the table's comment" + CHANGED_COMMENT);
      }
      if (name.schema() != null) {
        Optional.ofNullable(dialect.createSchema(sessions.planning(), name.schema()))
            .ifPresent(statements::add);
      }
      statements.addAll(dialect.createTable(name, columns, request));
    }

    private void dropOld() throws SQLException {
      if (!dialect.hasTransactionalDdl() && (!dialect.renamesAtOnce() || historyRequired)) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "this database cannot recreate table %s in one step%s; use --mode replace --evolve, or drop the table first"
                .formatted(name, dialect.renamesAtOnce() ? " with its cursor or load id" : ""));
      }
      if (TableKeys.isReferredTo(sessions.planning(), dialect.schemaOf(name), name.name())) {
        throw new LoadException(
            ErrorCode.CONSTRAINT_VIOLATED,
            "cannot recreate table %s, as a foreign key refers to it; drop that key first, or use --mode replace --evolve"
                .formatted(name));
      }
      statements.add("DROP TABLE " + database.quote(name));
    }

    private JdbcColumn newColumn(
        String requested, DataType type, JdbcColumnType declared, boolean nullable) {
      JdbcColumn column = JdbcColumn.of(dialect.spell(requested), declared, nullable, false, false);
      Optional.ofNullable(dialect.notice(type, column))
          .ifPresent(notice -> notices.add("column " + Texts.quote(column.name()) + " " + notice));
      return column;
    }

    void change() throws SQLException {
      Map<String, JdbcColumn> byName = new HashMap<>();
      requireNonNull(described.get(name))
          .forEach(column -> byName.putIfAbsent(column.name(), column));
      for (ColumnChange change : request.changes()) {
        byName.put(
            change.column(),
            switch (change.kind()) {
              case ADD -> add(change);
              case WIDEN -> widen(change, requireNonNull(byName.get(change.column())));
              case ALLOW_NULL -> allowNull(change, requireNonNull(byName.get(change.column())));
            });
        statements.addAll(alterations.getOrDefault(change, List.of()));
      }
      request.columns().forEach(column -> columns.add(requireNonNull(byName.get(column.name()))));
      work.lookupKey().forEach(key -> requireJoinable(requireNonNull(byName.get(key))));
      if (work.makesRoom()) {
        requireNoCascades();
      }
      if (work.deletesAll()) {
        statements.add(Ddl.deleteAll(database, name));
      }
      if (work.mayTruncate()) {
        notices.add(
            "--truncate has no effect on this database: the old rows are deleted, so that a failed load keeps them");
      }
    }

    private JdbcColumn add(ColumnChange change) {
      JdbcColumn added =
          newColumn(
              change.column(), change.type(), dialect.typeFor(change.type(), false, request), true);
      alterations.put(change, List.of(dialect.addColumn(name, added, change.type())));
      return added;
    }

    private JdbcColumn allowNull(ColumnChange change, JdbcColumn old) throws SQLException {
      if (!old.nullable()) {
        alterations.put(change, List.of(dialect.allowNull(sessions.planning(), name, old)));
      }
      return new JdbcColumn(old.name(), old.declared(), true, old.filling());
    }

    private JdbcColumn widen(ColumnChange change, JdbcColumn old) throws SQLException {
      TargetDialect.WiderColumn wider =
          dialect.widen(sessions.planning(), request, old, change.type());
      // A dialect keeps as text what it has no type for, and numbers must not turn into that.
      if (wider == null
          || (wider.column().holdsText()
              && !old.holdsText()
              && change.type().kind() != TypeKind.VARCHAR)) {
        throw new LoadException(
            ErrorCode.COLUMN_MISMATCH,
            "column %s of table %s is too narrow, and this database cannot change a column's type from %s to %s; load it anew with --mode recreate"
                .formatted(Texts.quote(old.name()), name, old.typeName(), change.type()));
      }
      if (!wider.statements().isEmpty()) {
        alterations.put(change, wider.statements());
      } else {
        notices.add(
            "column %s stays declared as %s, which holds the wider values too"
                .formatted(Texts.quote(old.name()), old.typeName()));
      }
      return wider.column();
    }

    private void requireJoinable(JdbcColumn key) {
      if (!dialect.merges().canJoin(key)) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "cannot merge into table %s by column %s, as the database cannot join on its type %s; give it a type of limited length, or choose another --key"
                .formatted(name, Texts.quote(key.name()), key.typeName()));
      }
    }

    private void requireNoCascades() throws SQLException {
      for (TableName child : dialect.cascadesTo(sessions.planning(), name)) {
        if (work.deletesSome()
            || !described.containsKey(
                child.schema() == null ? new TableName(name.schema(), child.name()) : child)) {
          throw new LoadException(
              ErrorCode.CONSTRAINT_VIOLATED,
              "replacing the rows of table %s would change those of table %s, through a foreign key's ON DELETE action; drop that key first, or use --mode append"
                  .formatted(name, Texts.quote(child.toString())));
        }
      }
    }

    JdbcTable finish() {
      if (!request.mergeKey().isEmpty() && !dialect.keepsNegativeZero()) {
        columns.replaceAll(
            column -> column.holdsFloats() ? column.withRule(ValueRules.noNegativeZero()) : column);
      }
      List<ColumnMapping> mappings = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        mappings.add(mapping(request.columns().get(i), columns.get(i)));
      }
      if (needsAnotherStep()) {
        notices.add(
            "the database cannot publish this table in one step with the load's others, so a crash during the commit may leave only some of them loaded");
      }
      TablePlan plan = new TablePlan(request, mappings, statements, notices);
      if (plan.marksAbsent()) {
        JdbcColumnType marks =
            new JdbcColumnType("VARCHAR(" + (mappings.size() + 1) + ")", DataType.VARCHAR);
        columns.add(JdbcColumn.of(Write.Merge.ABSENT, marks, true, false, false));
      }
      return new JdbcTable(name, columns, plan, alterations);
    }

    private ColumnMapping mapping(Column requested, JdbcColumn column) {
      DataType source = requested.type();
      DataType delivered = dialect.delivered(source, column);
      Fidelity fidelity =
          column.rule().equals(ValueRule.NONE)
              ? Fidelity.of(source, requireNonNullElse(column.type(), delivered))
              : Fidelity.LOSSY;
      return new ColumnMapping(column.name(), source, column.typeName(), delivered, fidelity);
    }

    private boolean needsAnotherStep() {
      boolean isNew = request.existing() == null;
      return !dialect.hasTransactionalDdl()
          && !historyRequired
          && planned.values().stream()
              .filter(other -> !other.request().name().equals(request.name()))
              .anyMatch(other -> other.isNew() != isNew || (isNew && !dialect.renamesAtOnce()));
    }
  }
}
