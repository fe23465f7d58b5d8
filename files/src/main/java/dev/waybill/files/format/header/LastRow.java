package dev.waybill.files.format.header;

import dev.waybill.api.Place;
import dev.waybill.api.type.UniqueNames;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Doubts the last row of a table, in text or on a sheet. It is loaded all the same. */
public final class LastRow {
  private static final Set<String> TOTALS =
      Set.of(
          "total", "totals", "totale", "totaal", "sum", "summe", "suma", "gesamt", "итого", "合计",
          "合計");

  /** In a narrower table, a row with one value is nothing odd. */
  private static final int FEWEST_COLUMNS = 4;

  private LastRow() {}

  /**
   * What to tell the user, if the row looks like a total or a note.
   *
   * @param cells those that hold something, from the left
   */
  public static Optional<String> notice(Place place, List<String> cells, int columns) {
    if (cells.isEmpty() || columns == 1) {
      return Optional.empty();
    }
    List<String> label =
        List.of(UniqueNames.fold(cells.get(0)).replace(":", "").strip().split(" ", 3));
    if (label.size() < 3 && label.stream().anyMatch(TOTALS::contains)) {
      return Optional.of(
          place + " looks like a totals row and is read as data; --where leaves it out");
    }
    return columns >= FEWEST_COLUMNS
            && cells.size() <= Math.max(1, columns / 3)
            && new FirstRows(cells.subList(0, 1), List.of()).hasOnlyWords()
            && isPhrase(cells.get(0))
        ? Optional.of(
            place + " looks like a note below the table and is read as data; --where leaves it out")
        : Optional.empty();
  }

  /** Chinese and Japanese have no spaces, and need fewer characters. */
  private static boolean isPhrase(String cell) {
    return cell.strip().split("\\s+", -1).length > 2
        || cell.codePoints().filter(Character::isIdeographic).count() > 5;
  }
}
