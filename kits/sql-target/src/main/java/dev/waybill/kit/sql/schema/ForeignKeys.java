package dev.waybill.kit.sql.schema;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LeftBehind;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.kit.sql.translate.UntranslatableException;
import dev.waybill.kit.sql.translate.ValueKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Gives the translated tables those of their foreign keys that the target can hold. */
final class ForeignKeys {

  private final Translations all;
  private final Consumer<LeftBehind> refused;

  /** By the source's names. */
  private final Map<TableName, TableSchema> tables;

  private final Map<TableName, Set<TableName>> parents = new HashMap<>();

  ForeignKeys(
      Translations all, Map<TableName, TableSchema> translated, Consumer<LeftBehind> refused) {
    this.all = all;
    this.refused = refused;
    tables = new LinkedHashMap<>(translated);
  }

  /** The tables with their keys. Where the target takes no circles, parents come first. */
  List<TableSchema> add() {
    for (TableSchema child : all.schema.tables()) {
      for (Reference key : child.references()) {
        try {
          add(child, key);
        } catch (UntranslatableException e) {
          refused.accept(
              new LeftBehind(
                  "foreign key", nameOf(child, key), Clauses.PLAIN.reference(key), e.getMessage()));
        }
      }
    }
    List<TableName> order = List.copyOf(tables.keySet());
    return (all.dialect.takesCircles()
            ? order
            : ParentsFirst.order(order, name -> parents.getOrDefault(name, Set.of())))
        .stream().map(name -> requireNonNull(tables.get(name))).toList();
  }

  private static String nameOf(TableSchema child, Reference key) {
    return child.name()
        + "."
        + (key.name().isEmpty() ? String.join("_", key.columns()) : key.name());
  }

  private void add(TableSchema child, Reference key) {
    TableSchema parent = all.source.table(key.parent());
    if (parent == null) {
      throw new UntranslatableException(
          "table %s is not part of the migration".formatted(key.parent()));
    } else if (!all.dialect.takesCircles() && descendsFrom(parent.name(), child.name())) {
      throw new UntranslatableException(
          all.dialect.syntax().system()
              + " cannot load rows under foreign keys that form a circle");
    }
    TableSchema own = requireNonNull(tables.get(child.name()));
    TableSchema other = requireNonNull(tables.get(parent.name()));
    Reference named =
        key.withName(all.isWithinOneSystem() ? key.name() : all.names.of(child, key))
            .withColumns(
                key.columns().stream().map(column -> all.names.column(child, column)).toList(),
                other.name(),
                key.parentColumns().isEmpty()
                    ? other.primaryKey()
                    : key.parentColumns().stream()
                        .map(column -> all.names.column(parent, column))
                        .toList());
    if (!all.isWithinOneSystem()) {
      requireJoinable(own, named, other);
    }
    Reference fitted = all.dialect.fit(own.name(), named);
    if (!fitted.equals(named)) {
      refused.accept(
          new LeftBehind(
              "rules of foreign key",
              nameOf(child, key),
              Clauses.PLAIN.reference(key),
              "%s takes the key only without %s"
                  .formatted(all.dialect.syntax().system(), lost(named, fitted))));
    }
    tables.put(child.name(), own.with(fitted));
    parents.computeIfAbsent(child.name(), any -> new HashSet<>()).add(parent.name());
  }

  private static String lost(Reference key, Reference fitted) {
    StringJoiner rules = new StringJoiner(" and ");
    if (!key.onDelete().equals(fitted.onDelete())) {
      rules.add("ON DELETE " + key.onDelete());
    }
    if (!key.onUpdate().equals(fitted.onUpdate())) {
      rules.add("ON UPDATE " + key.onUpdate());
    }
    return (key.deferral().equals(fitted.deferral()) ? rules : rules.add(key.deferral()))
        .toString();
  }

  private boolean descendsFrom(TableName table, TableName ancestor) {
    return ParentsFirst.withAncestors(List.of(table), name -> parents.getOrDefault(name, Set.of()))
        .contains(ancestor);
  }

  private void requireJoinable(TableSchema child, Reference key, TableSchema parent) {
    boolean isUnique =
        key.columns().size() == key.parentColumns().size()
            && parent.indexes().stream()
                .anyMatch(
                    index ->
                        index.kind() != Index.Kind.INDEX
                            && index.isPlain()
                            && Set.copyOf(index.columns()).equals(Set.copyOf(key.parentColumns())));
    if (!isUnique) {
      throw new UntranslatableException("the columns that it refers to are no unique key");
    }
    for (int i = 0; i < key.columns().size(); i++) {
      Field own = requireNonNull(child.field(key.columns().get(i)));
      Field other = requireNonNull(parent.field(key.parentColumns().get(i)));
      ValueKind from = ValueKind.of(requireNonNull(own.declared()));
      ValueKind to = ValueKind.of(requireNonNull(other.declared()));
      if ((from != to && !(from == ValueKind.INTEGER && to == ValueKind.DECIMAL))
          || !all.dialect.joins(own.typeName(), other.typeName())) {
        throw new UntranslatableException(
            "column %s is %s, and refers to one that is %s; give both one --type"
                .formatted(Texts.quote(own.name()), own.typeName(), other.typeName()));
      }
    }
  }
}
