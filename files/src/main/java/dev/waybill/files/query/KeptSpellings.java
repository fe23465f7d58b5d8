package dev.waybill.files.query;

import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.analysis.ColumnLineage;
import dev.waybill.sql.analysis.FileQuery;
import dev.waybill.sql.analysis.InputColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans a query so that a file's value which reaches a text column uncomputed keeps its spelling.
 *
 * <p>A column that the query only passes on is read as text. One that it also computes with keeps
 * its inferred type, so that the query picks the same rows whatever its target, and {@link
 * RespelledScan} puts the spellings back.
 */
final class KeptSpellings {
  /** Plans a place that reads files again. */
  interface Replanner {
    /**
     * Plans one reference.
     *
     * @param hints the types to read some columns in
     * @param pruned whether files may be ruled out by the query's condition
     */
    FileRead plan(int reference, Map<String, DataType> hints, boolean pruned);
  }

  private final QueryScan typed;
  private final List<FileRead> reads;
  private final Replanner replanner;
  private final FileQuery text;

  /** The inferred columns that reach each text column of the result, by its position. */
  private final Map<Integer, Set<InputColumn>> sources = new TreeMap<>();

  private final Set<InputColumn> needTypes = new HashSet<>();

  private KeptSpellings(
      FileQuery text, QueryScan typed, List<FileRead> reads, Replanner replanner) {
    this.text = text;
    this.typed = typed;
    this.reads = reads;
    this.replanner = replanner;
  }

  /**
   * @param reads the plans for the query's references, with inferred types
   * @param scan plans the query over such plans
   */
  static SqlScan keptIn(
      FileQuery text,
      List<FileRead> reads,
      ReadRequest request,
      Replanner replanner,
      Function<List<FileRead>, QueryScan> scan,
      DuckDb duckDb) {
    QueryScan typed = scan.apply(reads);
    List<Column> columns = typed.columns();
    // A union of numbers and text is text, whatever the target.
    Set<Integer> texts =
        IntStream.range(0, columns.size())
            .filter(
                i ->
                    isText(columns.get(i).type())
                        ? text.unites()
                        : goesToText(columns.get(i), request))
            .boxed()
            .collect(Collectors.toSet());
    if (reads.isEmpty() || texts.isEmpty()) {
      return typed;
    }
    KeptSpellings spellings = new KeptSpellings(text, typed, reads, replanner);
    spellings.trace(
        ColumnLineage.of(reads.stream().map(FileRead::columns).toList(), text::with, duckDb),
        texts);
    return spellings.plan(scan);
  }

  private static boolean goesToText(Column column, ReadRequest request) {
    DataType declared = request.declaredType(column.name());
    return isText(declared != null ? declared : request.targetType(column.name()));
  }

  static boolean isText(@Nullable DataType type) {
    return type != null && type.kind() == TypeKind.VARCHAR;
  }

  private void trace(@Nullable ColumnLineage lineage, Set<Integer> texts) {
    List<Column> columns = typed.columns();
    boolean known = lineage != null && lineage.outputs().size() == columns.size();
    for (int i = 0; i < columns.size(); i++) {
      Set<InputColumn> inferred =
          new HashSet<>(
              lineage != null && known ? lineage.outputs().get(i) : namesakes(columns.get(i)));
      inferred.removeIf(input -> !reads.get(input.relation()).infers(input));
      for (InputColumn input : inferred) {
        if (lineage == null || !known || lineage.computesWith(input) || !texts.contains(i)) {
          needTypes.add(input);
        }
      }
      if (texts.contains(i) && !inferred.isEmpty()) {
        sources.put(i, inferred);
      }
    }
    // Columns that meet in a union are all text or all typed.
    boolean changed = true;
    while (changed) {
      changed = false;
      for (Set<InputColumn> inputs : sources.values()) {
        changed |= inputs.stream().anyMatch(needTypes::contains) && needTypes.addAll(inputs);
      }
    }
  }

  /** Without a plan, as for a PIVOT, a result's column is matched to the files' columns by name. */
  private Set<InputColumn> namesakes(Column output) {
    Set<String> names = text.earlierNames(output.name());
    Set<InputColumn> inputs = new HashSet<>();
    for (int relation = 0; relation < reads.size(); relation++) {
      for (Column column : reads.get(relation).columns()) {
        if (names.contains(UniqueNames.fold(column.name()))) {
          inputs.add(new InputColumn(relation, column));
        }
      }
    }
    return inputs;
  }

  private SqlScan plan(Function<List<FileRead>, QueryScan> scan) {
    List<FileRead> planned = new ArrayList<>(reads);
    List<RespelledScan.Source> lookUps = new ArrayList<>();
    for (int relation = 0; relation < reads.size(); relation++) {
      int index = relation;
      List<InputColumn> own =
          sources.values().stream()
              .flatMap(Set::stream)
              .filter(input -> input.relation() == index)
              .distinct()
              .toList();
      List<InputColumn> asText = own.stream().filter(input -> !needTypes.contains(input)).toList();
      if (!asText.isEmpty()) {
        planned.set(relation, replanner.plan(relation, textHints(asText), true));
      }
      // One reading cannot give both a struct and its member as text.
      own.stream()
          .filter(needTypes::contains)
          .collect(Collectors.groupingBy(InputColumn::isMember))
          .values()
          .forEach(respelled -> addLookUp(index, respelled, lookUps));
    }
    QueryScan result = planned.equals(reads) ? typed : scan.apply(planned);
    return lookUps.isEmpty() ? result : new RespelledScan(result, lookUps, sources);
  }

  private void addLookUp(
      int relation, List<InputColumn> inputs, List<RespelledScan.Source> lookUps) {
    FileRead read = reads.get(relation);
    // Both readings must have the same files, and a condition would not fit a folder's text.
    boolean pruned = inputs.stream().noneMatch(input -> read.comesFromPaths(input.column().name()));
    FileRead values = pruned ? read : replanner.plan(relation, Map.of(), false);
    FileRead spelled = replanner.plan(relation, textHints(inputs), pruned);
    // Formats with types of their own have no spelling.
    List<InputColumn> written =
        inputs.stream()
            .filter(input -> isText(input.typeIn(spelled.typeOf(input.column().name()))))
            .toList();
    if (!written.isEmpty()) {
      lookUps.add(new RespelledScan.Source(written, values, spelled));
    }
  }

  private static Map<String, DataType> textHints(List<InputColumn> inputs) {
    Map<String, DataType> hints = new HashMap<>();
    for (InputColumn input : inputs) {
      Column column = input.column();
      hints.put(column.name(), input.asTextIn(hints.getOrDefault(column.name(), column.type())));
    }
    return hints;
  }
}
