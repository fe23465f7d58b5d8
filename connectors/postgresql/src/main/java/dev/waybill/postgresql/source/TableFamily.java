package dev.waybill.postgresql.source;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.TableSelection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A chosen table with the partitions and inheritance children whose rows are read through it.
 *
 * @param leavesOut whether some others are excluded, or are read as tables of their own
 */
record TableFamily(SourceRelation root, List<SourceRelation> descendants, boolean leavesOut) {
  /** Chooses tables so that no row is read twice. */
  static List<TableFamily> choose(
      List<SourceRelation> all,
      TableSelection selection,
      @Nullable String defaultSchema,
      Location database) {
    Map<Long, List<SourceRelation>> children = new HashMap<>();
    for (SourceRelation child : all) {
      child
          .parents()
          .forEach(parent -> children.computeIfAbsent(parent, key -> new ArrayList<>()).add(child));
    }
    List<TableName> offered =
        all.stream()
            .filter(each -> isOffered(each, selection, defaultSchema))
            .map(SourceRelation::name)
            .toList();
    Set<TableName> chosen = new HashSet<>(selection.choose(offered, defaultSchema, database));
    Set<TableName> allowed =
        new HashSet<>(
            new TableSelection(List.of(), selection.exclusions(), null, null)
                .choose(all.stream().map(SourceRelation::name).toList(), defaultSchema, database));
    for (SourceRelation table : all) {
      boolean excluded = !allowed.contains(table.name());
      // A partition is a part of its table: read with it, or excluded with it unless asked for.
      boolean parted =
          table.isPartitioned()
              || children.getOrDefault(table.oid(), List.of()).stream()
                  .anyMatch(SourceRelation::chunk);
      if (parted
          && (chosen.contains(table.name()) || (excluded && selection.patterns().isEmpty()))) {
        descendants(table, children, any -> true).forEach(part -> chosen.remove(part.name()));
      }
    }
    // To exclude the schema of the chunks is not to ask for an empty hypertable.
    Predicate<SourceRelation> included =
        child ->
            (child.chunk() || allowed.contains(child.name())) && !chosen.contains(child.name());
    List<TableFamily> families = new ArrayList<>();
    for (SourceRelation table : all) {
      if (chosen.contains(table.name())) {
        List<SourceRelation> kept = List.copyOf(descendants(table, children, included));
        int every = descendants(table, children, any -> true).size();
        families.add(new TableFamily(table, kept, kept.size() < every));
      }
    }
    if (families.isEmpty()) {
      // Only partitions of excluded tables were left, which the selection reports as no table.
      selection.choose(List.of(), defaultSchema, database);
    }
    return families;
  }

  /** A wildcard for the schema does not reach into those of extensions. */
  private static boolean isOffered(
      SourceRelation table, TableSelection selection, @Nullable String defaultSchema) {
    if (selection.patterns().isEmpty()) {
      return table.isTable() && !table.isInternal();
    }
    return !(table.inExtensionSchema() || table.chunk())
        || selection.patterns().stream()
            .map(pattern -> TableName.parse(pattern).schema())
            .anyMatch(
                schema -> table.schema().equalsIgnoreCase(schema == null ? defaultSchema : schema));
  }

  private static Set<SourceRelation> descendants(
      SourceRelation table,
      Map<Long, List<SourceRelation>> children,
      Predicate<SourceRelation> included) {
    Set<SourceRelation> found = new LinkedHashSet<>();
    for (SourceRelation child : children.getOrDefault(table.oid(), List.of())) {
      if (included.test(child) && found.add(child)) {
        found.addAll(descendants(child, children, included));
      }
    }
    return found;
  }

  Stream<SourceRelation> members() {
    return Stream.concat(Stream.of(root), descendants.stream());
  }

  boolean isHypertable() {
    return !descendants.isEmpty() && descendants.stream().allMatch(SourceRelation::chunk);
  }

  /** The inheritance children whose rows come with the root's. */
  List<TableName> childTables() {
    return root.isPartitioned() || isHypertable()
        ? List.of()
        : descendants.stream().map(SourceRelation::name).toList();
  }

  /** What to write after FROM. With ONLY, a compressed chunk would look empty. */
  String from() {
    return (descendants.isEmpty() && !root.chunk() ? "ONLY " : "") + root.sql();
  }

  /**
   * Keeps the rows of the members alone. No lock stops a table from being attached meanwhile, and
   * the later splits would find its rows.
   */
  @Nullable String condition() {
    if (descendants.isEmpty() || isHypertable() || !(root.granted() || leavesOut)) {
      return null;
    }
    return members()
        .map(member -> "'" + member.oid() + "'")
        .collect(joining(", ", "tableoid IN (", ")"));
  }

  /** Whether ranges of pages cover every row. */
  boolean isPaged() {
    return root.granted() && members().allMatch(member -> member.paged() || member.isPartitioned());
  }

  /** The oids of the members, if each row tells which transaction wrote it; otherwise none. */
  List<Long> versioned() {
    return root.isTable() && isPaged() ? members().map(SourceRelation::oid).toList() : List.of();
  }

  /** Whether the root's key is unique among all the rows; inheritance does not enforce that. */
  boolean keepsKey() {
    return childTables().isEmpty();
  }

  List<String> decisions() {
    String noun = root.isPartitioned() ? "partition" : isHypertable() ? "chunk" : "child table";
    List<String> decisions = new ArrayList<>();
    if (!descendants.isEmpty()) {
      decisions.add("read with its " + Texts.count(descendants.size(), noun));
    }
    if (leavesOut) {
      decisions.add("read without each " + noun + " that is excluded or loaded by itself");
    }
    return decisions;
  }
}
