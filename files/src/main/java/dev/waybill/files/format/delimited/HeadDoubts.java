package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.fixed.FixedWidthFile;
import dev.waybill.files.format.header.FirstRows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the head of a file says against the way in which it is read. Nothing here changes the
 * reading: each doubt names the option that would.
 */
record HeadDoubts(
    String file, TextHead head, DialectCandidate chosen, boolean hasHeader, FileOptions options) {

  List<String> notices() {
    List<String> notices = new ArrayList<>();
    if (hasApostrophes()) {
      notices.add(
          place()
              + " starts a table with values in apostrophes; if they are quotes, pass --quote \"'\"");
    }
    if (chosen.width() == 1 && options.delimiter() == null) {
      whyNotOneColumn()
          .ifPresent(why -> notices.add(file + " is read as one column, though " + why));
    }
    return notices;
  }

  private Place place() {
    return Place.line(file, chosen.top().number);
  }

  private List<HeadLine> rows() {
    return chosen.below(chosen.first);
  }

  /** Whether all names, or all values of some column, start with one, and some end with one. */
  private boolean hasApostrophes() {
    HeadLine last = chosen.lines.get(Math.min(chosen.first + 1, chosen.lines.size() - 1));
    if (options.quote() != null || !head.part(chosen.top().start, last.next).contains("'")) {
      return false;
    }
    return (hasHeader && areInApostrophes(chosen.top().cells()))
        || IntStream.range(0, last.cellCount())
            .anyMatch(
                column ->
                    areInApostrophes(
                        rows().stream()
                            .filter(row -> row.width == chosen.width() && column < row.cellCount())
                            .map(row -> row.cells().get(column))
                            .filter(cell -> !cell.isEmpty())
                            .toList()));
  }

  private static boolean areInApostrophes(List<String> cells) {
    return !cells.isEmpty()
        && cells.stream()
            .allMatch(cell -> cell.length() > 1 && cell.startsWith("'") && cell.endsWith("'"));
  }

  private Optional<String> whyNotOneColumn() {
    List<HeadLine> rows = rows();
    for (String delimiter : LayoutSniffer.DELIMITERS) {
      long holding = rows.stream().filter(row -> row.cells().get(0).contains(delimiter)).count();
      if (hasHeader && holding * 2 > rows.size() && !delimiter.equals(chosen.dialect.delimiter())) {
        return Optional.of(
            "most rows hold "
                + Dialect.of(delimiter, options).delimiterName()
                + "; if it starts with a title, pass --skip with the number of lines above the header");
      }
    }
    List<String> lines =
        chosen.lines.stream()
            .skip(chosen.first)
            .map(
                line ->
                    new String(head.bytes, line.start, line.next - line.start, UTF_8)
                        .stripTrailing())
            .toList();
    if (lines.size() < 2 || lines.stream().skip(1).noneMatch(HeadDoubts::hasNumberAmongWords)) {
      return Optional.empty();
    }
    if (lines.stream().anyMatch(line -> line.contains("  ") || line.startsWith(" "))) {
      List<Integer> widths = FixedWidthFile.likelyWidths(lines);
      return widths.size() < 2
          ? Optional.empty()
          : Optional.of(
              "its values stand in columns; if they have fixed widths, pass --widths "
                  + widths.stream().map(String::valueOf).collect(joining(",")));
    }
    RecordCursor records =
        new RecordCursor(
            Dialect.of(" ", options),
            head.bytes,
            chosen.top().start,
            rows.get(rows.size() - 1).next,
            0,
            0);
    Set<Integer> widths = new HashSet<>();
    while (records.next()) {
      if (!records.isBare()) {
        widths.add(records.fieldCount);
      }
    }
    return widths.size() == 1
        ? Optional.of("each line has as many spaces; if they separate values, pass --delimiter ' '")
        : Optional.empty();
  }

  private static boolean hasNumberAmongWords(String line) {
    List<String> words = List.of(line.strip().split(" +", -1));
    return words.size() > 1 && !new FirstRows(words, List.of()).hasOnlyWords();
  }

  /**
   * Rows that have one field more than the header, and nothing in it, end in a delimiter. Or else
   * the header has lost one, and the names behind it head the wrong values.
   */
  Optional<String> checkTrailingField() {
    if (options.header() != null) {
      return Optional.empty();
    }
    FirstRows rows = chosen.search.rowsFrom(chosen.first);
    OptionalInt shifted = rows.nameLeftOfItsValues();
    if (shifted.isEmpty()) {
      return Optional.of(
          place()
              + " has one name fewer than the rows have fields, and their empty last field is left out; if the header lacks a delimiter, correct it");
    }
    int column = shifted.getAsInt();
    throw new LoadException(
        ErrorCode.MALFORMED_INPUT,
        "%s: the header has one name fewer than the rows have fields, and %s would stand above %s; add the delimiter that it lacks or, if it is right, pass --header"
            .formatted(
                place(),
                Texts.quote(rows.top().get(column)),
                Texts.quote(rows.cellsBelow(column).get(0))));
  }

  /** What would most likely make the rows fit; null if the head does not tell. */
  @Nullable String widthRemedy() {
    if (chosen.agreement() == 1 || chosen.width() == 1) {
      return null;
    }
    if (hasApostrophes()) {
      return "if apostrophes are the quotes of this file, pass --quote \"'\"";
    }
    int steady = chosen.steadyStart(chosen.first);
    HeadLine start = chosen.lines.get(steady);
    if (steady > chosen.first
        && (chosen.search.rowsFrom(steady).hasOnlyNames()
            || (steady > chosen.first + 1
                && IntStream.range(chosen.first, steady)
                    .allMatch(i -> chosen.search.rowsFrom(i).hasOnlyWords())))) {
      return "if the table starts on line %s, pass --skip %s"
          .formatted(start.number, start.number - 1);
    }
    // No row could be loaded by setting others aside.
    HeadLine row = chosen.lines.get(Math.min(chosen.first + 1, chosen.lines.size() - 1));
    return rows().stream().allMatch(each -> each.width == row.width && each.width > chosen.width())
        ? "if the header lacks a name, add it, or pass --skip %s --no-header; if values hold the delimiter, quote them"
            .formatted(row.number - 1)
        : null;
  }
}
