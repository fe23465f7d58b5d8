package dev.waybill.api.source;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the engine would like from a scan. A source may ignore any of it: the engine applies what is
 * left, and converts types only where no value changes.
 *
 * @param select the user's select list
 * @param where the user's condition
 * @param declaredTypes types that the user named, by column. They permit what inference does not:
 *     {@code 007} as an integer, any number as a DOUBLE
 * @param targetTypes the types of the existing columns that the values go to, by column
 * @param targetDialect the dialect whose native types the target can keep, if any
 * @param marksAbsent whether the load tells a value that a row lacks from NULL. A scan whose rows
 *     can lack columns then ends its columns with {@link #ABSENT_MARKS}. It is NULL for a whole
 *     row, and otherwise has a character for each other column: {@code 1} where the row lacks it,
 *     and {@code 0} elsewhere
 * @param firstRules whether the load resumes one of the first release, and must arrive at the same
 *     columns and types
 * @param mayOmitColumns whether a scan of text may leave out the columns that the select list and
 *     the condition do not name
 * @param leavesRoom whether a type that is inferred should hold more than the values at hand, as
 *     later loads will add others
 * @param keepsMarks whether a mark such as NA keeps a column text, if no type is given for it
 */
public record ReadRequest(
    @Nullable String select,
    @Nullable String where,
    Map<String, DataType> declaredTypes,
    Map<String, DataType> targetTypes,
    Evidence evidence,
    @Nullable String targetDialect,
    boolean marksAbsent,
    boolean firstRules,
    boolean mayOmitColumns,
    boolean leavesRoom,
    boolean keepsMarks)
    implements Serializable {
  /** See {@link #marksAbsent}. Its comment tells it from a source's own column of that name. */
  public static final Column ABSENT_MARKS =
      new Column("_waybill_absent", DataType.VARCHAR, true, "the values that the row lacks");

  /** The most digits that fit 64 bits, which are much quicker than 128. */
  private static final int SHORT_DECIMAL = 18;

  /** Some databases take no more than 30 places. */
  private static final List<DataType> ROOMY_DECIMALS =
      List.of(
          DataType.decimal(SHORT_DECIMAL, 4),
          DataType.decimal(SHORT_DECIMAL, 8),
          DataType.decimal(SHORT_DECIMAL, 12),
          DataType.decimal(DataType.MAX_DECIMAL_PRECISION, 12),
          DataType.decimal(DataType.MAX_DECIMAL_PRECISION, 22),
          DataType.decimal(DataType.MAX_DECIMAL_PRECISION, 30));

  public static final ReadRequest DEFAULT =
      new ReadRequest(null, null, Map.of(), Map.of(), Evidence.SAMPLE);

  public ReadRequest(
      @Nullable String select,
      @Nullable String where,
      Map<String, DataType> declaredTypes,
      Map<String, DataType> targetTypes,
      Evidence evidence) {
    this(select, where, declaredTypes, targetTypes, evidence, null);
  }

  public ReadRequest(
      @Nullable String select,
      @Nullable String where,
      Map<String, DataType> declaredTypes,
      Map<String, DataType> targetTypes,
      Evidence evidence,
      @Nullable String targetDialect) {
    this(
        select,
        where,
        declaredTypes,
        targetTypes,
        evidence,
        targetDialect,
        false,
        false,
        false,
        false,
        false);
  }

  /** The components of a request, to be changed. */
  private final class Draft {
    @Nullable String select = select();
    @Nullable String where = where();
    Map<String, DataType> declaredTypes = declaredTypes();
    Map<String, DataType> targetTypes = targetTypes();
    Evidence evidence = evidence();
    boolean marksAbsent = marksAbsent();
    boolean firstRules = firstRules();
    boolean mayOmitColumns = mayOmitColumns();
    boolean leavesRoom = leavesRoom();
    boolean keepsMarks = keepsMarks();
  }

  private ReadRequest with(Consumer<Draft> change) {
    Draft draft = new Draft();
    change.accept(draft);
    return new ReadRequest(
        draft.select,
        draft.where,
        draft.declaredTypes,
        draft.targetTypes,
        draft.evidence,
        targetDialect,
        draft.marksAbsent,
        draft.firstRules,
        draft.mayOmitColumns,
        draft.leavesRoom,
        draft.keepsMarks);
  }

  public ReadRequest withMarksAbsent(boolean marks) {
    return with(draft -> draft.marksAbsent = marks);
  }

  public ReadRequest withFirstRules(boolean first) {
    return with(draft -> draft.firstRules = first);
  }

  public ReadRequest withMayOmitColumns(boolean may) {
    return with(draft -> draft.mayOmitColumns = may);
  }

  public ReadRequest withLeavesRoom(boolean room) {
    return with(draft -> draft.leavesRoom = room);
  }

  public ReadRequest withKeepsMarks(boolean keeps) {
    return with(draft -> draft.keepsMarks = keeps);
  }

  public ReadRequest withWhere(@Nullable String condition) {
    return with(draft -> draft.where = condition);
  }

  public ReadRequest withSelect(@Nullable String list) {
    return with(draft -> draft.select = list);
  }

  public ReadRequest withTypes(Map<String, DataType> declared, Map<String, DataType> targets) {
    return with(
        draft -> {
          draft.declaredTypes = declared;
          draft.targetTypes = targets;
        });
  }

  /**
   * The type for numbers of so many digits before and after the point, which are at most 38 in all.
   * With {@link #leavesRoom} and a fraction it is the first of a few usual ones that holds them, so
   * that a sample whose type holds all values gives the same type as those would.
   */
  public DataType inferredDecimal(int wholeDigits, int scale) {
    int size =
        wholeDigits + scale <= SHORT_DECIMAL ? SHORT_DECIMAL : DataType.MAX_DECIMAL_PRECISION;
    return ROOMY_DECIMALS.stream()
        .filter(
            type ->
                leavesRoom
                    && scale > 0
                    && scale <= type.scale()
                    && wholeDigits <= type.size() - type.scale())
        .findFirst()
        .orElse(DataType.decimal(size, scale));
  }

  public ReadRequest withEvidence(Evidence other) {
    return with(draft -> draft.evidence = other);
  }

  /**
   * Whether a source may look past its sample for values that will likely widen a type. Not for a
   * load that began in a release which did not, as it must arrive at the same types to go on.
   */
  public boolean mayLookPastSample() {
    return !firstRules;
  }

  /** How much of the input a source without a schema looks at before it decides. */
  public enum Evidence {
    /** The start. Reading then guards every value, and may throw {@link SampleMisledException}. */
    SAMPLE,
    /** All of it. The plan is final. */
    EVERYTHING
  }

  /** The type that the user named for a column, in any letter case. */
  public @Nullable DataType declaredType(String column) {
    return find(declaredTypes, column);
  }

  /** The type of the existing column of this name, in any letter case. */
  public @Nullable DataType targetType(String column) {
    return find(targetTypes, column);
  }

  private static @Nullable DataType find(Map<String, DataType> types, String column) {
    DataType exact = types.get(column);
    return exact != null
        ? exact
        : types.entrySet().stream()
            .filter(entry -> entry.getKey().equalsIgnoreCase(column))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(null);
  }
}
