package dev.waybill.ducklake.metadata;

import static dev.waybill.api.Texts.quote;

import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.write.ParquetTypes;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Maps types to DuckLake's and back. */
public final class LakeTypes {
  private static final Map<String, String> DUCKDB_NAMES =
      Map.ofEntries(
          Map.entry("int8", "TINYINT"),
          Map.entry("int16", "SMALLINT"),
          Map.entry("int32", "INTEGER"),
          Map.entry("int64", "BIGINT"),
          Map.entry("int128", "HUGEINT"),
          Map.entry("uint8", "UTINYINT"),
          Map.entry("uint16", "USMALLINT"),
          Map.entry("uint32", "UINTEGER"),
          Map.entry("uint64", "UBIGINT"),
          Map.entry("uint128", "UHUGEINT"),
          Map.entry("float32", "FLOAT"),
          Map.entry("float64", "DOUBLE"));

  private LakeTypes() {}

  /** The type of a new column: one that Parquet holds exactly, and that DuckDB 1.5 knows. */
  public static DataType storable(DataType type) {
    return withoutNanosecondTimes(known(ParquetTypes.storable(type)));
  }

  /** The specification has them, but DuckDB 1.5 cannot read them from Parquet. */
  private static DataType withoutNanosecondTimes(DataType type) {
    return type.kind() == TypeKind.TIME && type.inNanoseconds()
        ? DataType.VARCHAR
        : type.mapMembers(LakeTypes::withoutNanosecondTimes);
  }

  /** A type of Parquet's as DuckLake 1.0 has it. */
  public static DataType known(DataType type) {
    if (type.kind() == TypeKind.TIMESTAMPTZ && type.inNanoseconds()) {
      return DataType.sized(TypeKind.TIMESTAMP, DataType.NANOSECONDS);
    }
    return type.kind() == TypeKind.GEOMETRY
        ? DataType.of(TypeKind.GEOMETRY)
        : type.mapMembers(LakeTypes::known);
  }

  /** What the user should know of a new column whose type is not kept, if anything. */
  public static @Nullable String notice(Column column, ZoneId zone) {
    DataType stored = storable(column.type());
    if (ParquetTypes.notice(column) == null
        && stored.equals(ParquetTypes.storable(column.type()))) {
      return null;
    }
    boolean losesZone =
        column.type().contains(part -> part.kind() == TypeKind.TIMESTAMPTZ && part.inNanoseconds());
    return "column %s is stored as %s%s, as a lake would not hold %s exactly"
        .formatted(
            quote(column.name()),
            stored,
            losesZone
                ? " in the zone " + (zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone)
                : "",
            Texts.shorten(Texts.printable(column.type().toString()), 80));
  }

  /** The catalog's word for a type; a nested type's members are rows of their own. */
  static String name(DataType type) {
    String duckDb = type.kind().isNested() ? type.kind().name() : DuckDbSql.type(type);
    return DUCKDB_NAMES.entrySet().stream()
        .filter(entry -> entry.getValue().equals(duckDb))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(duckDb.toLowerCase(Locale.ROOT));
  }

  static DataType parse(String column, String name, List<Column> members) {
    return switch (name) {
      case "list" -> DataType.list(members.get(0).type());
      case "map" -> DataType.map(members.get(0).type(), members.get(1).type());
      case "struct" -> DataType.struct(members);
      case "timestamp_us" -> DataType.TIMESTAMP;
      case "null" -> DataType.INTEGER;
      default -> DuckDb.parseType(column, DUCKDB_NAMES.getOrDefault(name, name));
    };
  }

  /**
   * Whether DuckLake lets a column of one type become the other, with its files left as they are.
   */
  public static boolean promotes(DataType from, DataType to) {
    if (from.equals(to)) {
      return true;
    }
    if (from.kind().isNested() && from.kind() == to.kind()) {
      // A struct's new members come after its old ones.
      return IntStream.range(0, from.members().size())
          .allMatch(i -> promotes(from.members().get(i).type(), to.members().get(i).type()));
    }
    return Fidelity.of(from, to) == Fidelity.WIDENING
        && (to.kind() == TypeKind.DOUBLE || (to.kind().isInteger() && storable(to).equals(to)));
  }

  /**
   * For a type that another writer's table may have and that Parquet holds only in part, the
   * condition that a value is held. Null for other types.
   */
  public static @Nullable String heldByParquet(String value, DataType type) {
    String held =
        switch (type.kind()) {
          case HUGEINT, UHUGEINT -> "abs(%1$s) <= 9007199254740992";
          case TIMETZ -> "date_part('timezone', %1$s) = 0";
          case INTERVAL ->
              "NOT contains(CAST(%1$s AS VARCHAR), '-') AND microsecond(%1$s) %% 1000 = 0 AND hour(%1$s) < 1193";
          default -> null;
        };
    if (held != null) {
      return "coalesce(%s, true)".formatted(held.formatted(value));
    }
    List<String> conditions = new ArrayList<>();
    for (int i = 0; i < type.members().size(); i++) {
      DataType member = type.members().get(i).type();
      boolean struct = type.kind() == TypeKind.STRUCT;
      String item = "_item" + value.length();
      String inner =
          heldByParquet(
              struct ? "struct_extract_at(%s, %s)".formatted(value, i + 1) : item, member);
      if (inner != null) {
        String list =
            type.kind() == TypeKind.LIST
                ? value
                : (i == 0 ? "map_keys(" : "map_values(") + value + ")";
        conditions.add(
            struct
                ? inner
                : "coalesce(len(list_filter(%s, lambda %s: NOT (%s))), 0) = 0"
                    .formatted(list, item, inner));
      }
    }
    return conditions.isEmpty() ? null : String.join(" AND ", conditions);
  }
}
