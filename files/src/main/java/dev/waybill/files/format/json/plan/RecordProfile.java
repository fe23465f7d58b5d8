package dev.waybill.files.format.json.plan;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.FlatNames;
import dev.waybill.files.format.NeededColumns;
import dev.waybill.files.format.json.plan.ValueProfile.Planning;
import dev.waybill.files.format.json.value.Flattener;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import dev.waybill.sql.convert.CaseVariants;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the columns of a table from its JSON records. Not thread-safe. */
public final class RecordProfile {
  static final int MOST_COLUMNS = 16_384;

  /** Columns and their members at any depth. */
  static final int MOST_PROFILES = 50_000;

  /** Nested members of all columns together. Each takes a target's memory as a column does. */
  private static final int MOST_NESTED = 2_000;

  /** The one column of records whose keys are data. */
  private static final String RECORD = "record";

  /** The one column of records that are not objects. */
  private static final String VALUE = "value";

  private final FileOptions options;
  private final ReadRequest request;
  private final Origins origins;
  private final LoadContext context;
  private final ValueProfiles profiles;
  private final CaseVariants caseVariants;
  private final MemberProfiles columns = new MemberProfiles(MOST_COLUMNS, this::newColumn);
  private final Set<String> foldedKeys = new HashSet<>();
  private @Nullable ValueProfile values;
  private boolean hasObjects;
  private UsedKeys used = UsedKeys.ALL;
  private final @Nullable Flattener flattener;
  private boolean allowsWholeRecords;
  private boolean hasTooManyKeys;
  private boolean hasTooManyNested;

  /** Starts empty. Of the options it uses those about values: nulls, date formats, all text. */
  public RecordProfile(
      FileOptions options, ReadRequest request, Origins origins, LoadContext context) {
    this.options = options;
    this.request = request;
    this.origins = origins;
    this.context = context;
    caseVariants = new CaseVariants(request.targetTypes().keySet());
    profiles = new ValueProfiles(new ScalarRules(options, context.timeZone(), request));
    flattener =
        options.flatten()
            ? new Flattener(FlatNames.keptWhole(request), InferredProfile.MOST_MEMBERS)
            : null;
  }

  /** Lets records whose keys are data make one column of JSON. Comes before the first record. */
  public void allowWholeRecords() {
    allowsWholeRecords = flattener == null && request.select() == null && !request.firstRules();
  }

  /** Whether nothing stands against that: no column is named, by the user or by a table. */
  private boolean mayKeepWhole() {
    return allowsWholeRecords
        && request.where() == null
        && request.declaredTypes().isEmpty()
        && request.targetTypes().isEmpty();
  }

  /** Whether the user or the table has such a column, and none for any key. */
  private boolean isWantedWhole() {
    DataType stored = request.targetType(RECORD);
    boolean named =
        request.declaredType(RECORD) != null
            || (stored != null
                && (stored.kind() == TypeKind.JSON || stored.kind() == TypeKind.VARCHAR));
    return allowsWholeRecords
        && named
        && columns.keys().stream()
            .allMatch(key -> request.declaredType(key) == null && request.targetType(key) == null)
        && request.targetTypes().keySet().stream()
            .allMatch(name -> name.equalsIgnoreCase(RECORD) || name.equals("filename"));
  }

  private void flatten(JsonRecords records) {
    if (flattener != null) {
      flattener.flatten(records, origins);
    }
  }

  /** Leaves the other columns untyped, and out of the plan. Comes before the first record. */
  public void useOnly(NeededColumns needed) {
    used = new UsedKeys(needed.wanted());
  }

  private ValueProfile newColumn(String key) {
    if (!used.include(key)) {
      return profiles.of(key, 0, new RequiredType(DataType.JSON, false));
    }
    // The later of two keys that differ only in letter case is renamed, and so is another column.
    String name = caseVariants.nameOf(key);
    boolean keepsName = foldedKeys.add(UniqueNames.fold(name));
    return profiles.of(key, 0, keepsName ? wanted(name) : untyped());
  }

  private @Nullable RequiredType wanted(String column) {
    DataType declared = request.declaredType(column);
    DataType type = declared != null ? declared : request.targetType(column);
    return type != null ? new RequiredType(type, declared != null) : untyped();
  }

  private @Nullable RequiredType untyped() {
    return options.allText() ? RequiredType.TEXT : null;
  }

  public void observe(JsonRecords records) {
    flatten(records);
    for (int record = 0; record < records.size() && !hasTooManyKeys; record++) {
      int root = records.root(record);
      long origin = records.origin(record);
      if (records.kind(root) == ValueKind.OBJECT) {
        hasObjects = true;
        hasTooManyKeys = !columns.observe(records, root, origin, profiles.rules());
        if (hasTooManyKeys && !mayKeepWhole() && !isWantedWhole()) {
          throw tooMany(
              origin,
              Texts.count(MOST_COLUMNS, "different key")
                  + ", each a column; if the keys are data, write a record for each");
        }
      } else if (!hasObjects) {
        if (values == null) {
          values = profiles.of(VALUE, 0, wanted(VALUE));
        }
        if (!profiles.rules().isNull(records, root)) {
          values.observe(records, root, origin);
        }
      }
      if (profiles.count() > MOST_PROFILES) {
        limitNested();
      }
      if (profiles.count() > MOST_PROFILES) {
        throw tooMany(
            origin,
            Texts.count(MOST_PROFILES, "different key")
                + " at all depths; keep the nested columns whole with --type COLUMN=JSON");
      }
    }
  }

  /** Has the values stay JSON whose keys are too many for a type. */
  private void limitNested() {
    List<InferredProfile> inferred = request.firstRules() ? List.of() : columns.inferred();
    inferred.forEach(InferredProfile::limitSize);
    if (values instanceof InferredProfile only && !request.firstRules()) {
      only.limitSize();
    }
    hasTooManyNested |= inferred.stream().mapToInt(column -> column.size() - 1).sum() > MOST_NESTED;
    if (hasTooManyNested) {
      inferred.forEach(InferredProfile::keepAsJson);
    }
  }

  /** Whether some numbers are doubles in full, so that later ones will have longer fractions. */
  public boolean isLikelyToWiden() {
    return hasObjects ? columns.isLikelyToWiden() : values != null && values.isLikelyToWiden();
  }

  /**
   * Takes note of only the numbers of records that come out of their turn. Their new keys would
   * change the order of the columns.
   */
  public void observeNumbers(JsonRecords records) {
    flatten(records);
    for (int record = 0; record < records.size(); record++) {
      int root = records.root(record);
      if (records.kind(root) == ValueKind.OBJECT) {
        columns.observeNumbers(records, root, records.origin(record));
      } else if (values != null) {
        values.observeNumbers(records, root, records.origin(record));
      }
    }
  }

  private LoadException tooMany(long origin, String what) {
    return new LoadException(
        ErrorCode.LIMIT_EXCEEDED, origins.place(origin) + ": the records have more than " + what);
  }

  /** Whether the records so far make a table. */
  public boolean hasColumns() {
    return hasObjects ? !columns.profiles().isEmpty() : values != null;
  }

  /** Whether the records so far are too few to decide from. */
  boolean needsMore() {
    if (hasTooManyKeys) {
      return false;
    }
    return !hasColumns()
        || (mayKeepWhole() && columns.areSparse())
        || (hasObjects
            ? columns.profiles().stream().anyMatch(ValueProfile::needsEverything)
            : values != null && values.needsEverything());
  }

  /** Takes the columns that the request names, for a source that has no records to tell any. */
  public void assumeRequestedColumns() {
    hasObjects = true;
    Map<String, DataType> types =
        request.targetTypes().isEmpty() ? request.declaredTypes() : request.targetTypes();
    types.keySet().forEach(columns::add);
  }

  /** Adds a column that every record of the source would have. */
  public void assumeColumn(String key) {
    hasObjects = true;
    columns.add(key);
  }

  /**
   * Decides the columns, of which there must be some. The profile must not change afterwards.
   *
   * @param seen {@code EVERYTHING} if every record was observed
   */
  public RecordPlan decide(Evidence seen) {
    Planning planning = new Planning(seen, origins, new ArrayList<>(), new ArrayList<>());
    if (hasTooManyKeys
        || (mayKeepWhole() && columns.areSparse())
        || (hasObjects && isWantedWhole())) {
      planning
          .decisions()
          .add("the records' keys are data, so each record is JSON in the column \"record\"");
      ValuePlan whole =
          profiles.of(RECORD, 0, new RequiredType(DataType.JSON, false)).plan(planning);
      return planOfOneColumn(RECORD, whole, planning);
    }
    limitNested();
    if (hasTooManyNested) {
      planning
          .notices()
          .add(
              "nested values stay JSON, as they have more than %s together; to give a column a type, pass --type"
                  .formatted(Texts.count(MOST_NESTED, "different key")));
    }
    if (hasObjects || values == null) {
      Map<String, List<String>> objects = flattenedObjects();
      // The refusal of a type for a column that is not here suggests the others.
      boolean omits =
          request.declaredTypes().keySet().stream()
              .allMatch(name -> columns.keys().stream().anyMatch(name::equalsIgnoreCase));
      StructPlan row =
          StructPlan.inferred(
              columns, omits ? used : UsedKeys.ALL, caseVariants, "", profiles.rules(), planning);
      objects.forEach(row::addFlattened);
      return new RecordPlan(
          row,
          RecordPlan.Shape.MEMBERS,
          request.marksAbsent(),
          flattener,
          profiles.rules(),
          planning,
          context);
    }
    planning.decisions().add("the records are not objects, and make the one column \"value\"");
    return planOfOneColumn(VALUE, values.plan(planning), planning);
  }

  private RecordPlan planOfOneColumn(String name, ValuePlan value, Planning planning) {
    StructPlan row = StructPlan.wanted(List.of(name), List.of(value), profiles.rules());
    RecordPlan.Shape shape = hasObjects ? RecordPlan.Shape.WHOLE : RecordPlan.Shape.NO_OBJECTS;
    return new RecordPlan(row, shape, false, null, profiles.rules(), planning, context);
  }

  /**
   * The flattened objects that need no column of their own, each with the columns that are NULL
   * where it is. Those may be the table's alone, if the object is null in all of these records.
   */
  private Map<String, List<String>> flattenedObjects() {
    Map<String, List<String>> objects = new LinkedHashMap<>();
    if (flattener == null) {
      return objects;
    }
    List<String> keys = columns.keys();
    Set<String> all = new LinkedHashSet<>(keys);
    all.addAll(new TreeSet<>(request.targetTypes().keySet()));
    for (String object :
        Stream.concat(keys.stream(), flattener.objects().stream()).distinct().toList()) {
      if (columns.holdsNothing(object) || !keys.contains(object)) {
        List<String> inside =
            all.stream().filter(name -> flattener.mayBeInside(name, object)).toList();
        if (!inside.isEmpty()) {
          objects.put(object, inside);
          if (keys.contains(object)) {
            inside.stream()
                .filter(name -> !foldedKeys.contains(UniqueNames.fold(name)))
                .forEach(columns::add);
          }
        }
      }
    }
    objects.keySet().forEach(columns::remove);
    return objects;
  }
}
