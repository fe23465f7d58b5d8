package dev.waybill.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.UniqueNames;
import dev.waybill.jdbc.read.Decodings;
import dev.waybill.jdbc.read.Misfit;
import dev.waybill.jdbc.read.ResultColumn;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.Database;
import dev.waybill.jdbc.session.Session;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Guards text in character sets such as {@code sjis} and {@code cp1250}. They have codes that the
 * server maps to no Unicode character, and sends as a question mark without a warning. A guarded
 * query sends such a value as its own bytes instead, after one that UTF-8 never has.
 */
final class LegacyText {
  private static final byte UNMAPPED = (byte) 0xFF;
  private static final Pattern ALWAYS_MAPPED = Pattern.compile("utf.*|ucs2|latin1|binary");

  /** The server's codes for a statement that cannot be a subquery, such as SHOW. */
  private static final Set<Integer> NO_SUBQUERY = Set.of(1064, 1234);

  /** Reads a value of a query, guarded or not. */
  static final Decodings.Getter<byte[]> GETTER =
      (result, column) -> {
        byte[] text = result.getBytes(column);
        if (text != null && text.length > 0 && text[0] == UNMAPPED) {
          throw Misfit.refused(
              "x'" + HexFormat.of().withUpperCase().formatHex(text, 1, text.length) + "'",
              "has a code that the column's character set maps to no character; correct it, or read its bytes with hex(...) in --select");
        }
        return text;
      };

  /** How the columns of the query are known in a SELECT around it. */
  private final List<String> names;

  private final boolean renames;
  private final Set<Integer> legacy = new TreeSet<>();

  private LegacyText(Database database, List<ResultColumn> columns) {
    List<String> own = columns.stream().map(ResultColumn::name).toList();
    // A subquery's names must differ and be short. MySQL before 8.0 has no way to give it others.
    renames =
        !UniqueNames.of(own).equals(own)
            || own.stream().anyMatch(name -> !name.matches("[\\p{L}\\p{N}_ -]{0,63}\\S"));
    names =
        IntStream.range(0, own.size())
            .mapToObj(i -> renames ? "c" + i : database.quote(own.get(i)))
            .toList();
  }

  /** See {@link SourceDialect#guard}. */
  static UnaryOperator<String> guard(
      Database database, Session session, String query, List<ResultColumn> columns, boolean ordered)
      throws SQLException {
    LegacyText text = new LegacyText(database, columns);
    text.findLegacyColumns(session, query, columns);
    // A subquery loses its order, so such a query is guarded only if it has such a value.
    return text.legacy.isEmpty() || (ordered && !text.hasUnmapped(session, query))
        ? UnaryOperator.identity()
        : text::guarded;
  }

  private void findLegacyColumns(Session session, String query, List<ResultColumn> columns)
      throws SQLException {
    int[] texts =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).typeName().matches(".*(CHAR|TEXT|ENUM|SET|JSON)"))
            .toArray();
    if (texts.length == 0) {
      return;
    }
    String characterSets =
        IntStream.of(texts)
            .mapToObj(i -> "CHARSET(max(" + names.get(i) + "))")
            .collect(joining(", ", "concat_ws(',', ", ")"));
    String[] found;
    try {
      found = session.text(select(characterSets, query) + " WHERE FALSE").split(",", -1);
    } catch (SQLException e) {
      if (NO_SUBQUERY.contains(e.getErrorCode())) {
        return;
      }
      throw e;
    }
    for (int i = 0; i < texts.length; i++) {
      if (!ALWAYS_MAPPED.matcher(found[i]).matches()) {
        legacy.add(texts[i]);
      }
    }
  }

  private boolean hasUnmapped(Session session, String query) throws SQLException {
    String any = legacy.stream().map(i -> isUnmapped(names.get(i))).collect(joining(" OR "));
    return !session.query(select("1", query) + " WHERE " + any + " LIMIT 1", row -> true).isEmpty();
  }

  private String guarded(String query) {
    return select(
        IntStream.range(0, names.size())
            .mapToObj(i -> legacy.contains(i) ? guardedValue(names.get(i)) : names.get(i))
            .collect(joining(", ")),
        query);
  }

  private static String guardedValue(String column) {
    return "IF(%1$s, concat(x'FF', CAST(%2$s AS BINARY)), CAST(CONVERT(%2$s USING utf8mb4) AS BINARY))"
        .formatted(isUnmapped(column), column);
  }

  /** True if converting a value adds question marks. */
  private static String isUnmapped(String column) {
    return "char_length(replace(%1$s, '?', '')) <> char_length(replace(CONVERT(%1$s USING utf8mb4), '?', ''))"
        .formatted(column);
  }

  private String select(String list, String query) {
    return renames
        ? "WITH _waybill_rows (%s) AS (%s\n) SELECT %s FROM _waybill_rows"
            .formatted(String.join(", ", names), query, list)
        : "SELECT %s FROM (%s\n) _waybill_rows".formatted(list, query);
  }
}
