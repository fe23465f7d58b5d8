package dev.waybill.ducklake.metadata;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.api.type.UniqueNames.fold;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.type.TypeKind;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows are divided among files.
 *
 * @param id {@link LakeTable#NEW} until a commit gives it one
 * @param keys none if the table is not partitioned
 */
public record Partitioning(long id, List<Partitioning.Key> keys) implements Serializable {
  public static final Partitioning NONE = new Partitioning(LakeTable.NEW, List.of());

  private static final String IDENTITY = "identity";
  private static final String UNITS = "(?:epoch_)?(?:year|month|day|hour)";
  private static final Pattern TRANSFORM =
      Pattern.compile(
          "(?is)(?:(" + UNITS + ")\\s*\\(|bucket\\s*\\(\\s*([1-9]\\d{0,8})\\s*,)\\s*(.+?)\\s*\\)");

  /**
   * One key.
   *
   * @param transform as the catalog spells it, such as {@code year} or {@code bucket(16)}
   */
  public record Key(long column, String transform) implements Serializable {
    public @Nullable LakeField field(List<LakeField> fields) {
      return fields.stream().filter(field -> field.id() == column).findFirst().orElse(null);
    }

    public boolean isIdentity() {
      return transform.equals(IDENTITY);
    }

    /** How many there are; 0 for another transform. */
    public int buckets() {
      return transform.matches("bucket\\([1-9]\\d{0,8}\\)")
          ? Integer.parseInt(transform.replaceAll("\\D", ""))
          : 0;
    }

    /** Whether its value can be computed here. */
    public boolean isComputable(List<LakeField> fields) {
      LakeField field = field(fields);
      if (field == null) {
        return false;
      }
      TypeKind kind = field.type().kind();
      if (transform.matches(UNITS)) {
        return EnumSet.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ).contains(kind)
            || (kind == TypeKind.TIME && transform.equals("hour"));
      }
      // The extension hashes these as they lie in its memory, or as only its own version prints
      // them.
      return isIdentity()
          || (buckets() > 0
              && !kind.isNested()
              && !EnumSet.of(TypeKind.TIMETZ, TypeKind.GEOMETRY, TypeKind.VARIANT).contains(kind));
    }

    /** Whether a new table may have it. Some values make no folder that a reader can use. */
    private boolean isSensible(List<LakeField> fields) {
      TypeKind kind = requireNonNull(field(fields)).type().kind();
      return isComputable(fields)
          && !(isIdentity()
              && (kind.isNested()
                  || kind.isFloatingPoint()
                  || EnumSet.of(TypeKind.BLOB, TypeKind.JSON, TypeKind.GEOMETRY, TypeKind.VARIANT)
                      .contains(kind)));
    }
  }

  /** Reads the values of {@code --partition-by}. */
  public static Partitioning parse(
      List<String> texts, List<LakeField> fields, TableName table, LakeMetadata lake) {
    List<Key> keys = new ArrayList<>();
    for (String text : texts) {
      Matcher call = TRANSFORM.matcher(text);
      boolean transformed = LakeField.find(fields, text) == null && call.matches();
      LakeField field = LakeField.find(fields, transformed ? call.group(3) : text);
      if (field == null) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "--partition-by %s is no key for table %s; give one of its columns, its year, month, day or hour as in year(sold), or 1 or more buckets as in bucket(16, id)"
                .formatted(quote(text), table));
      }
      Key key = new Key(field.id(), transformed ? transform(call) : IDENTITY);
      if (key.transform().startsWith("epoch_") && lake.isVersionOneZero()) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "--partition-by %s needs a lake of version 1.1; use year, month, day and hour together"
                .formatted(quote(text)));
      }
      if (!key.isSensible(fields)) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "--partition-by %s does not work with the column's type %s; choose another key, or load the column converted with --select"
                .formatted(quote(text), field.type()));
      }
      keys.add(key);
    }
    return new Partitioning(LakeTable.NEW, keys.stream().distinct().toList());
  }

  private static String transform(Matcher call) {
    return call.group(1) == null ? "bucket(" + call.group(2) + ")" : fold(call.group(1));
  }

  /** That of each partitioned table at a snapshot, by the table's id. */
  public static Map<Long, Partitioning> read(CatalogTransaction catalog, long snapshot) {
    Map<Long, Partitioning> partitionings = new HashMap<>();
    catalog.forEach(
        row -> {
          long id = row.getLong(2);
          partitionings
              .computeIfAbsent(row.getLong(1), table -> new Partitioning(id, new ArrayList<>()))
              .keys()
              .add(new Key(row.getLong(3), row.getString(4)));
        },
        "SELECT table_id, partition_id, column_id, transform FROM ducklake_partition_info JOIN ducklake_partition_column USING (table_id, partition_id) WHERE %s ORDER BY partition_key_index"
            .formatted(CatalogTransaction.visibleAt(snapshot)));
    return partitionings;
  }

  /** The extension then skips every file that lacks the wanted bucket, whatever it holds. */
  public boolean hasBuckets() {
    return keys.stream().anyMatch(key -> key.buckets() > 0);
  }

  public boolean isComputable(List<LakeField> fields) {
    return keys.stream().allMatch(key -> key.isComputable(fields));
  }
}
