package dev.waybill.files.query;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.source.FileSource;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.ColumnLineage;
import dev.waybill.sql.analysis.FileQuery;
import dev.waybill.sql.analysis.InputColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A {@code --select} or {@code --where} that orders or computes with numbers or dates which go to a
 * text column. On the text it would pick wrong rows, so it runs as a query, which sees the values
 * and delivers their {@link KeptSpellings}.
 */
public final class TypedFilter {
  private static final String SOURCE = "'_waybill_source'";

  private final ReadRequest request;
  private final Scan asText;
  private final LoadContext context;

  /** The inferred types of the columns that are text only for the target's sake, by name. */
  private final Map<String, DataType> inferred = new TreeMap<>();

  private final Set<String> typed = new TreeSet<>();

  private TypedFilter(ReadRequest request, Scan asText, LoadContext context) {
    this.request = request;
    this.asText = asText;
    this.context = context;
  }

  /**
   * Null if the SQL is right on the scan's columns as they are.
   *
   * @param scan planned for the request, and not filtered
   * @param unhinted the source's columns for a new table
   */
  public static @Nullable TypedFilter of(
      ReadRequest request, Scan scan, Supplier<List<Column>> unhinted, LoadContext context) {
    TypedFilter filter = new TypedFilter(request, scan, context);
    if (scan.columns().stream().noneMatch(filter::isHintedText)) {
      return null;
    }
    ColumnLineage lineage = filter.lineage(Set.of());
    // Spares a second look at the source where no type could make a difference.
    if (lineage != null
        && scan.columns().stream()
            .filter(filter::isHintedText)
            .noneMatch(
                column -> lineage.needsOwnType(new InputColumn(0, column), any -> DataType.DATE))) {
      return null;
    }
    for (Column column : unhinted.get()) {
      if (!KeptSpellings.isText(column.type())
          && scan.columns().stream()
              .anyMatch(own -> own.name().equals(column.name()) && filter.isHintedText(own))) {
        filter.inferred.put(column.name(), column.type());
      }
    }
    filter.addMisread(lineage != null ? lineage : filter.addUnbound());
    return filter.typed.isEmpty() ? null : filter;
  }

  private boolean isHintedText(Column column) {
    return KeptSpellings.isText(column.type())
        && KeptSpellings.isText(request.targetType(column.name()))
        && request.declaredType(column.name()) == null;
  }

  /** Finds the columns without whose types DuckDB refuses the SQL, as for {@code year(day)}. */
  private @Nullable ColumnLineage addUnbound() {
    Set<String> all = new TreeSet<>(inferred.keySet());
    ColumnLineage lineage = lineage(all);
    // One may have to be text, as for LIKE.
    for (String name : inferred.keySet()) {
      if (lineage == null) {
        all = without(inferred.keySet(), name);
        lineage = lineage(all);
      }
    }
    if (lineage == null) {
      return null;
    }
    for (Column column : columns(all)) {
      if (all.contains(column.name()) && lineage.computesWith(new InputColumn(0, column))) {
        typed.add(column.name());
      }
    }
    for (String name : List.copyOf(typed)) {
      if (lineage(without(typed, name)) != null) {
        typed.remove(name);
      }
    }
    return lineage(typed);
  }

  private static Set<String> without(Set<String> names, String name) {
    return names.stream().filter(other -> !other.equals(name)).collect(Collectors.toSet());
  }

  /** Finds the columns whose text DuckDB would take, but misread. */
  private void addMisread(@Nullable ColumnLineage lineage) {
    for (Column column : columns(typed)) {
      if (lineage != null
          && inferred.containsKey(column.name())
          && lineage.needsOwnType(
              new InputColumn(0, column),
              input -> inferred.getOrDefault(input.column().name(), input.type()))) {
        typed.add(column.name());
      }
    }
  }

  private List<Column> columns(Set<String> withTypes) {
    return asText.columns().stream()
        .map(
            column ->
                column.withType(
                    Objects.requireNonNullElse(
                        withTypes.contains(column.name())
                            ? inferred.get(column.name())
                            : request.declaredType(column.name()),
                        column.type())))
        .toList();
  }

  private @Nullable ColumnLineage lineage(Set<String> withTypes) {
    return ColumnLineage.of(
        List.of(columns(withTypes)),
        inputs -> sql(DuckDbSql.enclose(inputs.get(0))),
        DuckDb.of(context));
  }

  private String sql(String table) {
    String where = request.where();
    return "SELECT %s\nFROM %s AS unnamed_subquery WHERE %s"
        .formatted(
            Objects.requireNonNullElse(request.select(), "*"),
            table,
            where == null ? "true" : DuckDbSql.enclose(where));
  }

  /**
   * The selected rows. Refuses what a query cannot do.
   *
   * @param targetTypes those of the table's columns
   * @param rereads whether the source may be read whole several times, and gives the same rows
   */
  public Scan plan(SourceTable source, Map<String, DataType> targetTypes, boolean rereads) {
    // A query converts to no declared type.
    if (!rereads || !columns(Set.of()).equals(asText.columns()) || lineage(typed) == null) {
      throw refusal();
    }
    return new QuerySource(
            sql("read_csv(%s)".formatted(SOURCE)),
            null,
            FileOptions.DEFAULT,
            context,
            new Hinted(source))
        .plan(new ReadRequest(null, null, Map.of(), targetTypes, request.evidence()));
  }

  private LoadException refusal() {
    Map<String, DataType> types = new TreeMap<>(inferred);
    types.keySet().retainAll(typed);
    return new LoadException(
        ErrorCode.INVALID_SQL,
        "--select or --where orders or computes with %s, which is read as text to keep its spelling in the table's text column; cast it there, as in CAST(%s AS %s) or with strptime, or give up the spelling with %s"
            .formatted(
                typed.stream().map(Texts::quote).collect(Collectors.joining(" and ")),
                Texts.printable(DuckDbSql.identifier(typed.iterator().next())),
                Texts.printable(DuckDbSql.type(types.values().iterator().next())),
                typeOptions(types)));
  }

  static String typeOptions(Map<String, DataType> types) {
    return types.entrySet().stream()
        .map(type -> "--type " + Texts.argument(type.getKey() + "=" + type.getValue()))
        .collect(Collectors.joining(" "));
  }

  static boolean standsForSource(FileQuery.Reference reference) {
    return reference.arguments().size() == 1 && reference.arguments().get(0).text().equals(SOURCE);
  }

  /** The source, read as the load asks but for the columns that need their types. */
  private final class Hinted implements SourceTable {
    private final SourceTable source;

    Hinted(SourceTable source) {
      this.source = source;
    }

    @Override
    public SourceName name() {
      return source.name();
    }

    @Override
    public Scan plan(ReadRequest query) {
      Map<String, DataType> hints = new HashMap<>(request.targetTypes());
      hints.keySet().removeIf(name -> typed.stream().anyMatch(name::equalsIgnoreCase));
      hints.putAll(query.targetTypes());
      // Every reading must have the same files, and the condition would not fit a folder's text.
      boolean prunes =
          asText.columns().stream()
              .noneMatch(
                  column ->
                      typed.contains(column.name()) && FileSource.comesFromPaths(asText, column));
      return source.plan(
          new ReadRequest(
                  query.select(),
                  prunes ? request.where() : null,
                  request.declaredTypes(),
                  hints,
                  query.evidence())
              .withKeepsMarks(query.keepsMarks()));
    }
  }
}
