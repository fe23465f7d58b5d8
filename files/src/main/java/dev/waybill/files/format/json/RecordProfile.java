package dev.waybill.files.format.json;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.json.Shape.Planning;
import dev.waybill.sql.convert.CaseVariants;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out the columns of a table from its JSON records. Not thread-safe. */
public final class RecordProfile {
  static final int MOST_COLUMNS = 16_384;

  /** Columns and their members at any depth. */
  static final int MOST_SHAPES = 50_000;

  /** The one column of records that are not objects. */
  private static final String VALUE = "value";

  private final FileOptions options;
  private final ReadRequest request;
  private final Origins origins;
  private final LoadContext context;
  private final Shapes shapes;
  private final CaseVariants twins;
  private final Members columns = new Members(MOST_COLUMNS, this::newColumn);
  private final Set<String> foldedKeys = new HashSet<>();
  private @Nullable Shape values;
  private boolean hasObjects;

  /** Starts empty. Of the options it uses those about values: nulls, date formats, all text. */
  public RecordProfile(
      FileOptions options, ReadRequest request, Origins origins, LoadContext context) {
    this.options = options;
    this.request = request;
    this.origins = origins;
    this.context = context;
    twins = new CaseVariants(request.targetTypes().keySet());
    shapes = new Shapes(new ScalarRules(options, context.timeZone()));
  }

  private Shape newColumn(String key) {
    // The later of two keys that differ only in letter case is renamed, and so is another column.
    String name = twins.nameOf(key);
    boolean keepsName = foldedKeys.add(UniqueNames.fold(name));
    return shapes.of(key, 0, keepsName ? wanted(name) : untyped());
  }

  private @Nullable Wanted wanted(String column) {
    DataType declared = request.declaredType(column);
    DataType type = declared != null ? declared : request.targetType(column);
    return type != null ? new Wanted(type, declared != null) : untyped();
  }

  private @Nullable Wanted untyped() {
    return options.allText() ? Wanted.TEXT : null;
  }

  public void observe(Records records) {
    for (int record = 0; record < records.size(); record++) {
      int root = records.root(record);
      long origin = records.origin(record);
      if (records.kind(root) == Kind.OBJECT) {
        hasObjects = true;
        if (!columns.observe(records, root, origin, shapes.rules())) {
          throw tooMany(
              origin,
              Texts.count(MOST_COLUMNS, "different key")
                  + ", each a column; if the keys are data, write a record for each");
        }
      } else if (!hasObjects) {
        if (values == null) {
          values = shapes.of(VALUE, 0, wanted(VALUE));
        }
        if (!shapes.rules().isNull(records, root)) {
          values.observe(records, root, origin);
        }
      }
      if (shapes.count() > MOST_SHAPES) {
        throw tooMany(
            origin,
            Texts.count(MOST_SHAPES, "different key")
                + " at all depths; keep the nested columns whole with --type COLUMN=JSON");
      }
    }
  }

  private LoadException tooMany(long origin, String what) {
    return new LoadException(
        ErrorCode.LIMIT_EXCEEDED, origins.place(origin) + ": the records have more than " + what);
  }

  /** Whether the records so far make a table. */
  public boolean hasColumns() {
    return hasObjects ? !columns.shapes().isEmpty() : values != null;
  }

  /** Whether the records so far are too few to decide from. */
  public boolean needsMore() {
    return !hasColumns()
        || (hasObjects
            ? columns.shapes().stream().anyMatch(Shape::needsEverything)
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
    if (hasObjects || values == null) {
      StructPlan row = StructPlan.inferred(columns, twins, "", shapes.rules(), planning);
      return new RecordPlan(row, null, request.marksAbsent(), shapes.rules(), planning, context);
    }
    planning.decisions().add("the records are not objects, and make the one column \"value\"");
    ValuePlan value = values.plan(planning);
    StructPlan row = StructPlan.wanted(List.of(VALUE), List.of(value), shapes.rules());
    return new RecordPlan(row, value, false, shapes.rules(), planning, context);
  }
}
