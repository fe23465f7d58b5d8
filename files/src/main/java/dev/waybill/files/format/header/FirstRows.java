package dev.waybill.files.format.header;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Place;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.notation.ColumnHints;
import dev.waybill.files.format.notation.MissingMarks;
import dev.waybill.files.format.notation.Quantity;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.TypeFamily;
import dev.waybill.files.format.typing.TypingRules;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A row that may be a header, judged by the rows below it. Text files and sheets share these rules.
 *
 * @param top its cells from the left, without spaces around them; an empty one holds nothing
 * @param below up to {@link #ROWS_COMPARED} rows, likewise
 */
public record FirstRows(List<String> top, List<List<String>> below) {
  static final int ROWS_COMPARED = 10;

  private static final int LONGEST_CELL = 1000;
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final TypingRules PLAIN_RULES =
      new TypingRules(
          FileOptions.DEFAULT, ReadRequest.DEFAULT, ZoneOffset.UTC, TypingRules.DecimalMark.POINT);

  /** What the top row holds. */
  public enum Content {
    NAMES,
    /** Some cells speak for names and some for data. */
    PROBABLY_NAMES,
    DATA;

    /** What to tell the user about the row at this place. */
    public Optional<String> notice(Place place) {
      return switch (this) {
        case NAMES -> Optional.empty();
        case PROBABLY_NAMES ->
            Optional.of(
                place + " is taken for the header but looks like data; if it is, pass --no-header");
        case DATA ->
            Optional.of(
                place
                    + " is loaded as a row, since it looks like one; if it holds names, pass --header");
      };
    }
  }

  /** The top row is data if it has a value above others of its kind, and no name above values. */
  public Content content() {
    boolean hasValue = false;
    boolean hasName = false;
    for (int column = 0; column < top.size(); column++) {
      String cell = top.get(column);
      if (cell.isEmpty() || MissingMarks.isMark(cell)) {
        continue;
      }
      boolean typed = isTyped(cell) && !isYearAboveOtherValues(column);
      if (below.isEmpty()) {
        hasValue |= typed;
        hasName |= !typed;
      } else if (isTypedBelow(column)) {
        boolean alike = typed && hasItsKindBelow(column);
        hasValue |= alike;
        hasName |= !alike;
      }
    }
    if (!hasValue && !hasOnlyMarksAboveValues()) {
      return Content.NAMES;
    }
    return hasName || numbersItsColumns() ? Content.PROBABLY_NAMES : Content.DATA;
  }

  /** Whether no cell of the top row is a value. It then holds names. */
  public boolean hasOnlyWords() {
    return top.stream().noneMatch(FirstRows::isTyped) && !hasOnlyMarksAboveValues();
  }

  /** As in {@code Ann,NA}. Beside a name above other values, NA is rather North America. */
  private boolean hasOnlyMarksAboveValues() {
    if (top.stream().noneMatch(MissingMarks::isMark)) {
      return false;
    }
    List<String> aboveValues =
        IntStream.range(0, top.size())
            .filter(this::isTypedBelow)
            .mapToObj(top::get)
            .filter(cell -> !cell.isEmpty())
            .toList();
    return !aboveValues.isEmpty() && aboveValues.stream().allMatch(MissingMarks::isMark);
  }

  /** The top row, if it is taken for a header. */
  public Optional<AssumedHeader> assumedHeader(Place place, FileOptions options) {
    if (content() == Content.DATA) {
      return Optional.empty();
    }
    boolean onlyWords = hasOnlyWords();
    List<Integer> aboveValues =
        IntStream.range(0, top.size())
            .filter(column -> onlyWords && !top.get(column).isEmpty() && isTypedBelow(column))
            .filter(column -> !options.nullTexts().contains(top.get(column)))
            .filter(column -> !MissingMarks.isMark(top.get(column)))
            .boxed()
            .toList();
    return Optional.of(new AssumedHeader(place, List.copyOf(top), aboveValues));
  }

  /** Refuses a header that may be a row, if names given by position would hide it. */
  public static void requireSure(
      AssumedHeader header, List<String> given, int firstColumn, ReadRequest request) {
    header.requireSure(
        given,
        column -> {
          if (column - firstColumn >= given.size()) {
            return null;
          }
          String name = given.get(column - firstColumn);
          DataType declared = request.declaredType(name);
          return declared != null ? declared : request.targetType(name);
        });
  }

  /** Whether the top row has no numbers or dates, other than years that head other values. */
  public boolean hasOnlyNames() {
    return IntStream.range(0, top.size())
            .allMatch(column -> !isTyped(top.get(column)) || isYearAboveOtherValues(column))
        && !hasOnlyMarksAboveValues();
  }

  /** Whether the top row could head a table: words, or a count or dates above other values. */
  boolean looksLikeNames() {
    return hasOnlyNames()
        || numbersItsColumns()
        || (content() == Content.NAMES && standsAboveValues());
  }

  /** Whether some cell of the top row stands above numbers or dates. */
  boolean standsAboveValues() {
    return IntStream.range(0, top.size())
        .anyMatch(column -> !top.get(column).isEmpty() && isTypedBelow(column));
  }

  /** Whether the top row has different words above two or more columns of numbers or dates. */
  boolean namesSeveralValues() {
    return IntStream.range(0, top.size())
            .filter(column -> !MissingMarks.isMark(top.get(column)) && top.get(column).length() > 1)
            .filter(this::isTypedBelow)
            .mapToObj(top::get)
            .distinct()
            .count()
        > 1;
  }

  /** As {@code 0,1,2} from a dataframe without names, or {@code region,1,2,3} for months. */
  private boolean numbersItsColumns() {
    List<String> numbers = top.stream().dropWhile(cell -> !isTyped(cell)).toList();
    int start = numbers.indexOf("0") == 0 ? 0 : 1;
    return (start == 0 ? numbers.size() > 1 : numbers.size() > 2 && numbers.size() < top.size())
        && IntStream.range(0, numbers.size())
            .allMatch(i -> numbers.get(i).equals(String.valueOf(start + i)));
  }

  private boolean isYearAboveOtherValues(int column) {
    List<String> cells = cellsBelow(column);
    return YEAR.matcher(top.get(column)).matches()
        && (cells.isEmpty() || !cells.stream().allMatch(YEAR.asMatchPredicate()));
  }

  private boolean isTypedBelow(int column) {
    List<String> cells = cellsBelow(column);
    return cells.stream().filter(FirstRows::isTyped).count() * 3 > cells.size() * 2L;
  }

  private boolean hasItsKindBelow(int column) {
    TypeFamily own = family(top.get(column));
    return cellsBelow(column).stream()
        .map(FirstRows::family)
        .anyMatch(other -> other == own || other == TypeFamily.OTHER || own == TypeFamily.OTHER);
  }

  /**
   * A column whose name promises numbers or dates, and which holds text while they stand in the
   * next one.
   */
  public OptionalInt nameLeftOfItsValues() {
    return IntStream.range(0, top.size())
        .filter(
            column ->
                ColumnHints.suggestsNumbersOrDates(top.get(column))
                    && !cellsBelow(column).isEmpty()
                    && cellsBelow(column).stream().noneMatch(FirstRows::holdsValue)
                    && !cellsBelow(column + 1).isEmpty()
                    && cellsBelow(column + 1).stream().allMatch(FirstRows::holdsValue))
        .findFirst();
  }

  private static boolean holdsValue(String cell) {
    byte[] bytes = cell.getBytes(UTF_8);
    return isTyped(cell) || new Quantity().read(bytes, 0, bytes.length) != Quantity.Kind.NONE;
  }

  /** Those that hold something. */
  public List<String> cellsBelow(int column) {
    return below.stream()
        .filter(row -> column < row.size() && !row.get(column).isEmpty())
        .map(row -> row.get(column))
        .filter(cell -> !MissingMarks.isMark(cell))
        .toList();
  }

  private static boolean isTyped(String cell) {
    return family(cell) != TypeFamily.TEXT;
  }

  /** A number or date whose meaning takes more values to settle is {@link TypeFamily#OTHER}. */
  private static TypeFamily family(String cell) {
    if (cell.length() > LONGEST_CELL) {
      return TypeFamily.TEXT;
    }
    if (DIGITS.matcher(cell).matches()) {
      return TypeFamily.NUMBER;
    }
    byte[] bytes = cell.getBytes(UTF_8);
    ColumnProfile profile = PLAIN_RULES.profile("");
    profile.observe(bytes, 0, bytes.length, 0);
    TypeFamily family = TypeFamily.of(profile.type());
    return family == TypeFamily.TEXT && profile.needsEverything() ? TypeFamily.OTHER : family;
  }
}
