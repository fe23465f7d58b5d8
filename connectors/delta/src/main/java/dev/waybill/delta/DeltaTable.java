package dev.waybill.delta;

import static dev.waybill.api.type.UniqueNames.fold;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.ListedTable;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableField;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import dev.waybill.sql.analysis.ColumnPredicates;
import dev.waybill.sql.analysis.QueryNames;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Delta table at one version. */
final class DeltaTable implements SourceTable {
  /** Statistics are held for this many files at a time. */
  private static final int FILES_AT_ONCE = 1000;

  private static final Pattern ZONELESS = Pattern.compile("[-+\\d]+ [\\d:.]+");

  private record Written(DataFile file, long time) {}

  private record Listed(DataFile file, long time, Statistics statistics) {}

  private final DeltaLog log;
  private final Snapshot snapshot;
  private final DuckDb duckDb;
  private final @Nullable LowerBound bound;
  private final List<TableField> fields;
  private final List<TableField> partitioning;

  DeltaTable(DeltaLog log, Snapshot snapshot, DuckDb duckDb, @Nullable LowerBound bound) {
    this.log = log;
    this.snapshot = snapshot;
    this.duckDb = duckDb;
    this.bound = bound;
    fields = Schemas.fields(snapshot.getSchema(), mapping(snapshot));
    List<String> partitioned =
        snapshot.getPartitionColumnNames().stream().map(UniqueNames::fold).toList();
    partitioning =
        fields.stream().filter(field -> partitioned.contains(fold(field.name()))).toList();
  }

  private static Schemas.Mapping mapping(Snapshot snapshot) {
    String mode = snapshot.getTableProperties().getOrDefault("delta.columnMapping.mode", "none");
    return Schemas.Mapping.valueOf(mode.toUpperCase(Locale.ROOT));
  }

  @Override
  public SourceName name() {
    return SourceName.of(log.folder().name(), log.folder().toString());
  }

  @Override
  public SourceTable from(LowerBound newBound) {
    return new DeltaTable(log, snapshot, duckDb, newBound);
  }

  @Override
  public Scan plan(ReadRequest request) {
    return files(ColumnPredicates.of(request, bound, columns(), duckDb))
        .scan(request, log.folder().store(), duckDb);
  }

  /** With the files that a query may need. */
  ListedTable listedFor(QueryNames query) {
    String name = log.folder().name();
    return new ListedTable(
        new TableName(null, name),
        files(ColumnPredicates.ofQuery(query, name, columns())),
        log.folder().store());
  }

  private List<Column> columns() {
    return fields.stream().map(TableField::column).toList();
  }

  private ParquetTable files(List<ColumnPredicate> comparisons) {
    List<Written> wanted = new ArrayList<>();
    long all = log.reading(() -> list(comparisons, wanted));
    // The log's own order is backwards, and changes with each checkpoint.
    List<DataFile> files =
        wanted.stream()
            .sorted(
                Comparator.comparingLong(Written::time).thenComparing(each -> each.file().path()))
            .map(Written::file)
            .toList();
    List<String> decisions = new ArrayList<>();
    decisions.add(
        "version %s of %s: %s of %s"
            .formatted(
                snapshot.getVersion(), log.folder(), files.size(), Texts.count(all, "file")));
    partitioning.stream()
        .filter(field -> field.type().kind() == TypeKind.TIMESTAMPTZ)
        .filter(
            field ->
                files.stream()
                    .anyMatch(
                        file ->
                            ZONELESS
                                .matcher(String.valueOf(file.constants().get(field.name())))
                                .matches()))
        .forEach(
            field ->
                decisions.add(
                    "partition values of %s that name no zone are in %s (see --time-zone)"
                        .formatted(Texts.quote(field.name()), duckDb.context().timeZone())));
    String description = snapshot.getMetadata().getDescription().orElse(null);
    return new ParquetTable(fields, files, null, description, decisions, true);
  }

  /** Adds the files that may hold wanted rows, and returns how many the table has. */
  private long list(List<ColumnPredicate> comparisons, List<Written> wanted) throws IOException {
    long all = 0;
    List<Listed> waiting = new ArrayList<>();
    try (CloseableIterator<FilteredColumnarBatch> batches =
        snapshot.getScanBuilder().build().getScanFiles(log.engine(), true)) {
      while (batches.hasNext()) {
        for (Row row : batches.next().getRows().toInMemoryList()) {
          waiting.add(listed(new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL))));
          if (++all % FILES_AT_ONCE == 0) {
            prune(waiting, comparisons, wanted);
          }
        }
      }
    }
    prune(waiting, comparisons, wanted);
    return all;
  }

  private Listed listed(AddFile added) {
    String path = log.folder().resolve(added.getPath());
    Statistics statistics = Statistics.parse(added.getStatsJson());
    return new Listed(
        new DataFile(
            path,
            added.getSize(),
            statistics.rows(),
            partitioning.isEmpty() ? Map.of() : constants(added),
            added
                .getDeletionVector()
                .map(vector -> DeletionVector.of(vector, path, log.folder()))
                .orElse(null),
            null),
        added.getModificationTime(),
        statistics);
  }

  private Map<String, @Nullable String> constants(AddFile added) {
    Map<String, String> stated = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    stated.putAll(VectorUtils.toJavaMap(added.getPartitionValues()));
    Map<String, @Nullable String> constants = new HashMap<>();
    for (TableField field : partitioning) {
      constants.put(field.name(), constant(stated.get(Schemas.physicalName(field)), field.type()));
    }
    return constants;
  }

  /** Empty text is NULL whatever the type, and bytes are written as the text that they spell. */
  private static @Nullable String constant(@Nullable String value, DataType type) {
    if (value == null || value.isEmpty()) {
      return null;
    }
    return type.kind() == TypeKind.BLOB
        ? HexFormat.of().withPrefix("\\x").formatHex(value.getBytes(StandardCharsets.UTF_8))
        : value;
  }

  /** Empties {@code waiting}. */
  private void prune(
      List<Listed> waiting, List<ColumnPredicate> comparisons, List<Written> wanted) {
    BitSet ruledOut = new BitSet();
    for (ColumnPredicate comparison : comparisons) {
      TableField field =
          fields.stream()
              .filter(each -> each.column().equals(comparison.column()))
              .findFirst()
              .orElseThrow();
      List<ColumnPredicate.Bounds> bounds =
          waiting.stream()
              .map(
                  listed ->
                      listed.file().constants().containsKey(field.name())
                          ? ColumnPredicate.Bounds.exactly(
                              listed.file().constants().get(field.name()))
                          : listed.statistics().bounds(field))
              .toList();
      ruledOut.or(comparison.ruledOut(bounds, duckDb));
    }
    IntStream.range(0, waiting.size())
        .filter(index -> !ruledOut.get(index))
        .mapToObj(waiting::get)
        .forEach(listed -> wanted.add(new Written(listed.file(), listed.time())));
    waiting.clear();
  }
}
