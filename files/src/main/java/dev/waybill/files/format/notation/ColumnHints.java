package dev.waybill.files.format.notation;

import dev.waybill.api.type.UniqueNames;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a column's name suggests that it holds. It may raise a doubt, and never decides a type. */
public final class ColumnHints {
  private static final Set<String> DATES =
      Set.of("date", "day", "dt", "datum", "fecha", "dob", "birthday", "yyyymmdd", "dato", "jour");
  private static final Set<String> NUMBERS =
      Set.of(
          "qty",
          "quantity",
          "count",
          "amount",
          "price",
          "total",
          "sum",
          "balance",
          "cost",
          "age",
          "year",
          "betrag",
          "menge",
          "preis",
          "importe",
          "montant");

  /** Between words, also those of camelCase. */
  private static final Pattern GAP = Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})");

  private ColumnHints() {}

  public static boolean suggestsDates(String name) {
    return words(name)
        .anyMatch(word -> DATES.contains(word) || word.endsWith("date") || word.endsWith("datum"));
  }

  /** Only the last word counts: {@code price_type} holds no prices. */
  public static boolean suggestsNumbersOrDates(String name) {
    String last = words(name).reduce("", (earlier, word) -> word);
    return NUMBERS.contains(last) || DATES.contains(last);
  }

  private static Stream<String> words(String name) {
    return GAP.splitAsStream(name).map(UniqueNames::fold);
  }
}
