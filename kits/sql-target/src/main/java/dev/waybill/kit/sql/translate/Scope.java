package dev.waybill.kit.sql.translate;

import dev.waybill.api.type.UniqueNames;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that an expression can see: those of its query, and then those of the ones around. */
final class Scope {

  private final @Nullable Scope outer;
  private final Map<String, Relation> relations = new LinkedHashMap<>();
  private final Map<String, Relation> commonTables = new HashMap<>();
  private final Map<String, Term> aliases = new HashMap<>();

  Scope(@Nullable Scope outer) {
    this.outer = outer;
  }

  void add(String alias, Relation relation) {
    relations.put(UniqueNames.fold(alias), relation);
  }

  void addCommonTable(String name, Relation relation) {
    commonTables.put(UniqueNames.fold(name), relation);
  }

  /** Lets a name that is no column's stand for an expression. */
  void addAlias(String name, Term term) {
    aliases.put(UniqueNames.fold(name), term);
  }

  @Nullable Relation commonTable(String name) {
    Relation own = commonTables.get(UniqueNames.fold(name));
    return own != null || outer == null ? own : outer.commonTable(name);
  }

  /** The relations of this query: all, or the one with an alias. */
  List<Relation> relations(@Nullable String alias) {
    return alias == null
        ? List.copyOf(relations.values())
        : Stream.ofNullable(relations.get(UniqueNames.fold(alias))).toList();
  }

  /** Null if there is no such column. */
  @Nullable Term column(@Nullable String qualifier, String name, TargetSql target) {
    for (Relation relation : relations(qualifier)) {
      Relation.Attribute found = relation.find(name);
      if (found != null) {
        String prefix = qualifier == null || relation.sql().isEmpty() ? "" : relation.sql() + ".";
        return new Term(
            prefix + target.quote(found.targetName()), found.kind(), null, found.caseBlind());
      }
    }
    Term alias = qualifier == null ? aliases.get(UniqueNames.fold(name)) : null;
    return alias != null || outer == null ? alias : outer.column(qualifier, name, target);
  }
}
