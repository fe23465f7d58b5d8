package dev.waybill.files.format.excel;

import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.excel.Cell.Kind;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.TypeFamily;
import dev.waybill.files.format.typing.TypingRules;
import dev.waybill.files.format.typing.TypingRules.DecimalMark;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the cells of one column have shown. They are typed by their text, as in any file, except
 * where their kinds say what text cannot.
 */
final class SheetColumn {
  private static final DataType INTERVAL = DataType.of(TypeKind.INTERVAL);
  private static final Set<Kind> NUMBERS = EnumSet.of(Kind.NUMBER, Kind.FRACTION);
  private static final Set<Kind> CLOCKS = EnumSet.of(Kind.TIME, Kind.DURATION);

  /** The most digits of a whole number that a double surely holds. */
  private static final int EXACT_DIGITS = 15;

  private final String name;
  private final FileOptions options;
  private final TypingRules rules;
  private final boolean inferred;
  private final ColumnProfile profile;
  private final EnumSet<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final Fractions fractions = new Fractions();
  private @Nullable Cell firstMark;
  private @Nullable Cell firstError;
  private long firstErrorOrigin;

  SheetColumn(String name, FileOptions options, ReadRequest request, ZoneId zone) {
    this.name = name;
    this.options = options;
    // A workbook does not tell in which country its text cells were typed.
    rules = new TypingRules(options, request, zone, DecimalMark.UNKNOWN);
    inferred =
        !options.allText()
            && request.declaredType(name) == null
            && request.targetType(name) == null;
    profile = rules.profile(name);
  }

  /** Whether a cell has no value, by the user's word or because it cannot be loaded. */
  boolean isNull(Cell cell) {
    return cell.kind() == Kind.UNCALCULATED
        || (!options.nullTexts().isEmpty() && options.nullTexts().contains(cell.text()));
  }

  /** Whether a cell's text may be spelled in any way, as in a text file. */
  static boolean isFreeText(Cell cell) {
    return cell.kind() == Kind.TEXT || cell.kind() == Kind.CODE || cell.kind() == Kind.ERROR;
  }

  void observe(Cell cell, long origin) {
    if (isNull(cell)) {
      return;
    }
    if (isMark(cell)) {
      firstMark = firstMark == null ? cell : firstMark;
    } else {
      kinds.add(kindOf(cell));
      fractions.observe(cell, origin);
    }
    if (cell.kind() == Kind.ERROR && firstError == null) {
      firstError = cell;
      firstErrorOrigin = origin;
    }
    if (isFreeText(cell)) {
      profile.observe(cell.bytes(), cell.from(), cell.to(), origin);
    } else {
      profile.observeCanonical(cell.bytes(), cell.from(), cell.to(), origin);
    }
  }

  private boolean isMark(Cell cell) {
    return isFreeText(cell) && rules.isMissingMark(cell.bytes(), cell.from(), cell.to(), inferred);
  }

  /** Whether its numbers are versions, such as 1.1 and 1.10, that someone has kept as text. */
  private boolean holdsVersions() {
    return inferred
        && fractions.differByZeros()
        && TypeFamily.of(profile.type()) == TypeFamily.NUMBER;
  }

  /** A long id must not make its column a DOUBLE, and so counts as text. */
  private static Kind kindOf(Cell cell) {
    boolean longId =
        cell.kind() == Kind.NUMBER
            && cell.to() - cell.from() > EXACT_DIGITS
            && !cell.text().contains(".");
    return longId ? Kind.TEXT : cell.kind();
  }

  /** The type that these kinds of cell call for; null if their text decides. */
  private @Nullable DataType typeFor(Set<Kind> found) {
    if (!inferred) {
      return null;
    }
    if (found.contains(Kind.CODE) || holdsVersions()) {
      return DataType.VARCHAR;
    }
    if (found.contains(Kind.FRACTION) && NUMBERS.containsAll(found)) {
      return DataType.DOUBLE;
    }
    return found.contains(Kind.DURATION) && CLOCKS.containsAll(found) && firstMark == null
        ? INTERVAL
        : null;
  }

  /** Whether the cell's kind, had it been observed, would have called for another type. */
  boolean isUnforeseen(Cell cell) {
    if (isMark(cell)) {
      return firstMark == null && typeFor(kinds) != null;
    }
    if (inferred && fractions.isNew(cell) && TypeFamily.of(profile.type()) == TypeFamily.NUMBER) {
      return true;
    }
    Kind kind = kindOf(cell);
    if (kinds.contains(kind)) {
      return false;
    }
    EnumSet<Kind> more = kinds.clone();
    more.add(kind);
    return !Objects.equals(typeFor(more), typeFor(kinds));
  }

  boolean needsEverything() {
    return typeFor(kinds) == null && profile.needsEverything();
  }

  /**
   * How the column is read.
   *
   * @param text converts the cells' text; null for durations, which no text file has
   */
  record Plan(
      SheetColumn source,
      Column column,
      @Nullable ColumnPlan text,
      List<String> decisions,
      List<String> notices) {}

  Plan decide(Evidence seen, Origins origins) {
    DataType type = typeFor(kinds);
    if (INTERVAL.equals(type)) {
      return new Plan(this, Column.of(name, INTERVAL), null, List.of(), List.of());
    }
    ColumnProfile deciding = type == null ? profile : rules.profile(name, type, false);
    if (type != null && firstMark != null) {
      deciding.observe(firstMark.bytes(), firstMark.from(), firstMark.to(), 0);
    }
    ColumnPlan plan = deciding.decide(type == null ? seen : Evidence.EVERYTHING, origins);
    List<String> notices = new ArrayList<>(plan.notices());
    if (holdsVersions()) {
      notices.add(
          "column %s stays text: %s is stored as text, and a number would lose its last zero; if it may, pass --type %s"
              .formatted(
                  Texts.quote(name),
                  fractions.describe(origins),
                  Texts.argument(name + "=" + profile.type())));
    }
    if (firstError != null && notices.isEmpty() && plan.type().kind() == TypeKind.VARCHAR) {
      String error = Texts.quote(firstError.text());
      notices.add(
          "column %s keeps the error %s (%s) as text; if it means no value, pass --null %s"
              .formatted(Texts.quote(name), error, origins.place(firstErrorOrigin), error));
    }
    return new Plan(this, plan.column(), plan, plan.decisions(), notices);
  }
}
