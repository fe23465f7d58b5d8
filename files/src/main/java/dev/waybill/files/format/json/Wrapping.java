package dev.waybill.files.format.json;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.json.plan.InferredProfile;
import dev.waybill.files.format.json.value.JsonPath;
import dev.waybill.sql.analysis.SqlText;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where files have their records, if one object wraps them. The first file with records decides for
 * all, so that no table mixes documents with their records.
 *
 * @param path null if the files' own values are the records
 * @param foreseen the keys on which the choice of the path rests; null if the user made it
 * @param notices tell what is left out, or how to get other rows
 */
record Wrapping(@Nullable String path, @Nullable Set<String> foreseen, List<String> notices)
    implements Serializable {
  static final Wrapping NONE = new Wrapping(null, List.of());

  /** With one of these, an object is a record in its own right, as an order with its items is. */
  private static final Set<String> IDENTITIES = Set.of("id", "_id", "uuid", "guid");

  /** What services put beside their records. */
  private static final Pattern ENVELOPE =
      Pattern.compile(
          "(?i)[@$_]?(meta|metadata|links?|errors?|warnings|status|success|ok|message|code|type|kind|version|schema|crs|bbox|facets|included|limit|offset|size|took|next.*|prev.*|has_?more|(.*[_-])?count|.*(?-i:Count)|total.*|.*page.*|paging|pagination|odata\\..*)");

  /** So many members that are alike are no fields of one record. */
  private static final int MANY_MEMBERS = 20;

  private static final int MOST_KEYS_SHOWN = 5;

  private Wrapping(@Nullable String path, List<String> notices) {
    this(path, null, notices);
  }

  static Wrapping of(List<InputFile> files, FileOptions options, ReadRequest request) {
    if (options.records() != null) {
      return JsonPath.parse(options.records()).steps().isEmpty()
          ? NONE
          : new Wrapping(options.records(), List.of());
    }
    Wrapping ofEmptyExports = NONE;
    for (InputFile file : files) {
      Outline outline =
          request.firstRules() || JsonFormat.isNamedAsLines(file.name())
              ? null
              : Outline.of(file, options);
      if (outline == null) {
        break;
      }
      Choice choice = new Choice(file.name(), outline, request, files.size() > 1);
      Outline.Array likely = choice.likelyRecords();
      if (likely == null || !likely.isEmpty() || choice.hasKeysAsData()) {
        return choice.decide();
      }
      ofEmptyExports = ofEmptyExports.path != null ? ofEmptyExports : choice.decide();
    }
    return ofEmptyExports;
  }

  /** Whether a key is one that services put beside their records. */
  static boolean isOfEnvelope(String key) {
    return ENVELOPE.matcher(key).matches();
  }

  /** Weighs one document. */
  private record Choice(String file, Outline outline, ReadRequest request, boolean hasNeighbours) {
    Wrapping decide() {
      if (hasKeysAsData()) {
        return new Wrapping(
            Unwrapper.EACH,
            List.of(
                "the object's keys, such as %s, are data, so each member is a row; to load it as one row, pass --records '.'"
                    .formatted(Texts.quote(outline.keys.get(0)))));
      }
      Outline.Array records = likelyRecords();
      if (records != null && isWantedWhole(records.path().get(0), records.keys())) {
        return NONE;
      }
      if (records == null
          && fitsNoColumn()
          && request.select() == null
          && candidates().size() > 1
          && candidates().stream().anyMatch(Outline.Array::holdsObjects)) {
        throw new LoadException(
            ErrorCode.MALFORMED_INPUT,
            "%s has several places that may hold its records; name one with --records, such as %s"
                .formatted(
                    file,
                    candidates().stream()
                        .limit(MOST_KEYS_SHOWN)
                        .map(array -> Texts.argument(JsonPath.spell(array.path())))
                        .collect(joining(" or "))));
      }
      if (records == null || isRecordItself(records)) {
        return new Wrapping(null, request.select() == null ? hints() : List.of());
      }
      String path = JsonPath.spell(records.path());
      List<String> others = others(records);
      return new Wrapping(
          path,
          outline.allKeys,
          others.isEmpty() && records.path().size() == 1 && outline.isWhole && !hasNeighbours
              ? List.of()
              : List.of(
                  "only the records at %s are loaded, and not what stands around them%s; to load the whole as one row, pass --records '.'"
                      .formatted(
                          Texts.quote(path),
                          others.isEmpty()
                              ? ""
                              : others.stream()
                                  .limit(MOST_KEYS_SHOWN)
                                  .map(Texts::quote)
                                  .collect(joining(", ", ", such as ", "")))));
    }

    boolean hasKeysAsData() {
      List<String> keys = outline.keys;
      if (keys.isEmpty()
          || isWantedWhole(keys.get(0), Set.of())
          || (!request.targetTypes().isEmpty() && !fitsNoColumn())) {
        return false;
      }
      boolean alike = outline.innerKeys.size() == 1 && !outline.innerKeys.contains(null);
      return (request.targetType(Unwrapper.KEY) != null
              && fitsNoColumn()
              && likelyRecords() == null)
          || keys.size() > InferredProfile.MOST_MEMBERS
          || ((keys.size() > 2 || alike) && keys.stream().allMatch(key -> key.matches("(?s)\\d.*")))
          || (keys.size() >= MANY_MEMBERS && alike);
    }

    /** An empty one counts, or a night without records would load the array beside them. */
    private List<Outline.Array> candidates() {
      return outline.arrays.stream()
          .filter(array -> array.path().stream().noneMatch(Wrapping::isOfEnvelope))
          .filter(
              array ->
                  array.holdsObjects()
                      || array.isEmpty()
                      || JsonPath.isUsualForRecords(array.name()))
          .toList();
    }

    /** The outermost array that has a usual name, or else the only one that may hold objects. */
    Outline.@Nullable Array likelyRecords() {
      List<Outline.Array> arrays = candidates();
      int outermost = arrays.stream().mapToInt(array -> array.path().size()).min().orElse(0);
      List<Outline.Array> usual =
          arrays.stream()
              .filter(
                  array ->
                      array.path().size() == outermost && JsonPath.isUsualForRecords(array.name()))
              .toList();
      List<Outline.Array> likely = usual.isEmpty() ? arrays : usual;
      return likely.size() == 1 && (likely.get(0).holdsObjects() || likely.get(0).isEmpty())
          ? likely.get(0)
          : null;
    }

    /** Whether the table, or the user's SQL or types, have the document's own keys as columns. */
    private boolean isWantedWhole(String lead, Set<String> recordKeys) {
      Set<String> named =
          Stream.concat(
                  Stream.of(request.select(), request.where())
                      .filter(Objects::nonNull)
                      .flatMap(sql -> SqlText.words(sql).stream()),
                  request.declaredTypes().keySet().stream())
              .map(UniqueNames::fold)
              .collect(toSet());
      DataType stored = request.targetType(lead);
      return (stored != null
              && (!recordKeys.contains(UniqueNames.fold(lead)) || !stored.members().isEmpty()))
          || (named.contains("unnest") && named.contains(UniqueNames.fold(lead)))
          || outline.keys.stream()
              .map(UniqueNames::fold)
              .anyMatch(key -> named.contains(key) && !recordKeys.contains(key));
    }

    /** What stands beside the array may be data, which differs from file to file. */
    private boolean isRecordItself(Outline.Array records) {
      // A null may as well be a record's value, or what a failed request left of its reply.
      if (records.first() == JsonToken.NOT_AVAILABLE) {
        return true;
      }
      // An export without rows is told from a record with an empty list by what stands beside it.
      boolean mayBeExport =
          !records.isEmpty()
              || (isPlainlyWrapper(records)
                  && (JsonPath.isUsualForRecords(records.name()) || !others(records).isEmpty()));
      return !fitsNoColumn()
          && (!mayBeExport
              || outline.keys.stream().map(UniqueNames::fold).anyMatch(IDENTITIES::contains)
              || (hasNeighbours && !isPlainlyWrapper(records)));
    }

    private boolean isPlainlyWrapper(Outline.Array records) {
      return others(records).stream().allMatch(Wrapping::isOfEnvelope)
          || (JsonPath.isUsualForRecords(records.name()) && outline.keys.contains("type"));
    }

    /** Whether there is a table, and it has a column for none of the document's keys. */
    private boolean fitsNoColumn() {
      return !request.targetTypes().isEmpty()
          && outline.keys.stream().allMatch(key -> request.targetType(key) == null);
    }

    private List<String> others(Outline.Array records) {
      return outline.keys.stream().filter(key -> !key.equals(records.path().get(0))).toList();
    }

    private List<String> hints() {
      return outline.arrays.stream()
          .filter(Outline.Array::holdsObjects)
          .limit(MOST_KEYS_SHOWN)
          .map(array -> JsonPath.spell(array.path()))
          .map(
              path ->
                  "a file that is one object makes one row; for a row per item of %s, pass --records %s"
                      .formatted(Texts.quote(path), Texts.argument(path)))
          .toList();
    }
  }
}
