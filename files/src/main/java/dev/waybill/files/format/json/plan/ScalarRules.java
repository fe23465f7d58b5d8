package dev.waybill.files.format.json.plan;

import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.TypingRules;
import dev.waybill.files.format.typing.TypingRules.DecimalMark;
import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** How the scalars of JSON, which state their kind, meet the typing of text. Immutable. */
final class ScalarRules implements Serializable {
  private static final int ISO_DATE_LENGTH = 10;

  private final TypingRules inferring;
  private final TypingRules converting;
  private final boolean hasNullTexts;
  private final boolean emptyIsNull;
  private final boolean hasDateFormat;
  private final boolean decimalComma;
  private final boolean firstRules;

  ScalarRules(FileOptions given, ZoneId zone, ReadRequest request) {
    firstRules = request.firstRules();
    ReadRequest plain =
        ReadRequest.DEFAULT.withFirstRules(firstRules).withKeepsMarks(request.keepsMarks());

    decimalComma = Boolean.TRUE.equals(given.decimalComma());
    converting = new TypingRules(given, plain, zone, DecimalMark.POINT);
    // No string is inferred to be a number, and JSON's own numbers have a decimal point.
    FileOptions options = given.toBuilder().decimalComma(decimalComma).allText(false).build();
    inferring =
        new TypingRules(
            options, plain.withLeavesRoom(request.leavesRoom()), zone, DecimalMark.POINT);
    hasNullTexts = !given.nullTexts().isEmpty();
    emptyIsNull = given.nullTexts().contains("");
    hasDateFormat = given.dateFormat() != null || given.timestampFormat() != null;
  }

  /** An empty profile, for values that must have a type if one is wanted. */
  ColumnProfile profile(String path, @Nullable RequiredType wanted) {
    return wanted == null
        ? inferring.profile(path)
        : converting.profile(path, wanted.type(), wanted.declared());
  }

  ColumnProfile profileOfStrings(String path) {
    return inferring.profileOfStrings(path);
  }

  /** Whether a value is null, or a scalar that the user has named as meaning it. */
  boolean isNull(JsonRecords records, int value) {
    return records.isNull(value) || (hasNullTexts && isNullText(records, value));
  }

  private boolean isNullText(JsonRecords records, int value) {
    ValueKind kind = records.kind(value);
    return !kind.isNested()
        && !kind.isBinary()
        && (emptyIsNull || records.from(value) < records.to(value))
        && inferring.isNull(records.bytes(value), records.from(value), records.to(value));
  }

  /** Whether a string is a mark such as NA, which R writes among numbers. */
  boolean isMissingMark(JsonRecords records, int string) {
    return inferring.isMissingMark(
        records.bytes(string), records.from(string), records.to(string), true);
  }

  /** Whether values of a kind are numbers that are held as their text. */
  static boolean isNumber(ValueKind kind) {
    return kind == ValueKind.NUMBER || kind == ValueKind.LONG || kind == ValueKind.DECIMAL;
  }

  /** Whether values of a form are numbers that would be in doubt as text: {@code 12E3}, say. */
  boolean isCanonical(int form, boolean inferred) {
    ValueKind kind = JsonRecords.kindOf(form);
    return isNumber(kind)
        ? decimalComma || (hasDateFormat && inferred) || JsonRecords.hasLetter(form)
        : kind == ValueKind.DOUBLE || kind == ValueKind.INSTANT;
  }

  /** Whether a string keeps its column text, under {@link ReadRequest#firstRules}. */
  boolean rulesOutDates(JsonRecords records, int value) {
    if (!firstRules || hasDateFormat) {
      return false;
    }
    byte[] bytes = records.bytes(value);
    int from = records.from(value);
    return records.to(value) - from < ISO_DATE_LENGTH
        || bytes[from + 4] != '-'
        || bytes[from + 7] != '-';
  }
}
