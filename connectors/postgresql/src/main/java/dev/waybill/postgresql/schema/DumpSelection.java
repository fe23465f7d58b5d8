package dev.waybill.postgresql.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.source.TableSelection;
import dev.waybill.kit.sql.schema.ParentsFirst;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Picks from a dump what belongs to the chosen tables.
 *
 * @param loadedAs for each chosen table, and each partition or child whose rows come with one, the
 *     table that is loaded
 */
public record DumpSelection(TableSelection selection, Map<TableName, TableName> loadedAs) {

  /** These belong to their table alone, and go with it unlisted. */
  private static final String[] PARTS = {
    "TABLE",
    "TABLE ATTACH",
    "INDEX",
    "INDEX ATTACH",
    "CONSTRAINT",
    "CHECK CONSTRAINT",
    "FK CONSTRAINT",
    "DEFAULT",
    "SEQUENCE",
    "SEQUENCE OWNED BY",
    "TRIGGER",
    "RULE",
    "POLICY",
    "ROW SECURITY",
    "STATISTICS",
    "COMMENT",
    "ACL"
  };

  List<DumpEntry> choose(List<DumpEntry> all, Consumer<OtherObject> leftBehind) {
    // A view in a circle of needs is dumped as a stand-in, and gets its query from a later rule.
    Map<Integer, String> standIns = new HashMap<>();
    while (true) {
      int known = standIns.size();
      List<OtherObject> left = new ArrayList<>();
      List<DumpEntry> chosen = choose(all, standIns, left::add);
      if (standIns.size() == known) {
        left.forEach(leftBehind);
        return chosen;
      }
    }
  }

  /**
   * @param standIns the views whose query cannot be made, each with what it lacks. It may grow
   */
  private List<DumpEntry> choose(
      List<DumpEntry> all, Map<Integer, String> standIns, Consumer<OtherObject> leftBehind) {
    Map<Integer, DumpEntry> byId = new HashMap<>();
    all.forEach(entry -> byId.put(entry.id(), entry));
    Set<Integer> wanted = wanted(all, byId);
    // For each entry that is left out, the table or view on whose account. Needs come first in a
    // dump.
    Map<Integer, String> lacks = new HashMap<>();
    List<DumpEntry> chosen = new ArrayList<>();
    for (DumpEntry entry : all) {
      String missing =
          entry.needs().stream()
              .flatMap(need -> Stream.ofNullable(lacks.get(need)))
              .findFirst()
              .orElse(null);
      if (isUnchosen(entry) || !wanted.contains(entry.id()) || isOfDatabase(entry)) {
        lacks.put(entry.id(), entry.name());
      } else if (standIns.containsKey(entry.id())) {
        lacks.put(entry.id(), standIns.get(entry.id()));
      } else if (missing != null && entry.is("TABLE")) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "table %s cannot be made without %s; migrate both, or leave both out with --exclude"
                .formatted(entry.relation(), Texts.printable(missing)));
      } else if (missing != null) {
        lacks.put(entry.id(), missing);
        if (entry.isQueryOfView()) {
          all.stream()
              .filter(view -> view.is("VIEW") && entry.name().equals(view.name()))
              .forEach(view -> standIns.putIfAbsent(view.id(), missing));
        }
        if (!entry.is(PARTS) || isOfChosenTable(entry) || entry.isQueryOfView()) {
          leftBehind.accept(
              entry.leftBehind(
                  "it needs %s, which is not part of the migration"
                      .formatted(Texts.printable(missing))));
        }
      } else if (isForAnother(entry, leftBehind)) {
        lacks.put(entry.id(), entry.name());
      } else {
        chosen.add(entry);
      }
    }
    return chosen;
  }

  private boolean isUnchosen(DumpEntry entry) {
    return entry.is("TABLE")
        ? !loadedAs.containsKey(entry.relation())
        : entry.is("VIEW", "MATERIALIZED VIEW", "FOREIGN TABLE")
            && selection.excludes(entry.relation());
  }

  /** Such an entry's tag starts with its table's name. */
  private boolean isOfChosenTable(DumpEntry entry) {
    return entry.is("FK CONSTRAINT", "TRIGGER", "RULE", "POLICY", "DEFAULT", "CHECK CONSTRAINT")
        && loadedAs.keySet().stream()
            .anyMatch(
                table ->
                    entry.schema().equals(table.schema())
                        && entry.tag().startsWith(table.name() + " "));
  }

  /** The target has a name and an encoding of its own, and the log of a sync is the source's. */
  private static boolean isOfDatabase(DumpEntry entry) {
    return entry.is("ENCODING", "STDSTRINGS", "SEARCHPATH")
        || (entry.is("COMMENT", "ACL", "SECURITY LABEL") && entry.tag().startsWith("DATABASE "))
        || entry.is("DATABASE")
        || (entry.is("PUBLICATION") && entry.tag().startsWith("waybill_"))
        || (entry.type().startsWith("PUBLICATION ") && entry.tag().startsWith("waybill_"));
  }

  /** Lists what a migration must not make, and returns whether this is such. */
  private static boolean isForAnother(DumpEntry entry, Consumer<OtherObject> leftBehind) {
    if (entry.is("USER MAPPING")) {
      leftBehind.accept(
          new OtherObject(
              entry.kind(), null, entry.name(), "", "it may hold a password; create it anew"));
    } else if (entry.is("DATABASE PROPERTIES")) {
      leftBehind.accept(
          entry.leftBehind(
              "they are the settings of another database; give the target those that it needs"));
    } else if (entry.type().startsWith("PUBLICATION")) {
      leftBehind.accept(entry.leftBehind("its subscribers follow the source; create it anew"));
    } else {
      return false;
    }
    return true;
  }

  /** With patterns: what stands in the schemas of the chosen tables, and all that this needs. */
  private Set<Integer> wanted(List<DumpEntry> all, Map<Integer, DumpEntry> byId) {
    Set<String> schemas =
        loadedAs.keySet().stream().map(table -> requireNonNull(table.schema())).collect(toSet());
    List<Integer> roots =
        all.stream()
            .filter(
                entry ->
                    selection.patterns().isEmpty()
                        || schemas.contains(entry.schema())
                        || (entry.schema().isEmpty() && !entry.is("SCHEMA"))
                        || entry.is("ACL", "COMMENT"))
            .filter(entry -> !isUnchosen(entry))
            .map(DumpEntry::id)
            .toList();
    return ParentsFirst.withAncestors(
        roots,
        id -> {
          DumpEntry entry = byId.get(id);
          return entry == null || entry.is("ACL", "COMMENT") ? List.of() : entry.needs();
        });
  }
}
