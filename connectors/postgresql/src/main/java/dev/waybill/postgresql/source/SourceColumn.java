package dev.waybill.postgresql.source;

import dev.waybill.api.Texts;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.NativeType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.postgresql.decode.CsvField;
import dev.waybill.postgresql.decode.ServerEncoding;
import dev.waybill.postgresql.decode.ValueSurvey;
import dev.waybill.postgresql.decode.WireColumn;
import dev.waybill.postgresql.decode.WireFormat;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PgType.Family;
import dev.waybill.postgresql.type.PostgresTypes;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides how one column is read: from its type and, where that leaves doubt, a survey. */
final class SourceColumn {
  private static final int MONEY_DIGITS = 19;

  /** For a {@code numeric} that holds no number yet. */
  private static final int ROOMY_SCALE = 10;

  /** The types with values that only text holds. */
  private static final Set<Family> MAY_NEED_TEXT =
      EnumSet.of(
          Family.NUMERIC,
          Family.TIMESTAMP,
          Family.TIMESTAMPTZ,
          Family.INTERVAL,
          Family.JSON,
          Family.ARRAY);

  /** A value's type and binary form; no form if the server is to send its text. */
  private record Reading(DataType type, @Nullable WireFormat wire) {}

  private final String name;
  private final RowSet.Attribute attribute;
  private final PgType type;
  private final PgType scalar;
  private final List<String> labels;
  private final @Nullable NativeType nativeType;
  private final boolean array;
  private final boolean wantedAsText;
  private final boolean numbersAsText;
  private final boolean explainsText;
  private final boolean keepsScales;
  private final ValueSurvey survey;
  private final ReadRequest request;
  private final ServerEncoding encoding;

  /**
   * Starts on a column.
   *
   * @param labels of an enum, or of an array's enum
   */
  SourceColumn(
      String name,
      PgType type,
      List<String> labels,
      RowSet.Attribute attribute,
      @Nullable NativeType nativeType,
      ReadRequest request,
      ServerEncoding encoding) {
    this.encoding = encoding;
    this.request = request;
    DataType declared = request.declaredType(name);
    DataType target = request.targetType(name);
    this.name = name;
    this.attribute = attribute;
    this.type = type;
    this.labels = labels;
    this.nativeType = declared == null ? nativeType : null;
    array = type.family() == Family.ARRAY;
    scalar = array ? type.element() : type;
    DataType wanted = declared == null ? target : declared;
    // An array in a text column is JSON, in which numbers stay numbers.
    numbersAsText =
        wanted != null
            && wanted.contains(SourceColumn::isText)
            && !(array && declared == null && isText(target));
    wantedAsText =
        (MAY_NEED_TEXT.contains(type.family()) && isText(declared))
            || (type.family() == Family.NUMERIC && numbersAsText)
            || (array && scalar.separator() != ',');
    keepsScales = this.nativeType != null && target == null;
    explainsText = declared == null && !keepsScales && !numbersAsText;
    survey =
        new ValueSurvey(array && !wantedAsText, scalar.family() == Family.NUMERIC && !wantedAsText);
  }

  private static boolean isText(@Nullable DataType type) {
    return type != null && type.kind() == TypeKind.VARCHAR;
  }

  ValueSurvey survey() {
    return survey;
  }

  /** Whether the values decide the type. Even a sized {@code numeric} may hold NaN. */
  boolean needsSurvey(ReadRequest.Evidence evidence) {
    return !wantedAsText
        && (array
            || (scalar.family() == Family.NUMERIC
                && (evidence == ReadRequest.Evidence.EVERYTHING || declaredDecimal() == null)));
  }

  /** Whether the sample has left its type wide open. */
  boolean isUndecided() {
    return survey.lacksNumbers() && !scalar.isSized();
  }

  /** The expression to copy, given that for the column. */
  String projection(String column) {
    if (isReadAsStored()) {
      // The text of an array is that of a bytea[], but for what a backslash means in an element.
      return array && !isWholeText()
          ? "replace(%s::text COLLATE \"C\", '\\\\', '\\\\\\\\')::bytea[]".formatted(column)
          : encoding.bytesOf(printed(column));
    }
    if (array) {
      return isWholeText()
          ? column + "::text"
          : column + (scalarReading().wire() == null ? "::text::text[]" : "");
    }
    return isWholeText() || scalarReading().wire() == null ? printed(column) : column;
  }

  /** A cast may differ from the type's own text, and IS NULL holds for a composite of NULLs. */
  private static String printed(String column) {
    return "CASE num_nulls(%s) WHEN 0 THEN concat(%<s) END".formatted(column);
  }

  /** Whether this is text that the server is not to convert. */
  private boolean isReadAsStored() {
    if (!encoding.isRaw() || isWholeText()) {
      return encoding.isRaw();
    }
    WireFormat wire = scalarReading().wire();
    return wire == null
        || wire == WireFormat.JSON
        || wire == WireFormat.JSONB
        || (wire == WireFormat.BYTES && scalar.family() != Family.BYTEA);
  }

  private boolean isWholeText() {
    return wantedAsText || survey.isIrregular();
  }

  /** The decision, once the survey is done. */
  WireColumn decide(List<String> notices) {
    Reading reading = isWholeText() ? new Reading(DataType.VARCHAR, null) : scalarReading();
    DataType type = reading.type();
    if (explainsText && survey.isIrregular()) {
      notices.add(asText("its arrays differ in dimensions or do not all count from 1"));
    } else if (explainsText && reading.wire() == WireFormat.NUMERIC && isText(type)) {
      notices.add(asText(whyNoDecimal()));
    }
    for (int i = 0; array && !isWholeText() && i < survey.dimensions(); i++) {
      type = DataType.list(type);
    }
    return new WireColumn(
        new Column(name, type, !attribute.required(), attribute.comment(), nativeType),
        reading.wire() == null ? WireFormat.BYTES : reading.wire(),
        isReadAsStored() ? encoding : ServerEncoding.CONVERTED);
  }

  /** Its type, if its values are sent in that type and another server is to have them so. */
  @Nullable PgType sentUnchanged() {
    return nativeType != null && isReadAsSent() ? type : null;
  }

  /** Whether its values are read in their type's own binary form. */
  boolean isReadAsSent() {
    return projection("c").equals("c");
  }

  /** How the server's CSV differs from Waybill's; null if by more than can be mended. */
  @Nullable CsvField inCsv(ZoneId zone) {
    if (array || encoding.isRaw()) {
      return null;
    }
    TypeKind kind = isWholeText() ? TypeKind.VARCHAR : scalarReading().type().kind();
    return switch (kind) {
      case SMALLINT, INTEGER, BIGINT, UINTEGER, UUID, BLOB, TIME -> CsvField.SAME;
      case VARCHAR, ENUM -> CsvField.TEXT;
      case JSON -> scalar.family() == Family.JSONB ? CsvField.TEXT : null;
      case BOOLEAN -> CsvField.BOOLEAN;
      case DOUBLE -> CsvField.DOUBLE;
      case DECIMAL ->
          scalar.family() == Family.NUMERIC && declaredDecimal() != null ? CsvField.DECIMAL : null;
      case DATE, TIMESTAMP -> CsvField.DATED;
      // The server's rules for a zone may not be ours.
      case TIMESTAMPTZ -> zone.getRules().isFixedOffset() ? CsvField.DATED : null;
      default -> null;
    };
  }

  private String asText(String reason) {
    return "column %s is read as text, since %s; convert it in --select to get another type"
        .formatted(Texts.quote(name), reason);
  }

  private String whyNoDecimal() {
    return survey.notFinite() != null
        ? "no decimal holds its " + survey.notFinite()
        : "its numbers need %s, and a decimal has %s"
            .formatted(
                Texts.count((long) survey.wholeDigits() + survey.scale(), "digit"),
                DataType.MAX_DECIMAL_PRECISION);
  }

  private Reading scalarReading() {
    DataType held = PostgresTypes.held(scalar);
    DataType type = held == null ? DataType.VARCHAR : held;
    return switch (scalar.family()) {
      case BOOLEAN -> new Reading(type, WireFormat.BOOLEAN);
      case SMALLINT -> new Reading(type, WireFormat.TWO_BYTES);
      case INTEGER, OID, REAL -> new Reading(type, WireFormat.FOUR_BYTES);
      case BIGINT, DOUBLE, TIME -> new Reading(type, WireFormat.EIGHT_BYTES);
      case NUMERIC -> numericReading();
      case MONEY ->
          new Reading(DataType.decimal(MONEY_DIGITS, scalar.modifier()), WireFormat.MONEY);
      case TEXT, NAME, CHAR, VARCHAR -> new Reading(type, WireFormat.BYTES);
      case JSON -> new Reading(type, WireFormat.JSON);
      case ENUM -> new Reading(labels.isEmpty() ? type : DataType.enumOf(labels), WireFormat.BYTES);
      case BYTEA -> new Reading(DataType.BLOB, WireFormat.BYTES);
      case JSONB -> new Reading(type, WireFormat.JSONB);
      case UUID -> new Reading(type, WireFormat.UUID);
      case DATE -> new Reading(type, WireFormat.DATE);
      case TIMESTAMP, TIMESTAMPTZ -> new Reading(type, WireFormat.TIMESTAMP);
      case INTERVAL -> new Reading(type, WireFormat.INTERVAL);
      // A BIT has at least one bit, which a varbit need not.
      case BIT -> new Reading(scalar.isSized() ? DataType.of(TypeKind.BIT) : type, null);
      case TIMETZ, VARBIT, BYTE, RANGE, COMPOSITE, ARRAY, OTHER -> new Reading(type, null);
    };
  }

  private Reading numericReading() {
    DataType declared = declaredDecimal();
    int digits = survey.wholeDigits() + survey.scale();
    // Another server's numeric would show 1.5 as 1.50 if it came by way of a DECIMAL.
    boolean oneScale = keepsScales && !scalar.isSized();
    if (numbersAsText
        || survey.notFinite() != null
        || digits > DataType.MAX_DECIMAL_PRECISION
        || (oneScale && !survey.hasOneScale())) {
      return new Reading(DataType.VARCHAR, WireFormat.NUMERIC);
    }
    if (declared != null) {
      return new Reading(declared, WireFormat.NUMERIC);
    }
    return new Reading(
        scalar.isSized() || survey.lacksNumbers()
            ? DataType.decimal(
                DataType.MAX_DECIMAL_PRECISION,
                survey.lacksNumbers() ? scaleWithoutNumbers() : survey.scale())
            : request
                .withLeavesRoom(
                    request.leavesRoom() && !oneScale && request.targetType(name) == null)
                .inferredDecimal(survey.wholeDigits(), survey.scale()),
        oneScale ? WireFormat.NUMERIC_OF_ONE_SCALE : WireFormat.NUMERIC);
  }

  private int scaleWithoutNumbers() {
    return scalar.isSized()
        ? Math.max(0, Math.min(scalar.scale(), DataType.MAX_DECIMAL_PRECISION))
        : ROOMY_SCALE;
  }

  /** The DECIMAL that holds every finite value of a sized {@code numeric}, if there is one. */
  private @Nullable DataType declaredDecimal() {
    if (!scalar.isSized()) {
      return null;
    }
    int scale = Math.max(0, scalar.scale());
    int precision = Math.max(0, scalar.precision() - scalar.scale()) + scale;
    return precision > DataType.MAX_DECIMAL_PRECISION ? null : DataType.decimal(precision, scale);
  }
}
