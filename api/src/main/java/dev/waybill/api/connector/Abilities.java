package dev.waybill.api.connector;

import dev.waybill.api.Ability;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * What a connector can do with one system.
 *
 * @param system its name in the manual, such as {@code PostgreSQL}
 * @param obstacles why the system forbids an ability that is missing, and what to do instead
 */
public record Abilities(String system, Set<Ability> present, Map<Ability, String> obstacles) {
  public static Abilities of(String system, Ability first, Ability... others) {
    return new Abilities(system, EnumSet.of(first, others), Map.of());
  }

  public boolean has(Ability ability) {
    return present.contains(ability);
  }

  /** These and more. */
  public Abilities with(Ability first, Ability... others) {
    Set<Ability> all = EnumSet.of(first, others);
    all.addAll(present);
    return new Abilities(system, all, obstacles);
  }

  /**
   * These, but for one that the system forbids.
   *
   * @param obstacle follows the word "which", and has a remedy after a semicolon: {@code cannot
   *     change rows in place; load into a DuckLake}
   */
  public Abilities without(Ability ability, String obstacle) {
    Set<Ability> rest = EnumSet.copyOf(present);
    rest.remove(ability);
    Map<Ability, String> all = new HashMap<>(obstacles);
    all.put(ability, obstacle);
    return new Abilities(system, rest, all);
  }
}
