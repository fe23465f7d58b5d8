package dev.waybill.iceberg.source;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.source.Origins;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.parquet.PageChecksums;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.FieldProjection;
import dev.waybill.files.table.FileSql;
import dev.waybill.files.table.StoredField;
import dev.waybill.files.table.TableField;
import dev.waybill.files.table.TableStore;
import dev.waybill.files.table.ValueDeletes;
import dev.waybill.iceberg.schema.IcebergTypes;
import dev.waybill.iceberg.schema.TableFeatures;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PartitionMap;

/**
 * A scan's equality delete files. Each removes the rows with its values from the older data files
 * of its partition, or from all older ones if it has no partition.
 */
final class EqualityDeletes implements ValueDeletes {
  private static final int EVERY_PARTITION = -1;
  private static final int FILES_AT_ONCE = 500;

  /** Where a file stands among the others. */
  private record Scope(int partition, long sequence) implements Serializable {}

  /** A delete file, by its resolved path. */
  private record Stored(String path, Scope scope) implements Serializable {}

  // Only planning needs what is transient.
  private final transient TableVersion version;
  private final Map<Integer, TableField> fields = new TreeMap<>();
  private final Map<List<Integer>, Map<String, Stored>> filesByKey = new LinkedHashMap<>();
  private final Map<Integer, NestedField> columns = new TreeMap<>();
  private final transient PartitionMap<Integer> partitions;
  private int lastPartition;

  EqualityDeletes(TableVersion version) {
    this.version = version;
    partitions = PartitionMap.create(version.table().specs());
  }

  void add(DeleteFile file) {
    List<Integer> key = file.equalityFieldIds().stream().sorted().toList();
    filesByKey
        .computeIfAbsent(key, ids -> new LinkedHashMap<>())
        .computeIfAbsent(
            file.location(), location -> new Stored(version.io().resolve(location), scope(file)));
    key.forEach(id -> columns.computeIfAbsent(id, this::columnWithOnly));
    key.forEach(id -> fields.computeIfAbsent(id, this::field));
  }

  boolean isEmpty() {
    return filesByKey.isEmpty();
  }

  /** The column that is a field, or holds it and nothing else. It may have been dropped since. */
  private NestedField columnWithOnly(int id) {
    Schema schema =
        Stream.concat(
                Stream.of(version.schema()),
                version.table().schemas().values().stream()
                    .sorted(Comparator.comparingInt(Schema::schemaId).reversed()))
            .filter(each -> each.findField(id) != null)
            .findFirst()
            .orElseThrow(
                () ->
                    TableFeatures.refusal(
                        version.name(),
                        "deletes rows by the field %s, which none of its schemas has"
                            .formatted(id)));
    return TypeUtil.select(schema, Set.of(id)).columns().get(0);
  }

  private static String name(int id) {
    return "_waybill_field_" + id;
  }

  /** The compared columns, by the names that they have here. */
  Map<String, NestedField> columns() {
    return columns.entrySet().stream()
        .collect(toMap(column -> name(column.getKey()), Map.Entry::getValue));
  }

  Serializable scopeOf(ContentFile<?> file) {
    return scope(file);
  }

  private synchronized Scope scope(ContentFile<?> file) {
    boolean global = requireNonNull(version.table().specs().get(file.specId())).isUnpartitioned();
    return new Scope(
        global
            ? EVERY_PARTITION
            : partitions.computeIfAbsent(file.specId(), file.partition(), () -> ++lastPartition),
        file.dataSequenceNumber());
  }

  @Override
  public List<TableField> fields() {
    return List.copyOf(fields.values());
  }

  private TableField field(int id) {
    TableField field = version.inFiles(requireNonNull(columns.get(id)));
    return new TableField(
        field.column().withName(name(id)),
        field.id(),
        field.storedNames(),
        field.initial(),
        field.children());
  }

  /** SQL for a compared value, from that of its column. */
  private String leaf(int id, String column) {
    String value = column;
    for (NestedField field = requireNonNull(columns.get(id));
        field.fieldId() != id;
        field = IcebergTypes.members(field.type()).get(0)) {
      value = "struct_extract_at(%s, 1)".formatted(value);
    }
    return value;
  }

  @Override
  public UnaryOperator<String> open(
      List<DataFile> files, TableStore store, DuckDb connection, Closer closer) {
    StringBuilder joins = new StringBuilder();
    String partition = perFile(files, Scope::partition);
    String sequence = perFile(files, Scope::sequence);
    Set<Integer> read = new HashSet<>(List.of(EVERY_PARTITION));
    files.stream()
        .map(DataFile::deletedValues)
        .filter(Objects::nonNull)
        .forEach(scope -> read.add(((Scope) scope).partition()));
    // A failure would end the transaction that the connection may be in.
    try (DuckDb own = connection.duplicate()) {
      int number = 0;
      for (Map.Entry<List<Integer>, Map<String, Stored>> group : filesByKey.entrySet()) {
        List<Stored> relevant =
            group.getValue().values().stream()
                .filter(file -> read.contains(file.scope().partition()))
                .toList();
        if (relevant.isEmpty()) {
          continue;
        }
        String gone = "gone" + number++;
        String sameValues =
            group.getKey().stream()
                .map(
                    id ->
                        "%s.%s IS NOT DISTINCT FROM %s"
                            .formatted(gone, name(id), leaf(id, "live." + name(id))))
                .collect(joining(" AND "));
        joins.append(
            " ANTI JOIN read_parquet(%s, hive_partitioning = false) AS %s ON %s AND %2$s.sequence > %s AND (%2$s.part = %s OR %2$s.part = %s)"
                .formatted(
                    DuckDbSql.fileList(gather(group.getKey(), relevant, store, own)),
                    gone,
                    sameValues,
                    sequence,
                    EVERY_PARTITION,
                    partition));
      }
    }
    return query ->
        FileSql.afterDeletes("SELECT live.* FROM (%s) AS live%s".formatted(query, joins));
  }

  private static String perFile(List<DataFile> files, Function<Scope, Number> part) {
    return files.stream()
        .map(
            file ->
                file.deletedValues() instanceof Scope scope ? part.apply(scope).toString() : "NULL")
        .collect(
            joining(
                ", ",
                "CAST([",
                "] AS BIGINT[])[(live.%s >> %s) + 1]"
                    .formatted(SqlScan.ORIGIN, Origins.NUMBER_BITS)));
  }

  /** Copies the values of many small files, in today's types, to a few that queries can reread. */
  private List<Path> gather(
      List<Integer> key, List<Stored> files, TableStore store, DuckDb duckDb) {
    List<Path> gathered = new ArrayList<>();
    for (int from = 0; from < files.size(); from += FILES_AT_ONCE) {
      List<Stored> some = files.subList(from, Math.min(files.size(), from + FILES_AT_ONCE));
      List<String> paths = some.stream().map(Stored::path).toList();
      List<Path> locals =
          Threads.map("download", paths, duckDb.context().jobs(), path -> store.file(path).local());
      List<List<StoredField>> layouts = StoredField.read(locals, paths, duckDb);
      PageChecksums.verify(locals, paths, duckDb.context());
      List<String> branches = new ArrayList<>();
      IntStream.range(0, some.size())
          .boxed()
          .collect(groupingBy(layouts::get))
          .forEach(
              (layout, indexes) ->
                  branches.add(
                      values(
                          key,
                          layout,
                          indexes.stream().map(locals::get).toList(),
                          indexes.stream().map(i -> some.get(i).scope()).toList())));
      Path copy =
          duckDb.context().scratch().get().resolve("deletes-" + UUID.randomUUID() + ".parquet");
      duckDb.execute(
          "COPY (%s) TO %s (FORMAT parquet)"
              .formatted(FileSql.union(branches), literal(copy.toString())));
      gathered.add(copy);
    }
    return gathered;
  }

  private String values(
      List<Integer> key, List<StoredField> layout, List<Path> files, List<Scope> scopes) {
    return "SELECT %s, %s AS part, %s AS sequence FROM %s"
        .formatted(
            key.stream()
                .map(
                    id ->
                        leaf(
                                id,
                                FieldProjection.of(
                                    requireNonNull(fields.get(id)), 0, layout, FileSql::column))
                            + " AS "
                            + name(id))
                .collect(joining(", ")),
            FileSql.perFile(scopes.stream().map(Scope::partition), DataType.BIGINT),
            FileSql.perFile(scopes.stream().map(Scope::sequence), DataType.BIGINT),
            FileSql.parquet(files, layout));
  }
}
