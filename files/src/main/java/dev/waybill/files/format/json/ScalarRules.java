package dev.waybill.files.format.json;

import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.TypingRules;
import dev.waybill.files.format.typing.TypingRules.DecimalMark;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the scalars of JSON, which state their kind, meet the typing of text. Immutable. */
final class ScalarRules implements Serializable {
  private static final int ISO_DATE_LENGTH = 10;

  private final FileOptions options;
  private final ZoneId zone;
  private final TypingRules inferring;
  private final boolean hasNullTexts;
  private final boolean hasDateFormat;
  private final boolean decimalComma;

  ScalarRules(FileOptions given, ZoneId zone) {
    this.zone = zone;
    decimalComma = Boolean.TRUE.equals(given.decimalComma());
    options = given.toBuilder().decimalComma(decimalComma).allText(false).build();
    inferring = new TypingRules(options, ReadRequest.DEFAULT, zone, DecimalMark.POINT);
    hasNullTexts = !given.nullTexts().isEmpty();
    hasDateFormat = given.dateFormat() != null || given.timestampFormat() != null;
  }

  /** An empty profile, for values that must have a type if one is wanted. */
  ColumnProfile profile(String path, @Nullable Wanted wanted) {
    if (wanted == null) {
      return inferring.profile(path);
    }
    Map<String, DataType> types = Map.of(path, wanted.type());
    ReadRequest request =
        new ReadRequest(
            null, null, wanted.declared() ? types : Map.of(), types, ReadRequest.Evidence.SAMPLE);
    return new TypingRules(options, request, zone, DecimalMark.POINT).profile(path);
  }

  boolean hasDateFormat() {
    return hasDateFormat;
  }

  /** Whether a value is null, or a scalar that the user has named as meaning it. */
  boolean isNull(Records records, int value) {
    Kind kind = records.kind(value);
    return kind == Kind.NULL
        || (hasNullTexts
            && !kind.isNested()
            && !kind.isBinary()
            && records.from(value) < records.to(value)
            && inferring.isNull(records.bytes(value), records.from(value), records.to(value)));
  }

  /** Whether a value is a number that would be in doubt if it were text: {@code 12E3}, say. */
  boolean isCanonical(Records records, int value, boolean inferred) {
    Kind kind = records.kind(value);
    if (kind != Kind.NUMBER && kind != Kind.LONG && kind != Kind.DECIMAL) {
      return kind == Kind.DOUBLE || kind == Kind.INSTANT;
    }
    if (decimalComma || (hasDateFormat && inferred)) {
      return true;
    }
    byte[] bytes = records.bytes(value);
    for (int i = records.from(value), to = records.to(value); i < to; i++) {
      if (bytes[i] > '9') {
        return true;
      }
    }
    return false;
  }

  /** Whether a string starts like an ISO date, or could be in the user's format. */
  boolean mayBeDate(Records records, int value) {
    byte[] bytes = records.bytes(value);
    int from = records.from(value);
    int to = records.to(value);
    if (from == to || bytes[from] == ' ' || bytes[to - 1] == ' ') {
      return false;
    }
    return hasDateFormat
        || (to - from >= ISO_DATE_LENGTH && bytes[from + 4] == '-' && bytes[from + 7] == '-');
  }
}
