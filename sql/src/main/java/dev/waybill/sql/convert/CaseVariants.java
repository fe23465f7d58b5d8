package dev.waybill.sql.convert;

import dev.waybill.api.type.UniqueNames;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The names that an earlier load gave to spellings which differ only in letter case. Beside {@code
 * Tag}, {@code tag_2} is the place of {@code tag}, whichever of the two now comes first or alone.
 */
public final class CaseVariants implements Serializable {
  public static final CaseVariants NONE = new CaseVariants(List.of());

  final Map<String, String> namesBySpelling = new HashMap<>();

  /** Finds the existing columns or members whose names stand for such spellings. */
  public CaseVariants(Collection<String> names) {
    this(names, 2);
  }

  /** The same for members, which DuckDB's reader of Parquet numbers from 1. */
  static CaseVariants ofMembers(Collection<String> names) {
    return new CaseVariants(names, 1);
  }

  private CaseVariants(Collection<String> names, int firstSuffix) {
    Map<String, String> byFolded = new HashMap<>();
    names.forEach(name -> byFolded.put(UniqueNames.fold(name), name));
    for (String name : names) {
      int mark = name.lastIndexOf('_');
      String spelling = name.substring(0, Math.max(0, mark));
      String suffix = name.substring(mark + 1);
      if (!byFolded.getOrDefault(UniqueNames.fold(spelling), spelling).equals(spelling)
          && suffix.matches("[1-9][0-9]?")
          && Integer.parseInt(suffix) >= firstSuffix) {
        namesBySpelling.put(spelling, name);
      }
    }
  }

  public String nameOf(String spelling) {
    return namesBySpelling.getOrDefault(spelling, spelling);
  }

  /** The reverse of {@link #nameOf}. */
  String spellingOf(String name) {
    return namesBySpelling.entrySet().stream()
        .filter(twin -> twin.getValue().equals(name))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(name);
  }
}
