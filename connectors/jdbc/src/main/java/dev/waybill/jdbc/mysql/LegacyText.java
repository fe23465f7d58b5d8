package dev.waybill.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.UniqueNames;
import dev.waybill.jdbc.read.Decodings;
import dev.waybill.jdbc.read.ResultColumn;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.read.UndecodableValueException;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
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
  static final Pattern ALWAYS_MAPPED = Pattern.compile("utf.*|ucs2|latin1|binary");

  /** The server's codes for a statement that cannot be a subquery, such as SHOW. */
  private static final Set<Integer> NO_SUBQUERY = Set.of(1064, 1234);

  private static final int CANNOT_CONVERT = 1977;

  /** The guard converts to a character set that queries do not use, to know its own warnings. */
  private static final String PROBING_SET = "utf32";

  /** Reads a value of a query, guarded or not. */
  static final Decodings.Getter<byte[]> GETTER =
      (result, column) -> {
        byte[] text = result.getBytes(column);
        if (text != null && text.length > 0 && text[0] == UNMAPPED) {
          throw UndecodableValueException.refused(
              "x'" + HexFormat.of().withUpperCase().formatHex(text, 1, text.length) + "'",
              "has a code that the column's character set maps to no character; correct it, or read its bytes with hex(...) in --select");
        }
        return text;
      };

  /** How the columns of the query are known in a SELECT around it. */
  private final List<String> names;

  private final boolean renames;
  private final Set<Integer> legacy = new TreeSet<>();

  private LegacyText(JdbcDatabase database, List<ResultColumn> columns) {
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
      JdbcDatabase database,
      JdbcSession session,
      String query,
      List<ResultColumn> columns,
      boolean ordered,
      boolean stored)
      throws SQLException {
    LegacyText text = new LegacyText(database, columns);
    int[] texts =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).typeName().matches(".*(CHAR|TEXT|ENUM|SET|JSON)"))
            .toArray();
    if (texts.length == 0) {
      return UnaryOperator.identity();
    }
    boolean isSubquery = text.findLegacyColumns(session, query, texts);
    int[] unguarded = IntStream.of(texts).filter(i -> !text.legacy.contains(i)).toArray();
    if (!stored && unguarded.length > 0) {
      new UnguardedText(database, session, query).check(unguarded, isSubquery);
    }
    // A subquery loses its order, so such a query is guarded only if it has such a value.
    return text.legacy.isEmpty() || (ordered && !text.hasUnmapped(session, query))
        ? UnaryOperator.identity()
        : text::guarded;
  }

  /** Fails if a query or a view has itself converted such a code. */
  static void checkWarnings(Statement statement) throws SQLException {
    for (SQLWarning warning = statement.getWarnings();
        warning != null;
        warning = warning.getNextWarning()) {
      String message = String.valueOf(warning.getMessage());
      if (warning.getErrorCode() == CANNOT_CONVERT && !message.contains(PROBING_SET)) {
        throw new SQLDataException(
            message
                + ", so the server has put a question mark in its place; correct the value, or select its column without converting it and use --rejects",
            "22000");
      }
    }
  }

  /** Returns false if the query cannot be a subquery, and so cannot be guarded. */
  private boolean findLegacyColumns(JdbcSession session, String query, int[] texts)
      throws SQLException {
    String characterSets =
        IntStream.of(texts)
            .mapToObj(i -> "CHARSET(max(" + names.get(i) + "))")
            .collect(joining(", ", "concat_ws(',', ", ")"));
    String[] found;
    try {
      found = session.text(select(characterSets, query) + " WHERE FALSE").split(",", -1);
    } catch (SQLException e) {
      if (NO_SUBQUERY.contains(e.getErrorCode())) {
        return false;
      }
      throw e;
    }
    for (int i = 0; i < texts.length; i++) {
      if (!ALWAYS_MAPPED.matcher(found[i]).matches()) {
        legacy.add(texts[i]);
      }
    }
    return true;
  }

  private boolean hasUnmapped(JdbcSession session, String query) throws SQLException {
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
  static String isUnmapped(String column) {
    return "char_length(replace(%1$s, '?', '')) <> char_length(replace(CONVERT(%1$s USING %2$s), '?', ''))"
        .formatted(column, PROBING_SET);
  }

  private String select(String list, String query) {
    return renames
        ? "WITH _waybill_rows (%s) AS (%s\n) SELECT %s FROM _waybill_rows"
            .formatted(String.join(", ", names), query, list)
        : "SELECT %s FROM (%s\n) _waybill_rows".formatted(list, query);
  }
}
