package dev.waybill.kit.sql.schema;

import dev.waybill.api.target.Transaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Orders tables by their foreign keys, for {@link Transaction#prepare}. */
public final class ParentsFirst {
  private ParentsFirst() {}

  /**
   * Moves each table's parents ahead of it, and otherwise keeps the order. Of tables that refer to
   * each other in a circle, the first one ends up last.
   *
   * @param parents the tables that one refers to; those that are not in the list are ignored
   */
  public static <T> List<T> order(List<T> tables, Function<T, Collection<T>> parents) {
    Set<T> waiting = new HashSet<>(tables);
    List<T> ordered = new ArrayList<>();
    tables.forEach(table -> visit(table, parents, waiting, ordered));
    return ordered;
  }

  /** Some objects, and all that they refer to by way of any others. */
  public static <T> Set<T> withAncestors(List<T> objects, Function<T, Collection<T>> parents) {
    Set<T> found = new LinkedHashSet<>();
    for (Deque<T> waiting = new ArrayDeque<>(objects); !waiting.isEmpty(); ) {
      T next = waiting.remove();
      if (found.add(next)) {
        waiting.addAll(parents.apply(next));
      }
    }
    return found;
  }

  private static <T> void visit(
      T table, Function<T, Collection<T>> parents, Set<T> waiting, List<T> ordered) {
    if (waiting.remove(table)) {
      parents.apply(table).forEach(parent -> visit(parent, parents, waiting, ordered));
      ordered.add(table);
    }
  }
}
