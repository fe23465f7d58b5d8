package dev.waybill.ducklake.register;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.api.type.TypeKind;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.ducklake.metadata.NameMapping;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.StoredField;
import dev.waybill.files.table.TableField;
import dev.waybill.files.write.ColumnStats;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.convert.Conversion;
import dev.waybill.sql.convert.Conversions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Matches the fields of files to register with a table's columns, and refuses what does not fit.
 */
final class FileColumnMapper {
  private final LakeTable table;
  private final Map<Long, TableField> origins;
  private final Map<String, DataFile> listed;
  private final DuckDb duckDb;
  private final Map<List<Object>, ColumnStats> folderStats = new HashMap<>();

  /**
   * Matches by name, unless another table listed the files.
   *
   * @param origins by the id of each field, what it was in that table
   * @param listed by its path, what that table says of each file
   */
  FileColumnMapper(
      LakeTable table, Map<Long, TableField> origins, Map<String, DataFile> listed, DuckDb duckDb) {
    this.table = table;
    this.origins = origins;
    this.listed = listed;
    this.duckDb = duckDb;
  }

  /**
   * One of a file's columns of plain values.
   *
   * @param field null if it has no statistics in a lake
   */
  record Leaf(@Nullable LakeField field, DataType stored) {
    /** DuckDB escapes bytes here, and text that was cut inside a character. */
    @Nullable String bound(@Nullable String text) {
      boolean retyped =
          field != null && stored.kind() == TypeKind.FLOAT && !field.type().equals(stored);
      return text == null || retyped || stored.kind() == TypeKind.BLOB || text.contains("\\x")
          ? null
          : text;
    }
  }

  /**
   * Which column each of a file's fields fills.
   *
   * @param leaves gets the file's columns of plain values, in their order
   * @param stats gets those of the columns whose values are in the path
   */
  List<NameMapping> map(
      String path, List<StoredField> layout, List<Leaf> leaves, Map<Long, ColumnStats> stats) {
    List<NameMapping> mapping = new ArrayList<>();
    for (StoredField stored : layout) {
      if (!origins.isEmpty() && Objects.equals(stored.id(), TableField.ROW_ID.id())) {
        throw mismatch(path, "stores its table's row ids, which the lake would take for its own");
      }
      LakeField field = find(table.fields(), stored);
      if (!isDropped(stored, field, leaves)) {
        mapping.add(map(stored, field, stored.name(), path, leaves));
      }
    }
    if (!origins.isEmpty()) {
      requireNoneImplied(table.fields(), mapping, path);
      return mapping;
    }
    NameMapping.folderValues(path)
        .keySet()
        .forEach(
            name -> {
              LakeField field = LakeField.find(table.fields(), name);
              if (field != null && NameMapping.entry(field, mapping) == null) {
                Optional<String> value = NameMapping.folderValue(path, name, field);
                mapping.add(new NameMapping(name, field.id(), true, List.of()));
                stats.put(
                    field.id(),
                    folderStats.computeIfAbsent(
                        List.of(field.id(), value),
                        key -> folderStats(field, value.orElse(null), path)));
              }
            });
    for (LakeField field : table.fields()) {
      if (NameMapping.entry(field, mapping) == null
          && (!field.nullable() || field.hasDefault())
          && field.defaults().initial() == null) {
        throw mismatch(
            path,
            "has no column %s, which table %s needs a value for"
                .formatted(quote(field.name()), table.name()));
      }
    }
    return mapping;
  }

  private @Nullable LakeField find(List<LakeField> fields, StoredField stored) {
    return origins.isEmpty()
        ? LakeField.find(fields, stored.name())
        : fields.stream()
            .filter(
                field -> requireNonNull(origins.get(field.id())).mayBe(stored.name(), stored.id()))
            .findFirst()
            .orElse(null);
  }

  /** Passes over a column that the listing table has dropped since the file was written. */
  private boolean isDropped(StoredField stored, @Nullable LakeField field, List<Leaf> leaves) {
    // A variant takes any number of the file's columns.
    if (field != null
        || origins.isEmpty()
        || stored.type().contains(type -> type.kind() == TypeKind.VARIANT)) {
      return false;
    }
    if (stored.children().isEmpty()) {
      leaves.add(new Leaf(null, stored.type()));
    }
    stored.children().forEach(child -> isDropped(child, null, leaves));
    return true;
  }

  /** The lake reads NULL for what a file lacks, where the listing table may know a value. */
  private void requireNoneImplied(List<LakeField> fields, List<NameMapping> mapping, String path) {
    for (LakeField field : fields) {
      NameMapping entry = NameMapping.entry(field, mapping);
      if (entry != null) {
        requireNoneImplied(field.children(), entry.children(), path);
      } else if (requireNonNull(origins.get(field.id())).initial() != null
          || requireNonNull(listed.get(path)).constants().get(field.name()) != null) {
        throw mismatch(
            path,
            "lacks the column %s, whose default or partition value only the table's metadata has"
                .formatted(quote(field.name())));
      }
    }
  }

  private ColumnStats folderStats(LakeField field, @Nullable String value, String path) {
    if (value == null) {
      return new ColumnStats(0L, 0L, 1L, null, null, null);
    }
    Conversion conversion =
        new Conversions(Conversions.Purpose.DECLARED).of("v", DataType.VARCHAR, field.type());
    List<String> texts =
        duckDb.query(
            "SELECT CAST(%s AS VARCHAR) FROM (SELECT %s AS v) WHERE %s"
                .formatted(
                    conversion.value(),
                    literal(value),
                    requireNonNullElse(conversion.accepts("v"), "true")),
            row -> row.getString(1));
    if (texts.isEmpty()) {
      throw mismatch(
          path,
          "is in a folder whose %s is no %s, as column %s is"
              .formatted(quote(value), field.type(), quote(field.name())));
    }
    return ColumnStats.of(field.type(), 0L, 1L, 0L, texts.get(0), texts.get(0), null);
  }

  private NameMapping map(
      StoredField stored,
      @Nullable LakeField field,
      String source,
      String path,
      List<Leaf> leaves) {
    if (field == null) {
      throw mismatch(
          path,
          "has the column %s, which table %s lacks".formatted(quote(stored.name()), table.name()));
    }
    DataType from = stored.type();
    DataType to = field.type();
    if (!fits(from, to)) {
      throw mismatch(
          path,
          "has %s as %s, and table %s as %s"
              .formatted(quote(stored.name()), from, table.name(), to));
    }
    if (stored.children().isEmpty()) {
      leaves.add(new Leaf(from.kind() == TypeKind.GEOMETRY ? null : field, from));
    }
    List<NameMapping> children = new ArrayList<>();
    for (int i = 0; i < stored.children().size(); i++) {
      StoredField child = stored.children().get(i);
      LakeField target =
          from.kind() == TypeKind.STRUCT ? find(field.children(), child) : field.children().get(i);
      if (isDropped(child, target, leaves)) {
        continue;
      }
      children.add(
          map(child, target, from.kind() == TypeKind.LIST ? "list" : child.name(), path, leaves));
    }
    return new NameMapping(source, field.id(), false, children);
  }

  /** A variant takes any number of the file's columns, so the others could not be told apart. */
  private static boolean fits(DataType from, DataType to) {
    if (from.kind() == TypeKind.VARIANT) {
      return false;
    }
    if (from.kind().isNested() || from.kind() == TypeKind.GEOMETRY) {
      return from.kind() == to.kind();
    }
    return Fidelity.of(from, to) != Fidelity.LOSSY
        && (from.kind() == to.kind() || LakeTypes.promotes(from, to));
  }

  static LoadException mismatch(String path, String cause) {
    return new LoadException(
        ErrorCode.COLUMN_MISMATCH,
        "%s %s; copy its rows with waybill load, which can convert them"
            .formatted(Texts.printable(path), cause));
  }
}
