package dev.waybill.engine.resume;

import dev.waybill.api.Texts;
import dev.waybill.api.source.ReadRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a table's kept splits were made from, and what their load had learnt by then.
 *
 * @param options a digest of each option that has a say in the rows, by its name
 * @param source a digest of which table of which database was read; null for files, and in older
 *     notes
 * @param files the version of each source file
 * @param plan a digest of the columns, and of the decisions about them
 * @param widened the columns that {@code --evolve} has found too narrow
 * @param keysRepeat whether a merge's key was found in several splits
 * @param allDateSpellings whether strings in JSON were taken for dates in any spelling; false in
 *     older notes
 */
public record Heading(
    Map<String, String> options,
    @Nullable String source,
    Map<String, String> files,
    String plan,
    ReadRequest.Evidence evidence,
    List<String> widened,
    boolean keysRepeat,
    boolean allDateSpellings) {

  /** Names an option that is not as it was; null if all are. */
  public @Nullable String changedOption(Map<String, String> now) {
    String option = firstDifference(options, now);
    return option == null ? null : "it differs from this one in " + option;
  }

  /** The reason not to resume, if the splits are of another source; else null. */
  public @Nullable String changedSource(@Nullable String now) {
    return source == null || now == null || source.equals(now)
        ? null
        : "it read another table or database";
  }

  /** Names a file that is not as it was; null if all are. */
  public @Nullable String changedFile(Map<String, String> now) {
    String file = firstDifference(files, now);
    if (file == null) {
      return null;
    }
    String change = now.containsKey(file) ? "has changed" : "has gone";
    return "%s %s since"
        .formatted(Texts.printable(file), files.containsKey(file) ? change : "was added");
  }

  private static @Nullable String firstDifference(Map<String, String> a, Map<String, String> b) {
    TreeSet<String> keys = new TreeSet<>(a.keySet());
    keys.addAll(b.keySet());
    return keys.stream()
        .filter(key -> !Objects.equals(a.get(key), b.get(key)))
        .findFirst()
        .orElse(null);
  }
}
