package dev.waybill.postgresql.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.kit.sql.schema.SchemaMigration;
import dev.waybill.kit.sql.translate.Tokens;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.schema.QualifiedNames;
import dev.waybill.postgresql.stage.LoadSessions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a migration before its commit. Each has its own name and definition, in a schema
 * that no other role may use, so that several connections can fill and index it.
 */
public final class HiddenTables {

  static final String CANNOT_MIGRATE = "cannot make the schema";
  private static final int STEPS_PER_COMMIT = 100;

  private final SchemaMigration migration;
  private final PostgresDdl ddl;
  private final MigrationJournal journal;
  private final Map<TableName, List<SchemaStep>> byTable = new HashMap<>();
  private final Set<TableName> hidden = new LinkedHashSet<>();
  private @Nullable LoadSessions openedIn;
  private volatile boolean exists;

  private HiddenTables(
      SchemaMigration migration, PostgresDdl ddl, MigrationJournal journal, boolean exists) {
    this.migration = migration;
    this.ddl = ddl;
    this.journal = journal;
    this.exists = exists;
  }

  /**
   * Starts to plan a migration. First it removes what dead ones have left, which would stand in the
   * way of its own objects.
   *
   * @param sessions gives those of the present attempt
   */
  public static HiddenTables start(MigrationRequest request, Supplier<LoadSessions> sessions) {
    MigrationJournal journal = MigrationJournal.of(request.origin());
    boolean writes = !request.dryRun() && request.scope() != MigrationRequest.Scope.CUT_OVER;
    if (writes) {
      sessions
          .get()
          .store(
              CANNOT_MIGRATE, session -> journal.claim(session, sessions.get(), request.resumes()));
    }
    boolean exists = writes && sessions.get().read(CANNOT_MIGRATE, journal::exists);
    PostgresDdl ddl = new PostgresDdl(sessions);
    return new HiddenTables(new SchemaMigration(request, ddl), ddl, journal, exists);
  }

  public SchemaMigration migration() {
    return migration;
  }

  /** The table of notes for {@code --resume}; null while there is none. */
  public @Nullable String notes() {
    return exists ? journal.notes() : null;
  }

  /** Makes what the tables need, and those that need each other. All tables must be planned. */
  public synchronized void open(LoadSessions sessions) {
    if (sessions.equals(openedIn)) {
      return;
    }
    openedIn = sessions;
    byTable.clear();
    hidden.clear();
    for (SchemaStep step : migration.steps()) {
      if (step.table() != null) {
        byTable.computeIfAbsent(step.table(), any -> new ArrayList<>()).add(step);
      }
      if (createsTable(step)) {
        step.touched().forEach(table -> hidden.add(ddl.qualified(table)));
      }
    }
    sessions.store(CANNOT_MIGRATE, this::makePrerequisites);
  }

  private static boolean createsTable(SchemaStep step) {
    return step.kind().equals("table");
  }

  private void makePrerequisites(PgSession session) throws SQLException {
    requireNoSubscribers(session);
    if (!journal.exists(session)) {
      journal.create(session);
    }
    exists = true;
    for (String schema : hidden.stream().map(table -> hide(table).schema()).distinct().toList()) {
      session.execute("CREATE SCHEMA IF NOT EXISTS " + Sql.name(requireNonNull(schema)));
    }
    List<SchemaStep> steps =
        migration.steps().stream()
            .filter(step -> step.phase() == Phase.BEFORE_TABLES)
            .filter(journal.done(session).negate())
            .toList();
    for (int from = 0; from < steps.size(); from += STEPS_PER_COMMIT) {
      Steps.run(
          session,
          steps.subList(from, Math.min(steps.size(), from + STEPS_PER_COMMIT)),
          step -> Stream.concat(statements(step).stream(), Stream.of(journal.note(step))).toList(),
          migration);
      session.commitAndChain();
    }
  }

  private void requireNoSubscribers(PgSession session) throws SQLException {
    Publications publications = new Publications(session);
    for (TableName table : hidden) {
      String schema = requireNonNull(table.schema());
      if (publications.wouldHaltAt(schema)) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "publication %s would send the new tables to subscribers that lack them, and halt those; migrate first, and subscribe afterwards"
                .formatted(Texts.quote(requireNonNull(publications.ofNewTablesIn(schema)))));
      }
    }
  }

  /** Where a table is until the commit. */
  public TableName hide(TableName table) {
    return new TableName(
        journal.hidden(requireNonNull(ddl.qualified(table).schema())), table.name());
  }

  /** For SQL: a hidden table's own rows. */
  public String rows(TableName table) {
    return (isPartitioned(table) ? "" : "ONLY ") + ddl.table(hide(table));
  }

  public boolean isPartitioned(TableName table) {
    return steps(table, Phase.BEFORE_TABLES, Phase.TABLE).stream()
        .filter(step -> step.touched().contains(table) && step.sql().contains("PARTITION BY"))
        .anyMatch(
            step -> {
              Tokens tokens = new Tokens(step.sql(), ddl.syntax());
              tokens.until("PARTITION");
              return tokens.accept("PARTITION", "BY");
            });
  }

  /** Whether a table is made with others, ahead of all rows. */
  public boolean isRelated(TableName table) {
    return steps(table, Phase.TABLE).isEmpty();
  }

  List<SchemaStep> steps(TableName table, Phase... phases) {
    return byTable.getOrDefault(table, List.of()).stream()
        .filter(step -> List.of(phases).contains(step.phase()))
        .toList();
  }

  /**
   * A step's statements before the commit. A table is made under its own name and moved at once, so
   * that it gets its schema's default privileges.
   */
  List<String> statements(SchemaStep step) {
    List<TableName> made =
        createsTable(step) ? step.touched().stream().map(ddl::qualified).toList() : List.of();
    StringBuilder sql = new StringBuilder();
    int done = 0;
    for (QualifiedNames.Found found : QualifiedNames.in(step.sql())) {
      if (hidden.contains(found.name()) && !made.contains(found.name())) {
        sql.append(step.sql(), done, found.start())
            .append(Sql.name(requireNonNull(hide(found.name()).schema())));
        done = found.end();
      }
    }
    return Stream.concat(
            Stream.of(sql + step.sql().substring(done)), made.stream().map(this::hiding))
        .toList();
  }

  /**
   * A table brings an array type, which has its name after an underscore, cut to length. A move
   * fails if that is taken, where a rename finds another.
   */
  private String hiding(TableName table) {
    String name = table.name();
    boolean mayClash =
        name.getBytes(UTF_8).length >= Sql.MAX_NAME_BYTES - 1
            || name.startsWith("_")
            || hidden.contains(new TableName(table.schema(), "_" + name));
    if (!mayClash) {
      return move(table, hide(table));
    }
    TableName moving =
        new TableName(
            table.schema(), "_waybill_stage_" + UUID.nameUUIDFromBytes(name.getBytes(UTF_8)));
    return String.join(
        "; ", rename(table, moving), move(moving, hide(table)), rename(hide(moving), table));
  }

  private String rename(TableName from, TableName to) {
    return "ALTER TABLE %s RENAME TO %s".formatted(ddl.table(from), Sql.name(to.name()));
  }

  private String move(TableName from, TableName to) {
    return "ALTER TABLE %s SET SCHEMA %s"
        .formatted(ddl.table(from), Sql.name(requireNonNull(to.schema())));
  }

  /** Makes a table, unless it was made with others. */
  public void create(PgSession session, TableName table) throws SQLException {
    Steps.run(session, steps(table, Phase.TABLE), this::statements, migration);
  }

  /** Makes a table, or empties it, whatever an earlier run has left. */
  public void recreate(PgSession session, TableName table) throws SQLException {
    session.execute(
        isRelated(table)
            ? "TRUNCATE " + rows(table)
            : "DROP TABLE IF EXISTS " + ddl.table(hide(table)));
    create(session, table);
  }

  /** Within the load's transaction: gives the tables their schemas. */
  void show(PgSession session) throws SQLException {
    List<SchemaStep> moves =
        hidden.stream()
            .map(
                table ->
                    SchemaStep.of(
                        Phase.AFTER_TABLES, "table", table.toString(), move(hide(table), table)))
            .toList();
    Steps.run(session, moves, step -> List.of(step.sql()), migration);
  }

  /** Within the load's transaction, as its last step. */
  public void dropSchemas(PgSession session) throws SQLException {
    journal.dropSchemas(session);
  }

  /** After a failure: removes all, unless a later run is to go on with it. */
  public void discard(PgSession session) throws SQLException {
    if (openedIn != null && !migration.request().resumes()) {
      session.claim(List.of(journal.key));
      if (journal.exists(session)) {
        journal.undo(session);
      }
    }
  }
}
