package dev.waybill.postgresql.source;

import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.decode.ServerEncoding;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds out who must turn a database's text into UTF-8. The server does it where it cannot fail.
 * Elsewhere it would stop the whole COPY at one value and not say which, so Waybill does it.
 */
final class Encodings {
  private static final int HIGH_BYTES = 128;

  /** The server's own table, as Java's charsets of the same names differ from it in places. */
  private static final String LIST_CHARACTERS =
      """
      DO $$
      DECLARE
        code bytea; utf8 bytea; codes bytea[]; characters bytea[];
        listed refcursor := 'waybill_characters';
      BEGIN
        FOR code IN SELECT decode(hex, 'hex') FROM (%s) AS candidates (hex) LOOP
          BEGIN
            utf8 := convert(code, getdatabaseencoding(), 'UTF8');
          EXCEPTION WHEN data_exception THEN
            CONTINUE;
          END;
          codes := array_append(codes, code);
          characters := array_append(characters, utf8);
        END LOOP;
        OPEN listed FOR SELECT * FROM unnest(codes, characters);
      END $$""";

  private static final String SINGLE_BYTES = "SELECT to_hex(generate_series(128, 255))";

  /** In EUC a character is one or two bytes from A1 to FE, after a prefix that names its plane. */
  private static final String EUC =
      """
      WITH bytes (hex) AS (SELECT to_hex(generate_series(161, 254)))
      SELECT plane || first.hex || second.hex
      FROM unnest('{%s}'::text[]) AS plane, bytes AS first, bytes AS second
      UNION ALL SELECT '8e' || hex FROM bytes""";

  private Encodings() {}

  static ServerEncoding of(PgSession session) throws SQLException {
    String name = session.texts("SELECT getdatabaseencoding()").get(0);
    if (name.equals("SQL_ASCII")) {
      return ServerEncoding.UNDECLARED;
    }
    if (name.equals("UTF8")
        || !session.isTrue(
            "EXISTS (SELECT FROM pg_language WHERE lanname = 'plpgsql' AND has_language_privilege(oid, 'USAGE'))")) {
      return ServerEncoding.CONVERTED;
    }
    session.execute(LIST_CHARACTERS.formatted(candidates(name)));
    Map<Integer, byte[]> characters = new HashMap<>();
    session
        .query(
            "FETCH ALL waybill_characters",
            row -> Map.entry(ServerEncoding.code(row.getBytes(1)), row.getBytes(2)))
        .forEach(character -> characters.put(character.getKey(), character.getValue()));
    session.execute("CLOSE waybill_characters");
    return characters.size() == HIGH_BYTES
        ? ServerEncoding.CONVERTED
        : ServerEncoding.of(name, characters);
  }

  private static String candidates(String encoding) {
    return switch (encoding) {
      case "EUC_CN", "EUC_KR" -> EUC.formatted("\"\"");
      case "EUC_JP", "EUC_JIS_2004" -> EUC.formatted("\"\",8f");
      case "EUC_TW" -> EUC.formatted("\"\",8ea1,8ea2,8ea3,8ea4,8ea5,8ea6,8ea7");
      default -> SINGLE_BYTES;
    };
  }
}
