package dev.waybill.files.format.typing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.notation.MissingMarks;
import dev.waybill.files.format.notation.Quantity;
import dev.waybill.files.format.typing.ColumnWriter.Outcome;
import dev.waybill.sql.convert.TextParser;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Reads text that comes through SQL, from Parquet, a database or a query, as a text file's is read.
 * If a value needs the rest of its column to be understood, and the profile has not seen that, the
 * parser throws {@link SampleMisledException}.
 */
public final class ColumnParser implements TextParser {
  private final ColumnPlan plan;
  private final @Nullable Place source;

  /**
   * @param profile of all of the column's values, or of none
   * @param source null if it cannot be read again, so that such a value is refused instead
   */
  public ColumnParser(ColumnProfile profile, @Nullable Place source) {
    // Where the meaning is open, the values in doubt are refused, and there is nothing to guard.
    Evidence seen = profile.needsEverything() ? Evidence.EVERYTHING : Evidence.SAMPLE;
    plan = profile.decide(seen, new Origins(List.of(), "row"));
    this.source = source;
  }

  /** Whether values of one type are text that these rules read into the other. */
  public static boolean reads(DataType from, DataType to) {
    return (from.kind() == TypeKind.VARCHAR || from.kind() == TypeKind.ENUM)
        && TypeFamily.of(to) != TypeFamily.TEXT
        && TypeFamily.of(to) != TypeFamily.OTHER;
  }

  /** How the values were understood, where there was a choice. */
  public List<String> decisions() {
    return plan.profile.hasValues() ? plan.decisions() : List.of();
  }

  /** Whether the column's values have changed what a number such as {@code 1.500} means. */
  public boolean overrulesDecimalPoint() {
    return TypeFamily.of(plan.type()) == TypeFamily.NUMBER
        && plan.profile.values() > 0
        && !plan.readsCanonicalAsIs();
  }

  @Override
  public boolean readsCanonicalAsIs() {
    return plan.readsCanonicalAsIs() && !plan.profile.rules.hasNullTexts();
  }

  @Override
  public List<String> parse(List<String> texts, LoadContext context) {
    List<String> results = new ArrayList<>();
    try (FieldVector vector = plan.newVector(context.allocator(), texts.size() + 1, 0)) {
      ColumnWriter writer = plan.writer(vector);
      ValueText values = ValueText.of(vector, plan.type());
      for (String text : texts) {
        int row = results.size();
        byte[] bytes = text.getBytes(UTF_8);
        Outcome outcome = writer.write(row, bytes, 0, bytes.length);
        // The waybill states a decision only once all values have been seen.
        if (outcome == Outcome.MISLED || writer.hasUnstatedDecision()) {
          results.add(REFUSED + needsOthers(text));
          writer = plan.writer(vector);
        } else if (outcome == Outcome.REFUSED) {
          results.add(REFUSED + writer.reason());
        } else {
          results.add(requireNonNullElse(values.text(row), ""));
        }
      }
    }
    return results;
  }

  private String needsOthers(String text) {
    if (source != null) {
      throw new SampleMisledException(source);
    }
    if (MissingMarks.isMark(text.strip())) {
      return "%s is no %s; if it means no value, pass --null %s"
          .formatted(Texts.quote(text), plan.type(), Texts.argument(text.strip()));
    }
    byte[] bytes = text.strip().getBytes(UTF_8);
    if (new Quantity().read(bytes, 0, bytes.length) == Quantity.Kind.CURRENCY) {
      return "%s has a currency sign, which can be left out only of a source that can be read twice; hand over the number alone"
          .formatted(Texts.quote(text));
    }
    return "%s cannot be understood without reading its source twice; %s"
        .formatted(
            Texts.quote(text),
            TypeFamily.of(plan.type()) == TypeFamily.TIME
                ? Explanation.DATE_REMEDY
                : Explanation.NUMBER_REMEDY + ", and the type with --type");
  }
}
