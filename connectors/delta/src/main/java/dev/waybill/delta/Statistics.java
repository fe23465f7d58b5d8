package dev.waybill.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.table.TableField;
import dev.waybill.sql.analysis.ColumnPredicate;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the log says of a file's values. Writers round some of it, so bounds are made safe. */
record Statistics(JsonNode stated) {
  private static final ObjectReader JSON =
      new ObjectMapper().reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** Some writers pass a decimal through a double. */
  private static final int DIGITS_OF_A_DOUBLE = 15;

  /** Until then, zones had offsets with seconds, which the log leaves out. */
  private static final int FIRST_YEAR_OF_WHOLE_MINUTES = 1973;

  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  /** A file need not have any, so those that make no sense count as none. */
  static Statistics parse(Optional<String> json) {
    try {
      return new Statistics(JSON.readTree(json.orElse("{}")));
    } catch (JsonProcessingException e) {
      return new Statistics(MissingNode.getInstance());
    }
  }

  @Nullable Long rows() {
    JsonNode rows = stated.path("numRecords");
    return rows.isIntegralNumber() ? rows.longValue() : null;
  }

  ColumnPredicate.Bounds bounds(TableField field) {
    String name = Schemas.physicalName(field);
    JsonNode nulls = stated.path("nullCount").path(name);
    return new ColumnPredicate.Bounds(
        bound(stated.path("minValues").path(name), field.type(), false),
        bound(stated.path("maxValues").path(name), field.type(), true),
        !nulls.isIntegralNumber() || nulls.longValue() > 0,
        !nulls.isIntegralNumber() || !Objects.equals(nulls.longValue(), rows()));
  }

  private static @Nullable String bound(JsonNode value, DataType type, boolean upper) {
    String text = value.textValue();
    return switch (type.kind()) {
      case DECIMAL ->
          value.isNumber() && type.size() <= DIGITS_OF_A_DOUBLE
              ? value.decimalValue().toPlainString()
              : null;
      case DATE -> text;
      // Long text is cut, perhaps within a character.
      case VARCHAR ->
          text == null || !StandardCharsets.UTF_8.newEncoder().canEncode(text)
              ? null
              : upper ? text + LAST_CHARACTER : text;
      case TIMESTAMP, TIMESTAMPTZ -> text == null ? null : time(text, type, upper);
      default -> type.kind().isInteger() && value.isIntegralNumber() ? value.asText() : null;
    };
  }

  /** Times are cut to milliseconds. */
  private static @Nullable String time(String text, DataType type, boolean upper) {
    Duration margin = Duration.ofMillis(upper ? 1 : 0);
    try {
      if (type.kind() == TypeKind.TIMESTAMP) {
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
            LocalDateTime.parse(text.replaceFirst("Z$", "")).plus(margin));
      }
      OffsetDateTime time = OffsetDateTime.parse(text);
      return time.getYear() < FIRST_YEAR_OF_WHOLE_MINUTES
              && !time.getOffset().equals(ZoneOffset.UTC)
          ? null
          : time.toInstant().plus(margin).toString();
    } catch (DateTimeParseException e) {
      return null;
    }
  }
}
