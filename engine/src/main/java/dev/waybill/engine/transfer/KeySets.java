package dev.waybill.engine.transfer;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.Set;

/**
 * SQL over the keys of many rows. A key of one integer is kept as a bit in a word of its
 * neighbours', which makes the table of a join or a grouping much smaller.
 */
record KeySets(List<Column> key) {
  private static final Set<TypeKind> WITH_BITS =
      Set.of(TypeKind.INTEGER, TypeKind.BIGINT, TypeKind.UINTEGER, TypeKind.UBIGINT);

  String names() {
    return DuckDbSql.identifiers(key.stream().map(Column::name).toList());
  }

  private boolean hasBits() {
    return key.size() == 1 && WITH_BITS.contains(key.get(0).type().kind());
  }

  private String word() {
    return names() + " >> 5";
  }

  private String bit() {
    return "(CAST(1 AS BIGINT) << CAST(coalesce(%s & 31, 0) AS BIGINT))".formatted(names());
  }

  private String words(String rows) {
    return "(SELECT %s AS waybill_word, bit_or(%s) AS waybill_bits, count(*) AS waybill_count FROM %s GROUP BY 1)"
        .formatted(word(), bit(), rows);
  }

  /** A query that has rows if some key stands in several of these. */
  String repeats(String rows) {
    return hasBits()
        ? "SELECT 1 FROM %s WHERE waybill_count > bit_count(waybill_bits)".formatted(words(rows))
        : "SELECT 1 FROM %s GROUP BY %s HAVING count(*) > 1".formatted(rows, names());
  }

  /** In parentheses, the rows whose key none of the others has. */
  String lacking(String rows, String others) {
    if (hasBits()) {
      return "(SELECT one.* FROM %s AS one LEFT JOIN %s ON (%s) IS NOT DISTINCT FROM waybill_word WHERE (coalesce(waybill_bits, 0) & %s) = 0)"
          .formatted(rows, words(others), word(), bit());
    }
    return "(SELECT one.* FROM %s AS one ANTI JOIN %s AS other ON %s)"
        .formatted(
            rows,
            others,
            key.stream()
                .map(
                    column ->
                        "one.%1$s IS NOT DISTINCT FROM other.%1$s"
                            .formatted(DuckDbSql.identifier(column.name())))
                .collect(joining(" AND ")));
  }
}
