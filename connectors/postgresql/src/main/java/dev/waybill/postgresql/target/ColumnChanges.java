package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.TypeKind;
import dev.waybill.postgresql.catalog.ColumnRules;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.PgTable.Attribute;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.catalog.TableCatalog;
import dev.waybill.postgresql.catalog.TableLocks;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PostgresTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The columns that {@code --evolve} adds to one table or changes, in the load's transaction. */
final class ColumnChanges {
  private final TableRequest request;
  private final PgTable before;
  private final List<Attribute> columns;
  private final List<String> clauses = new ArrayList<>();
  private final List<String> newLabels = new ArrayList<>();

  ColumnChanges(PgSession session, TableRequest request, PgTable before, String loadId)
      throws SQLException {
    this.request = request;
    this.before = before;
    columns = new ArrayList<>(before.columns());
    if (request.changes().isEmpty()) {
      return;
    }
    if (before.has(PgTable.Trait.VIEW, PgTable.Trait.FOREIGN)) {
      throw refusal(
          ErrorCode.INVALID_OPTION, "it is a view or a foreign table; change the table behind it");
    }
    if (TableLocks.isReadBy(session, before, loadId)) {
      throw refusal(
          ErrorCode.INVALID_OPTION,
          "this load also reads it, so ALTER TABLE would wait for ever; change the table first");
    }
    Map<String, ColumnRules> rules = ColumnRules.of(session, before);
    for (ColumnChange change : request.changes()) {
      PgType type = PostgresTypes.forNewColumn(change.type());
      String name = change.column();
      switch (change.kind()) {
        case ADD -> {
          columns.add(new Attribute(name, type.spelling(), type, ExistingColumn.Filling.OPTIONAL));
          clauses.add("ADD COLUMN " + Sql.name(name) + " " + type.spelling());
        }
        case WIDEN -> {
          Attribute old = before.column(name);
          if (change.type().kind() == TypeKind.ENUM) {
            List<String> present = requireNonNull(EnumLabels.held(session, old.type())).labels();
            newLabels.addAll(EnumLabels.additions(old.typeName(), present, change.type().labels()));
          } else {
            widen(old, type, requireNonNull(rules.get(name)));
          }
        }
        case ALLOW_NULL -> clauses.add("ALTER COLUMN " + Sql.name(name) + " DROP NOT NULL");
      }
    }
    String publication = Publications.of(session, before);
    if (publication != null) {
      throw refusal(
          ErrorCode.INVALID_OPTION,
          "publication %s carries it, and a subscriber halts at rows that its own table cannot hold; run this on each subscriber, and then here: %s"
              .formatted(
                  Texts.quote(publication), Texts.printable(String.join("; ", statements()))));
    }
  }

  private void widen(Attribute old, PgType type, ColumnRules rules) {
    if (rules.domain()) {
      throw refusal(
          ErrorCode.COLUMN_MISMATCH,
          "column %s is too narrow, and a wider type would lose the rules of its domain %s; change it by hand"
              .formatted(Texts.quote(old.name()), Texts.printable(old.typeName())));
    }
    columns.set(
        columns.indexOf(old), new Attribute(old.name(), type.spelling(), type, old.filling()));
    clauses.add(
        "ALTER COLUMN %s TYPE %s%s"
            .formatted(Sql.name(old.name()), type.spelling(), rules.collation()));
  }

  /** The table as it will be. */
  PgTable table() {
    return clauses.isEmpty() ? before : before.altered(List.copyOf(columns));
  }

  List<String> statements() {
    return Stream.concat(newLabels.stream(), alterTable().stream()).toList();
  }

  /**
   * These run before the load's transaction, as the server lets none use a label that it has added.
   */
  List<String> newLabels() {
    return newLabels;
  }

  private List<String> alterTable() {
    return clauses.isEmpty()
        ? List.of()
        : List.of("ALTER TABLE " + before.sql() + " " + String.join(", ", clauses));
  }

  void run(PgSession session) throws SQLException {
    for (String statement : alterTable()) {
      session.execute("LOCK TABLE " + before.sql() + " IN ACCESS EXCLUSIVE MODE");
      // Had another load widened a column further, this statement would round its values.
      PgTable now = new TableCatalog().find(session, new TableName(before.schema(), before.name()));
      if (now == null || !now.columns().equals(before.columns())) {
        throw refusal(ErrorCode.CONFLICT, "its columns changed while this load began; load again");
      }
      try {
        session.execute(statement);
      } catch (SQLException e) {
        if (!ServerErrors.is(e, "0A000", "42P16", "42804", "42809")) {
          throw e;
        }
        throw refusal(
            ErrorCode.COLUMN_MISMATCH,
            ServerErrors.text(e)
                + "; drop what depends on the column, load again, and create that anew");
      }
    }
  }

  private LoadException refusal(ErrorCode code, String reason) {
    return new LoadException(
        code, "cannot evolve table " + Texts.quote(request.name().toString()) + ": " + reason);
  }
}
