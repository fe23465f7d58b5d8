package dev.waybill.sql.convert;

import static dev.waybill.sql.convert.Conversion.cast;
import static dev.waybill.sql.convert.Conversion.tryCast;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDbSql;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Chooses the {@link Conversion} between two types. */
public final class Conversions {
  /** Arrow counts an interval's time in nanoseconds, which reach this far. */
  private static final long MOST_INTERVAL_HOURS = Long.MAX_VALUE / TimeUnit.HOURS.toNanos(1);

  private static final String JSON_STRING_OR_NUMBER =
      "\"((?:[^\"\\\\]|\\\\.)*)\"|(-?\\d[\\d.eE+-]*)";

  /** What a conversion is for. */
  public enum Purpose {
    /** A type that the user named: leading zeros may go, and any number may become a DOUBLE. */
    DECLARED,
    /** A table that DuckDB writes. */
    SQL_TARGET,
    /** Batches for a writer. */
    BATCH_TARGET
  }

  private final Purpose purpose;
  private int lambdas;

  public Conversions(Purpose purpose) {
    this.purpose = purpose;
  }

  /** Whether batches of one type already are valid batches of the other. */
  public static boolean needsNoWork(DataType from, DataType to) {
    return BatchLayout.carries(from)
        && BatchLayout.carries(to)
        && to.holds(from)
        && BatchLayout.carrier(from).equals(BatchLayout.carrier(to))
        && (from.equals(to) || !to.contains(part -> part.kind() == TypeKind.JSON));
  }

  /** Converts the SQL expression {@code input}. */
  public Conversion of(String input, DataType from, DataType to) {
    TypeKind source = from.kind();
    TypeKind target = to.kind();
    if (from.equals(to)
        && !(purpose == Purpose.BATCH_TARGET
            && to.contains(part -> part.kind() == TypeKind.INTERVAL))) {
      return Conversion.always(input);
    }
    if (target == TypeKind.VARCHAR) {
      return toText(input, from, to);
    }
    if (target == TypeKind.JSON && to.holds(from)) {
      return Conversion.always(cast(JsonSql.of(input, from), to));
    }
    if (source == TypeKind.VARCHAR
        || source == TypeKind.JSON
        || source == TypeKind.ENUM
        || source == TypeKind.BIGNUM
        || target == TypeKind.BIGNUM) {
      return fromText(TextSql.of(input, from), to);
    }
    if (isList(from) && isList(to)) {
      return list(input, from, to);
    }
    if ((source == TypeKind.STRUCT || source == TypeKind.TUPLE) && target == TypeKind.STRUCT) {
      return struct(input, from, to);
    }
    if (source == TypeKind.MAP && target == TypeKind.MAP) {
      return map(input, from, to);
    }
    if (source.isNumber() && target.isNumber()) {
      return number(input, from, to);
    }
    if (source == TypeKind.TIMESTAMPTZ
        && from.inNanoseconds()
        && target != source
        && !to.inNanoseconds()) {
      // DuckDB has no direct cast.
      Conversion instant = of(input, from, DataType.TIMESTAMPTZ);
      return of(instant.value(), DataType.TIMESTAMPTZ, to).and(instant.condition());
    }
    Conversion conversion = byRoundTrip(input, from, to);
    return takesZone(from, to)
        ? conversion.and(ClockChanges.occursOnce(ClockChanges.local(input, from)))
        : conversion;
  }

  /** Whether a local date or time becomes a moment, in the load's zone. */
  static boolean takesZone(DataType from, DataType to) {
    return to.kind() == TypeKind.TIMESTAMPTZ
        && (from.kind() == TypeKind.TIMESTAMP || from.kind() == TypeKind.DATE);
  }

  private static Conversion toText(String input, DataType from, DataType to) {
    Conversion text;
    if (from.kind() == TypeKind.BLOB) {
      String decoded = "TRY(decode(%s))".formatted(input);
      text = new Conversion(decoded, decoded + " IS NOT NULL");
    } else {
      text = Conversion.always(TextSql.of(input, from));
    }
    return to.size() == 0 || to.holds(from)
        ? text
        : text.and("length(%s) <= %s".formatted(text.value(), to.size()));
  }

  private Conversion fromText(String text, DataType to) {
    if (!to.kind().isNested()) {
      Conversion parsed = TextSql.parse(text, to, purpose == Purpose.DECLARED);
      return parsed.and(fitsBatch(parsed.value(), to));
    }
    // Split the text into its leaves, which are then read as strictly as any text.
    DataType split = withTextLeaves(to);
    String leaves = leaves(text, to, split);
    Conversion converted = of(leaves, split, to);
    return converted.and(leaves + " IS NOT NULL");
  }

  /**
   * The text as a nested value with text for its leaves; NULL if it is none. DuckDB's own escapes
   * are not JSON's, so a backslash is trusted only in text that it wrote, and in JSON.
   */
  private static String leaves(String text, DataType to, DataType split) {
    String own = tryCast(text, split);
    // In quotes, numbers are safe from its reader of JSON, which rounds them.
    String quoted =
        "regexp_replace(%s, %s, %s, 'g')"
            .formatted(
                text, DuckDbSql.literal(JSON_STRING_OR_NUMBER), DuckDbSql.literal("\"\\1\\2\""));
    return "CASE WHEN NOT contains(%1$s, '\\') OR CAST(%2$s AS VARCHAR) = %1$s THEN %2$s%3$s END"
        .formatted(
            text,
            own,
            to.contains(part -> part.kind() == TypeKind.JSON)
                ? ""
                : " WHEN json_valid(%s) THEN TRY(%s)"
                    .formatted(text, cast(cast(quoted, DataType.JSON), split)));
  }

  /** A type of the same nesting, with VARCHAR in place of each scalar. */
  public static DataType withTextLeaves(DataType type) {
    return type.kind().isNested() ? type.mapMembers(Conversions::withTextLeaves) : DataType.VARCHAR;
  }

  private Conversion number(String input, DataType from, DataType to) {
    boolean toFloat = to.kind().isFloatingPoint();
    if (to.holds(from)) {
      return Conversion.always(cast(input, to));
    }
    boolean fromFloat = from.kind().isFloatingPoint();
    if (from.kind().isInteger() || to.kind().isInteger() || (!fromFloat && !toFloat)) {
      String value = tryCast(input, to);
      return new Conversion(
          value,
          toFloat && purpose == Purpose.DECLARED
              ? value + " IS NOT NULL"
              : same(tryCast(value, from), input));
    }
    // A float stands for the decimal that it prints as, and only a cast through text finds that.
    String value = tryCast(cast(input, DataType.VARCHAR), to);
    if (toFloat && purpose == Purpose.DECLARED) {
      return new Conversion(value, value + " IS NOT NULL");
    }
    String samePrinted = same(tryCast(cast(value, DataType.VARCHAR), from), input);
    return new Conversion(
        value,
        fromFloat && toFloat
            ? "%s OR %s = %s".formatted(samePrinted, cast(value, from), input)
            : samePrinted);
  }

  private Conversion byRoundTrip(String input, DataType from, DataType to) {
    String value = tryCast(input, to);
    Conversion conversion =
        new Conversion(value, to.holds(from) ? null : same(tryCast(value, from), input));
    if (to.kind().hasFraction()
        && to.size() != DataType.MICROSECONDS
        && to.size() != DataType.NANOSECONDS
        && conversion.condition() != null) {
      conversion =
          conversion.and(
              to.inNanoseconds()
                  ? "nanosecond(%s) %% %s = 0"
                      .formatted(value, BigInteger.TEN.pow(DataType.NANOSECONDS - to.size()))
                  : "microsecond(%s) %% %s = 0"
                      .formatted(value, BigInteger.TEN.pow(DataType.MICROSECONDS - to.size())));
    }
    if (from.kind().hasDate() && to.kind().hasDate()) {
      // Some of DuckDB's casts between these take an infinity for a moment in time.
      String infinite = input + " IN ('infinity', '-infinity')";
      return new Conversion(
          "CASE WHEN %s THEN %s ELSE %s END"
              .formatted(infinite, tryCast(cast(input, DataType.VARCHAR), to), value),
          conversion.condition() == null
              ? null
              : "%s OR (%s)".formatted(infinite, conversion.condition()));
    }
    return conversion.and(fitsBatch(value, to));
  }

  private @Nullable String fitsBatch(String value, DataType type) {
    return purpose == Purpose.BATCH_TARGET && type.kind() == TypeKind.INTERVAL
        ? "abs(hour(%s)) < %s".formatted(value, MOST_INTERVAL_HOURS)
        : null;
  }

  private Conversion list(String input, DataType from, DataType to) {
    String element = "_element" + lambdas++;
    Conversion each = of(element, from.element(), to.element());
    String elements =
        each.value().equals(element)
            ? input
            : "list_transform(%s, lambda %s: %s)".formatted(input, element, each.value());
    Conversion conversion = Conversion.always(tryCast(elements, to)).and(all(input, element, each));
    return to.kind() == TypeKind.ARRAY
        ? conversion.and("len(%s) = %s".formatted(input, to.size()))
        : conversion;
  }

  private static @Nullable String all(String list, String element, Conversion each) {
    String accepts = each.accepts(element);
    return accepts == null
        ? null
        : "len(list_filter(%s, lambda %s: NOT %s)) = 0".formatted(list, element, accepts);
  }

  private Conversion map(String input, DataType from, DataType to) {
    Conversion entries =
        list(
            "map_entries(" + input + ")",
            DataType.list(DataType.struct(from.members())),
            DataType.list(DataType.struct(to.members())));
    String value = "TRY(map_from_entries(%s))".formatted(entries.value());
    return new Conversion(value, entries.condition()).and(value + " IS NOT NULL");
  }

  /** Matches members by name, or a tuple's by position. One that has no place must be NULL. */
  private Conversion struct(String input, DataType from, DataType to) {
    List<String> names =
        ColumnNames.ofMembersInto(
            from.members().stream().map(Column::name).toList(),
            to.members().stream().map(Column::name).toList());
    Map<String, Integer> unplaced = new LinkedHashMap<>();
    for (int i = 0; i < from.members().size(); i++) {
      boolean byPosition = from.kind() == TypeKind.TUPLE && i < to.members().size();
      unplaced.put(UniqueNames.fold(byPosition ? to.members().get(i).name() : names.get(i)), i);
    }
    StringJoiner packed = new StringJoiner(", ", "struct_pack(", ")");
    List<String> conditions = new ArrayList<>();
    for (Column member : to.members()) {
      Integer index = unplaced.remove(UniqueNames.fold(member.name()));
      String value = cast("NULL", member.type());
      if (index != null) {
        String source = JsonSql.member(input, index);
        Conversion conversion = of(source, from.members().get(index).type(), member.type());
        value = conversion.value();
        Optional.ofNullable(conversion.accepts(source)).ifPresent(conditions::add);
      }
      packed.add(DuckDbSql.identifier(member.name()) + " := " + value);
    }
    unplaced.values().forEach(index -> conditions.add(JsonSql.member(input, index) + " IS NULL"));
    return new Conversion(
        "CASE WHEN %s IS NOT NULL THEN %s END".formatted(input, packed),
        conditions.isEmpty() ? null : String.join(" AND ", conditions));
  }

  /**
   * Compares with a value that is not NULL. Outside a filter, {@code =} gives wrong answers for two
   * 128-bit columns in DuckDB 2.0.0.1 on ARM.
   */
  private static String same(String left, String right) {
    return "(%s IS NOT DISTINCT FROM %s)".formatted(left, right);
  }

  private static boolean isList(DataType type) {
    return type.kind() == TypeKind.LIST || type.kind() == TypeKind.ARRAY;
  }
}
