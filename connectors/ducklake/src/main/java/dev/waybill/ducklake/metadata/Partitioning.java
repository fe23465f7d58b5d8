package dev.waybill.ducklake.metadata;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.type.TypeKind;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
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
  private static final Pattern TRANSFORM =
      Pattern.compile("(?is)(year|month|day|hour)\\s*\\(\\s*(.+?)\\s*\\)");

  public record Key(long column, String transform) implements Serializable {
    private @Nullable LakeField field(List<LakeField> fields) {
      return fields.stream().filter(field -> field.id() == column).findFirst().orElse(null);
    }

    /** The name in a folder's {@code name=value}. */
    public String label(List<LakeField> fields) {
      return transform.equals(IDENTITY) ? requireNonNull(field(fields)).name() : transform;
    }

    /** SQL for the key's value; null if it cannot be computed here. */
    public @Nullable String sql(List<LakeField> fields) {
      LakeField field = field(fields);
      if (field == null) {
        return null;
      }
      TypeKind kind = field.type().kind();
      String value = identifier(field.name());
      if (transform.equals(IDENTITY)) {
        return kind.isNested()
                || kind.isFloatingPoint()
                || EnumSet.of(TypeKind.BLOB, TypeKind.JSON, TypeKind.GEOMETRY, TypeKind.VARIANT)
                    .contains(kind)
            ? null
            : value;
      }
      if (!transform.matches("year|month|day|hour")
          || !EnumSet.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ).contains(kind)) {
        return null;
      }
      String utc = kind == TypeKind.TIMESTAMPTZ ? "timezone('UTC', %s)".formatted(value) : value;
      return transform + "(" + utc + ")";
    }
  }

  /** Reads the values of {@code --partition-by}. */
  public static Partitioning parse(List<String> texts, List<LakeField> fields, TableName table) {
    List<Key> keys = new ArrayList<>();
    for (String text : texts) {
      Matcher call = TRANSFORM.matcher(text);
      boolean transformed = LakeField.find(fields, text) == null && call.matches();
      LakeField field = LakeField.find(fields, transformed ? call.group(2) : text);
      if (field == null) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "--partition-by %s names no column of table %s; give a column, or year, month, day or hour of one, as in year(sold)"
                .formatted(quote(text), table));
      }
      Key key =
          new Key(field.id(), transformed ? call.group(1).toLowerCase(Locale.ROOT) : IDENTITY);
      if (key.sql(fields) == null) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "--partition-by %s does not work with the column's type %s; convert it with --select"
                .formatted(quote(text), field.type()));
      }
      keys.add(key);
    }
    return new Partitioning(LakeTable.NEW, keys.stream().distinct().toList());
  }

  /**
   * Whether new files can follow it. Files that do not are still read, only never skipped by it.
   */
  public boolean isWritable(List<LakeField> fields) {
    return keys.stream().allMatch(key -> key.sql(fields) != null);
  }
}
