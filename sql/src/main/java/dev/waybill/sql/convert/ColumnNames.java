package dev.waybill.sql.convert;

import static dev.waybill.api.type.UniqueNames.fold;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names the columns of one table's files, and their members at any depth. Where a file has
 * spellings that differ only in letter case, all but one get a suffix. Each spelling gets the same
 * name in every file, and the one that it has in the existing table, whatever its position.
 */
public final class ColumnNames {
  private final Map<String, DataType> existing = new HashMap<>();

  /** The spellings that have had no suffix. */
  private final Set<String> plain = new HashSet<>();

  private final Map<String, String> suffixed = new HashMap<>();
  private final Map<String, ColumnNames> members = new HashMap<>();

  /**
   * Starts from what the table has.
   *
   * @param existing the types of the table's columns so far, by their names
   */
  public ColumnNames(Map<String, DataType> existing) {
    this(existing.keySet(), new CaseVariants(existing.keySet()));
    existing.forEach((name, type) -> this.existing.put(fold(name), type));
  }

  private ColumnNames(Collection<String> names, CaseVariants twins) {
    plain.addAll(names);
    suffixed.putAll(twins.namesBySpelling);
  }

  /** The names by which a source's columns pair with a table's, if each was named on its own. */
  public static List<String> ofColumnsInto(List<String> source, List<String> target) {
    CaseVariants own = new CaseVariants(source);
    return own.namesBySpelling.isEmpty()
        ? source
        : into(source, own, target, new CaseVariants(target));
  }

  /** The same for the members of two structs. */
  static List<String> ofMembersInto(List<String> source, List<String> target) {
    return into(source, CaseVariants.ofMembers(source), target, CaseVariants.ofMembers(target));
  }

  private static List<String> into(
      List<String> source, CaseVariants own, List<String> target, CaseVariants known) {
    return known.namesBySpelling.isEmpty() || Set.copyOf(target).containsAll(source)
        ? source
        : new ColumnNames(target, known)
            .names("the source", source.stream().map(own::spellingOf).toList());
  }

  /** Names a file's columns and their members, and tells of each name that changes. */
  public List<Column> columns(String file, List<Column> spelled, List<String> notices) {
    List<String> spellings = spelled.stream().map(Column::name).toList();
    List<String> names = names(file, spellings);
    noteRenames(file, spellings, names, notices);
    List<Column> named = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      DataType type = spelled.get(i).type();
      if (!type.members().isEmpty()) {
        String place = file + ", column " + Texts.quote(names.get(i));
        List<Column> inside =
            members
                .computeIfAbsent(fold(names.get(i)), this::ofExistingMembers)
                .columns(place, type.members(), notices);
        type = new DataType(type.kind(), type.size(), type.scale(), inside, type.labels());
      }
      named.add(spelled.get(i).withName(names.get(i)).withType(type));
    }
    return named;
  }

  private ColumnNames ofExistingMembers(String column) {
    List<Column> known = existing.getOrDefault(column, DataType.VARCHAR).members();
    List<String> names = known.stream().map(Column::name).toList();
    ColumnNames inside = new ColumnNames(names, CaseVariants.ofMembers(names));
    known.forEach(member -> inside.existing.put(fold(member.name()), member.type()));
    return inside;
  }

  /** A name for each of a file's columns. They differ in more than letter case. */
  public List<String> names(String file, List<String> spellings) {
    Set<String> taken = new HashSet<>();
    spellings.forEach(spelling -> taken.add(fold(spelling)));
    List<String> names = new ArrayList<>();
    Map<String, String> owners = new HashMap<>();
    for (String spelling : spellings) {
      String known = suffixed.get(spelling);
      if (known != null && taken.add(fold(known))) {
        names.add(known);
      } else {
        names.add("");
        owners.merge(fold(spelling), spelling, (first, next) -> owner(file, first, next));
      }
    }
    suffixed.values().forEach(name -> taken.add(fold(name)));
    Map<String, Integer> lastSuffix = new HashMap<>();
    Set<String> met = new HashSet<>();
    for (int i = 0; i < names.size(); i++) {
      String spelling = spellings.get(i);
      boolean first = met.add(spelling);
      if (spelling.isEmpty() || !names.get(i).isEmpty()) {
        continue;
      }
      boolean owns = spelling.equals(owners.get(fold(spelling)));
      String name = spelling;
      if (owns && first) {
        plain.add(spelling);
      } else {
        while (!taken.add(fold(name))) {
          name = spelling + "_" + (1 + lastSuffix.merge(fold(spelling), 1, Integer::sum));
        }
        if (first) {
          suffixed.putIfAbsent(spelling, name);
        }
      }
      names.set(i, name);
    }
    return UniqueNames.of(names);
  }

  /** Which of two spellings in one file keeps its name. */
  private String owner(String file, String first, String next) {
    if (!first.equals(next) && plain.contains(first) && plain.contains(next)) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "%s has both %s and %s, which were taken for one name until then; name this file first, or load it into a table of its own"
              .formatted(Texts.printable(file), Texts.quote(first), Texts.quote(next)));
    }
    return plain.contains(next) ? next : first;
  }

  /** Tells of each column whose name had to change. */
  public static void noteRenames(
      String file, List<String> names, List<String> unique, List<String> notices) {
    for (int i = 0; i < names.size(); i++) {
      if (!unique.get(i).equals(names.get(i))) {
        notices.add(
            "column %s of %s is named %s, as %s"
                .formatted(
                    i + 1,
                    Texts.printable(file),
                    Texts.quote(unique.get(i)),
                    names.get(i).isEmpty()
                        ? "it has no name"
                        : Texts.quote(names.get(i)) + " is taken"));
      }
    }
  }
}
