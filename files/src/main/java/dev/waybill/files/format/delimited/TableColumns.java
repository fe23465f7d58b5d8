package dev.waybill.files.format.delimited;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.NeededColumns;
import dev.waybill.files.format.union.AbsentMarks;
import dev.waybill.sql.convert.ColumnNames;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns of several files, matched by name in any letter case. */
final class TableColumns implements Serializable {
  private final transient List<TextLayout> layouts;
  private final List<String> names = new ArrayList<>();
  private final List<int[]> columnsByFile = new ArrayList<>();

  /** The columns that are more than what a delimiter at the end of a header makes. */
  private final BitSet intended = new BitSet();

  TableColumns(List<TextLayout> layouts, ColumnNames naming) {
    this.layouts = List.copyOf(layouts);
    Map<String, Integer> indexes = new HashMap<>();
    List<String> last = null;
    for (TextLayout layout : layouts) {
      if (layout.names().equals(last)) {
        columnsByFile.add(columnsByFile.get(columnsByFile.size() - 1));
        continue;
      }
      last = layout.names();
      List<String> unique = naming.names(layout.file().name(), layout.names());
      int[] columns = new int[unique.size()];
      for (int field = 0; field < columns.length; field++) {
        columns[field] =
            indexes.computeIfAbsent(UniqueNames.fold(unique.get(field)), key -> size());
        if (columns[field] == size()) {
          names.add(unique.get(field));
        }
      }
      boolean named = false;
      for (int field = columns.length - 1; field >= 0; field--) {
        named |= field == 0 || !layout.names().get(field).isEmpty();
        if (named) {
          intended.set(columns[field]);
        }
      }
      columnsByFile.add(columns);
      if (size() > ReadLimits.MOST_COLUMNS) {
        throw new LoadException(
            ErrorCode.LIMIT_EXCEEDED,
            layout.file().name()
                + " brings the table past the limit of "
                + Texts.count(ReadLimits.MOST_COLUMNS, "column")
                + "; check that the files have headers, and belong to one table");
      }
    }
  }

  /**
   * The columns that a request has no use for. None if it names a type for one that is not here,
   * since the refusal then suggests the others.
   */
  BitSet unusedBy(NeededColumns needed, Set<String> typed) {
    BitSet unused = new BitSet();
    if (typed.stream().allMatch(name -> names.stream().anyMatch(name::equalsIgnoreCase))) {
      // A trailing column may turn out to be none.
      unused.or(intended);
      needed.choose(names).forEach(unused::clear);
      if (unused.equals(intended)) {
        unused.clear(0);
      }
    }
    return unused;
  }

  int size() {
    return names.size();
  }

  String name(int column) {
    return names.get(column);
  }

  /** For each field of a file's rows, its column. Not to be changed. */
  int[] of(TextLayout layout) {
    return columnsByFile.get(layout.index());
  }

  /** Whether the column has no name and none after it, and so is left out if it has no values. */
  boolean isTrailing(int column) {
    return !intended.get(column);
  }

  /** Which of the kept columns a file lacks, as {@link AbsentMarks}; null if none. */
  @Nullable String absentMarks(TextLayout layout, BitSet kept) {
    BitSet own = new BitSet();
    Arrays.stream(of(layout)).forEach(own::set);
    int[] columns = kept.stream().toArray();
    return AbsentMarks.of(columns.length, i -> own.get(columns[i]));
  }

  /** Reports renames, and the files that lack a column, for the columns that are kept. */
  List<String> notices(BitSet kept, boolean keepsStored) {
    Set<String> notices = new LinkedHashSet<>();
    int[] lacking = new int[size()];
    String[] firstLacking = new String[size()];
    for (TextLayout layout : layouts) {
      int[] columns = of(layout);
      BitSet absent = (BitSet) kept.clone();
      for (int field = 0; field < columns.length; field++) {
        absent.clear(columns[field]);
        String written = layout.names().get(field);
        String name = name(columns[field]);
        if (kept.get(columns[field])
            && !written.equals(name)
            && !UniqueNames.fold(written).equals(UniqueNames.fold(name))) {
          String cause =
              written.isEmpty() ? "has no name" : "repeats the name " + Texts.quote(written);
          notices.add(
              "column " + (field + 1) + " " + cause + ", and is renamed " + Texts.quote(name));
        }
      }
      for (int column = absent.nextSetBit(0); column >= 0; column = absent.nextSetBit(column + 1)) {
        if (lacking[column]++ == 0) {
          firstLacking[column] = layout.file().name();
        }
      }
    }
    for (int column = 0; column < lacking.length; column++) {
      if (lacking[column] > 0) {
        notices.add(
            "column "
                + Texts.quote(name(column))
                + " is missing from "
                + firstLacking[column]
                + (lacking[column] > 1
                    ? " and " + Texts.count(lacking[column] - 1, "other file")
                    : "")
                + (keepsStored
                    ? ", whose rows keep any earlier value there"
                    : ", whose rows have NULL there"));
      }
    }
    return List.copyOf(notices);
  }
}
