package dev.waybill.postgresql.schema;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.kit.sql.schema.ParentsFirst;
import dev.waybill.kit.sql.translate.Tokens;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts a dump's entries into the phases of a migration. It changes none of their SQL. */
final class DumpScript {

  private static final String[] OWNED = {
    "TABLE",
    "VIEW",
    "MATERIALIZED VIEW",
    "SEQUENCE",
    "FOREIGN TABLE",
    "FUNCTION",
    "PROCEDURE",
    "AGGREGATE",
    "TYPE",
    "DOMAIN",
    "SCHEMA",
    "COLLATION",
    "CONVERSION",
    "OPERATOR",
    "OPERATOR CLASS",
    "OPERATOR FAMILY",
    "STATISTICS",
    "TEXT SEARCH DICTIONARY",
    "TEXT SEARCH CONFIGURATION",
    "SERVER",
    "FOREIGN DATA WRAPPER",
    "EVENT TRIGGER",
    "PROCEDURAL LANGUAGE"
  };

  private final PgSession session;
  private final List<DumpEntry> entries;
  private final Map<TableName, TableName> loadedAs;
  private final Consumer<OtherObject> leftBehind;
  private final Map<Integer, DumpEntry> byId = new HashMap<>();

  /** What tables and their indexes need, with those themselves. */
  private final Set<Integer> early;

  /** The tables that need another, or that something early other than an index needs. */
  private final Set<TableName> related = new HashSet<>();

  private final List<SchemaStep> steps = new ArrayList<>();

  DumpScript(
      PgSession session,
      List<DumpEntry> entries,
      DumpSelection selection,
      Consumer<OtherObject> leftBehind) {
    this.session = session;
    this.entries = entries;
    this.leftBehind = leftBehind;
    loadedAs = selection.loadedAs();
    entries.forEach(entry -> byId.put(entry.id(), entry));
    early =
        ParentsFirst.withAncestors(
            entries.stream()
                .filter(
                    entry ->
                        entry.is("TABLE", "TABLE ATTACH", "SCHEMA", "EXTENSION", "CAST")
                            || isIndexOfTable(entry))
                .map(DumpEntry::id)
                .toList(),
            id -> needs(byId.get(id)).map(DumpEntry::id).toList());
    for (DumpEntry entry : entries) {
      if (early.contains(entry.id()) && !isIndexOfTable(entry)) {
        List<TableName> tables =
            needs(entry).filter(need -> need.is("TABLE")).map(DumpEntry::relation).toList();
        related.addAll(tables);
        if (entry.is("TABLE") && !tables.isEmpty()) {
          related.add(entry.relation());
        }
      }
    }
  }

  private Stream<DumpEntry> needs(@Nullable DumpEntry entry) {
    return entry == null
        ? Stream.empty()
        : entry.needs().stream().flatMap(id -> Stream.ofNullable(byId.get(id)));
  }

  /** An index needs its table first of all, and a materialised view is none. */
  private boolean isIndexOfTable(DumpEntry entry) {
    return entry.is("INDEX", "CONSTRAINT")
        && needs(entry).noneMatch(need -> need.is("MATERIALIZED VIEW"))
        && needs(entry).anyMatch(need -> need.is("TABLE"));
  }

  private List<TableName> tablesIn(String sql) {
    return QualifiedNames.in(sql).stream()
        .map(QualifiedNames.Found::name)
        .filter(loadedAs::containsKey)
        .toList();
  }

  List<SchemaStep> steps() throws SQLException {
    for (DumpEntry entry : entries) {
      if (!entry.sql().isBlank() && !entry.sql().startsWith("-- *not*")) {
        add(entry);
      }
      if (entry.is(OWNED) && !entry.owner().isEmpty()) {
        addOwner(entry);
      }
      if (!entry.tablespace().isEmpty()) {
        leftBehind.accept(
            new OtherObject(
                "tablespace of " + entry.kind(),
                null,
                entry.name(),
                "TABLESPACE " + entry.tablespace(),
                "a tablespace is a place on the source's disk"));
      }
    }
    setSequences();
    refreshViews();
    return steps;
  }

  private static SchemaStep step(Phase phase, DumpEntry entry, String sql) {
    return SchemaStep.of(phase, entry.kind(), entry.name(), sql.strip().replaceFirst(";\\z", ""));
  }

  private void add(DumpEntry entry) {
    String sql = entry.sql();
    if (!entry.accessMethod().isEmpty() && !entry.accessMethod().equals("heap")) {
      sql =
          "SET LOCAL default_table_access_method = %s;\n%sSET LOCAL default_table_access_method TO DEFAULT"
              .formatted(Sql.name(entry.accessMethod()), sql);
    }
    if (entry.is("TABLE")) {
      TableName table = entry.relation();
      steps.add(
          step(related.contains(table) ? Phase.BEFORE_TABLES : Phase.TABLE, entry, sql)
              .on(loadedAs.get(table), List.of(table)));
    } else if (isIndexOfTable(entry)) {
      TableName table = tablesIn(sql).get(0);
      steps.add(
          step(entry.is("INDEX") ? Phase.INDEX : Phase.KEY, entry, sql)
              .on(loadedAs.get(table), List.of(table)));
    } else if (entry.is("FK CONSTRAINT")
        && !waitsForLastRow(entry)
        && tablesIn(sql).stream().noneMatch(related::contains)) {
      // A key of a partitioned table needs its partitions' indexes attached, which comes later.
      steps.add(step(Phase.FOREIGN_KEY, entry, sql).on(null, tablesIn(sql)));
    } else if (early.contains(entry.id())) {
      steps.add(
          step(Phase.BEFORE_TABLES, entry, sql)
              .undoneBy(entry.drop().startsWith("DROP ") ? entry.drop() : null));
    } else if (entry.is("ACL") && !sql.contains("SET SESSION AUTHORIZATION")) {
      // A role that the target lacks is to cost only its own privileges.
      Tokens statements = new Tokens(sql, PostgresCatalog.SYNTAX);
      while (!statements.atEnd()) {
        steps.add(step(Phase.AFTER_TABLES, entry, statements.until(";")).asOptional());
        statements.accept(";");
      }
    } else {
      SchemaStep step =
          step(waitsForLastRow(entry) ? Phase.CUT_OVER : Phase.AFTER_TABLES, entry, sql);
      steps.add(
          entry.is("ACL", "DEFAULT ACL", "COMMENT", "SECURITY LABEL", "EVENT TRIGGER")
              ? step.asOptional()
              : step);
    }
  }

  /**
   * The log has what triggers and rules have done in the source, so they must not do it again. A
   * constraint that is NOT VALID would refuse an old row that a sync writes once more.
   */
  private boolean waitsForLastRow(DumpEntry entry) {
    return entry.is("TRIGGER", "EVENT TRIGGER")
        || (entry.is("CHECK CONSTRAINT", "FK CONSTRAINT")
            && entry.sql().strip().endsWith(" NOT VALID;"))
        || (entry.is("RULE") && !entry.isQueryOfView())
        || (entry.is("COMMENT", "SECURITY LABEL") && needs(entry).anyMatch(this::waitsForLastRow));
  }

  private void addOwner(DumpEntry entry) {
    String object = entry.is("SCHEMA") ? "DROP SCHEMA " + Sql.name(entry.tag()) : entry.drop();
    if (!object.startsWith("DROP ")) {
      return;
    }
    SchemaStep step =
        SchemaStep.of(
            waitsForLastRow(entry) ? Phase.CUT_OVER : Phase.AFTER_TABLES,
            "owner",
            entry.name(),
            "ALTER %s OWNER TO %s"
                .formatted(
                    object.substring("DROP ".length()).strip().replaceFirst("( CASCADE)?;\\z", ""),
                    Sql.name(entry.owner())));
    // Such a function would run with the rights of whoever migrates.
    steps.add(entry.sql().contains(" SECURITY DEFINER") ? step : step.asOptional());
  }

  private void setSequences() throws SQLException {
    List<DumpEntry> sequences = entries.stream().filter(entry -> entry.is("SEQUENCE")).toList();
    Map<Long, SequenceState> states =
        SequenceState.read(session, sequences.stream().map(DumpEntry::oid).toList());
    for (DumpEntry sequence : sequences) {
      SequenceState state = requireNonNull(states.get(sequence.oid()));
      steps.add(
          step(
              Phase.CUT_OVER,
              sequence,
              "SELECT pg_catalog.setval(%s, %s, %s)"
                  .formatted(
                      Sql.literal(Sql.name(sequence.schema(), sequence.tag())),
                      state.last(),
                      state.isCalled())));
    }
  }

  private void refreshViews() throws SQLException {
    List<Long> filled =
        session.query(
            "SELECT oid FROM pg_class WHERE relkind = 'm' AND relispopulated",
            row -> row.getLong(1));
    for (DumpEntry entry : entries) {
      if (entry.is("MATERIALIZED VIEW") && filled.contains(entry.oid())) {
        steps.add(
            SchemaStep.of(
                    Phase.CUT_OVER,
                    "rows of materialized view",
                    entry.name(),
                    "REFRESH MATERIALIZED VIEW " + Sql.name(entry.schema(), entry.tag()))
                .asOptional());
      }
    }
  }
}
