package dev.waybill.files.format;

import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The names and rules of {@code --flatten}, for JSON's objects and for structs alike. */
public final class FlatNames {
  private static final String SEPARATOR = "_";

  private FlatNames() {}

  /** The column for the member at the end of these keys. */
  public static String of(List<String> path) {
    return String.join(SEPARATOR, path);
  }

  public static String of(String object, String member) {
    return object + SEPARATOR + member;
  }

  /**
   * The folded names of the values that stay one column: the user or the table has a type for them.
   */
  public static Set<String> keptWhole(ReadRequest request) {
    return Stream.concat(
            request.declaredTypes().keySet().stream(),
            request.targetTypes().entrySet().stream()
                .filter(
                    column ->
                        column.getValue().kind() == TypeKind.JSON
                            || !column.getValue().members().isEmpty())
                .map(Map.Entry::getKey))
        .map(UniqueNames::fold)
        .collect(toSet());
  }

  /** Refuses two members that would get one name, since a suffix could fall to either. */
  public static LoadException collision(String place, List<String> one, List<String> other) {
    List<String> deeper = one.size() > other.size() ? one : other;
    return new LoadException(
        ErrorCode.COLUMN_MISMATCH,
        "%s: --flatten would make the column %s of both %s and %s; keep one of them nested with --type %s"
            .formatted(
                place,
                Texts.quote(of(one)),
                Texts.quote(String.join(".", one)),
                Texts.quote(String.join(".", other)),
                Texts.argument(of(deeper.subList(0, Math.max(1, deeper.size() - 1))) + "=JSON")));
  }
}
