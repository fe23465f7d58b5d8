package dev.waybill.files.format.json.value;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.UniqueNames;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * A place in a JSON document, as users write it: {@code data.items}, {@code pages[0].rows}, {@code
 * /data/items} or {@code .} for the whole.
 *
 * @param steps keys and indexes
 * @param dotted whether several steps may be one key that has dots, as {@code @odata.nextLink}
 */
public record JsonPath(List<String> steps, boolean dotted) {
  public static final String WHOLE = ".";

  private static final Set<String> USUAL_NAMES =
      Set.of(
          "data",
          "items",
          "results",
          "result",
          "records",
          "value",
          "values",
          "rows",
          "entries",
          "elements",
          "content",
          "features");

  /** Whether services often call the array of their records this. */
  public static boolean isUsualForRecords(String key) {
    return USUAL_NAMES.contains(UniqueNames.fold(key));
  }

  public static JsonPath parse(String text) {
    if (text.startsWith("/")) {
      return new JsonPath(
          Arrays.stream(text.substring(1).split("/", -1))
              .map(step -> step.replace("~1", "/").replace("~0", "~"))
              .toList(),
          false);
    }
    String plain =
        text.replaceAll("\\[(-?\\d+|\\*)](?=\\.|\\[|$)", ".$1").replaceFirst("^\\$?\\.|^\\$$", "");
    return new JsonPath(plain.isEmpty() ? List.of() : List.of(plain.split("\\.", -1)), true);
  }

  /** The text of the path through these keys. */
  public static String spell(List<String> keys) {
    return keys.stream().allMatch(key -> key.matches("[^/.$\\[][^.\\[]*"))
        ? String.join(".", keys)
        : keys.stream()
            .map(key -> "/" + key.replace("~", "~0").replace("/", "~1"))
            .collect(joining());
  }

  /** The key that the steps from one index up to another make. */
  public String key(int from, int to) {
    return String.join(".", steps.subList(from, to));
  }

  /** The furthest index up to which the steps from this one on may be one key. */
  public int furthest(int from) {
    return dotted ? steps.size() : from + 1;
  }
}
