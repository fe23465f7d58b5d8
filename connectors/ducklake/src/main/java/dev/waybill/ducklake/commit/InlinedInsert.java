package dev.waybill.ducklake.commit;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.type.TypeKind;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.InlinedTables;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.files.table.TableField;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A few new rows that the catalog is to hold.
 *
 * @param files those that they were read from, which have their statistics
 */
public record InlinedInsert(List<InlinedInsert.Row> rows, List<NewFile> files) {
  private static final long USUAL_LIMIT = 10;
  private static final long MOST_BYTES = 1 << 20;

  /** More may not fit in a row of PostgreSQL's. */
  private static final int MOST_COLUMNS = 256;

  private static final int LONGEST_NAME_BYTES = 63;
  private static final Set<TypeKind> NOT_INLINED = EnumSet.of(TypeKind.GEOMETRY, TypeKind.VARIANT);

  /**
   * One row.
   *
   * @param id null for a row that is new, and not the next version of another
   * @param values as {@link CatalogDialect#inlinedValue} takes them
   */
  public record Row(@Nullable Long id, List<@Nullable String> values) {}

  /** The most rows, or deleted positions of one file, that a commit keeps in the catalog. */
  public static long limit(LakeTable table, LakeMetadata metadata) {
    String setting = metadata.setting(SnapshotWriter.INLINING_LIMIT, table);
    return setting != null && setting.matches("\\d{1,9}") ? Long.parseLong(setting) : USUAL_LIMIT;
  }

  /** Reads files that wait back; null unless they are few rows that every catalog holds exactly. */
  public static @Nullable InlinedInsert of(
      List<NewFile> files, LakeTable table, OpenLake lake, PendingFiles pending) {
    if (files.isEmpty()
        || files.stream().mapToLong(NewFile::rows).sum() > limit(table, lake.metadata())
        || files.stream().mapToLong(NewFile::bytes).sum() > MOST_BYTES
        || !files.stream().allMatch(file -> pending.waitingAt(file) != null)
        || !canHold(table, lake.metadata())) {
      return null;
    }
    List<Row> rows = new ArrayList<>();
    try (DuckDb duckDb = DuckDb.of(lake.context()).duplicate()) {
      duckDb.execute("SET SESSION TimeZone = 'UTC'");
      for (NewFile file : files) {
        rows.addAll(read(requireNonNull(pending.waitingAt(file)), file.hasRowIds(), table, duckDb));
      }
    }
    long characters =
        rows.stream()
            .flatMap(row -> row.values().stream())
            .filter(Objects::nonNull)
            .mapToLong(String::length)
            .sum();
    return rows.size() == files.stream().mapToLong(NewFile::rows).sum() && characters <= MOST_BYTES
        ? new InlinedInsert(rows, List.copyOf(files))
        : null;
  }

  private static boolean canHold(LakeTable table, LakeMetadata metadata) {
    return InlinedTables.canHold(table.fields(), metadata)
        && table.fields().size() <= MOST_COLUMNS
        && table.fields().stream()
            .allMatch(field -> field.name().getBytes(UTF_8).length <= LONGEST_NAME_BYTES)
        && table.leaves().stream()
            .noneMatch(
                leaf ->
                    NOT_INLINED.contains(leaf.type().kind())
                        || leaf.typeName().equals("time_ns")
                        || LakeTypes.heldByParquet("value", leaf.type()) != null);
  }

  /** Leaves out each row with a value that its text would not give back. */
  private static List<Row> read(Path file, boolean hasIds, LakeTable table, DuckDb duckDb) {
    StringJoiner texts = new StringJoiner(", ").add(hasIds ? TableField.ROW_ID.name() : "NULL");
    StringJoiner exact = new StringJoiner(" AND ").add("true");
    for (LakeField field : table.fields()) {
      String value = field.cast("stored." + identifier(field.name()));
      String text =
          (field.type().kind() == TypeKind.BLOB ? "hex(%s)" : "CAST(%s AS VARCHAR)")
              .formatted(value);
      texts.add(text);
      if (field.type().kind().isNested() || field.type().kind().hasDate()) {
        exact.add(
            "TRY_CAST(%s AS %s) IS NOT DISTINCT FROM %s"
                .formatted(text, DuckDbSql.type(field.type()), value));
      }
    }
    return duckDb
        .query(
            "SELECT %s FROM read_parquet(%s, hive_partitioning = false) AS stored WHERE %s"
                .formatted(texts, DuckDbSql.fileLiteral(file), exact),
            row -> {
              List<@Nullable String> values = new ArrayList<>();
              for (int i = 0; i < table.fields().size(); i++) {
                values.add(row.getString(i + 2));
              }
              return new Row(CatalogTransaction.optionalLong(row, 1), values);
            })
        .stream()
        .filter(
            row -> row.values().stream().noneMatch(text -> text != null && text.indexOf(0) >= 0))
        .toList();
  }
}
