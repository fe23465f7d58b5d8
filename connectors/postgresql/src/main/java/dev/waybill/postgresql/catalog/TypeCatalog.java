package dev.waybill.postgresql.catalog;

import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PgType.Family;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Looks up types on the server, each once. */
public final class TypeCatalog {
  private record Entry(
      char kind, int base, int modifier, int element, int relation, char separator) {}

  private record Field(String name, int type, int modifier) {}

  private final Map<Integer, Entry> entries = new HashMap<>();

  public PgType resolve(PgSession session, int oid, int modifier) throws SQLException {
    Family family = Family.ofOid(oid);
    if (family == Family.MONEY) {
      return money(session, oid);
    }
    if (family != Family.OTHER) {
      return PgType.of(family, oid, modifier, List.of());
    }
    Entry entry = entry(session, oid);
    if (entry.kind() == 'd') {
      return resolve(session, entry.base(), entry.modifier()).declaredAs(oid);
    }
    List<PgType.Member> members = new ArrayList<>();
    if (entry.element() != 0) {
      // An array hands its modifier down to its elements.
      members.add(new PgType.Member("", resolve(session, entry.element(), modifier)));
      family = entry.kind() == 'b' ? Family.ARRAY : Family.RANGE;
    } else if (entry.kind() == 'e') {
      family = Family.ENUM;
    } else if (entry.kind() == 'c') {
      for (Field field : fields(session, entry.relation())) {
        members.add(
            new PgType.Member(field.name(), resolve(session, field.type(), field.modifier())));
      }
      family = Family.COMPOSITE;
    }
    return new PgType(family, oid, modifier, entry.separator(), '.', members);
  }

  private Entry entry(PgSession session, int oid) throws SQLException {
    Entry entry = entries.get(oid);
    if (entry == null) {
      // Through JSON, because servers without multiranges lack the column.
      String sql =
          """
          SELECT typtype, typbasetype::int, typtypmod, typrelid::int, typdelim,
            CASE WHEN typinput = 'array_in'::regproc THEN typelem ELSE (
              SELECT rngsubtype FROM pg_range r
              WHERE t.oid IN (rngtypid, (to_jsonb(r) ->> 'rngmultitypid')::oid)) END::int
          FROM pg_type t WHERE oid =\s"""
              + Integer.toUnsignedString(oid);
      entry =
          session
              .query(
                  sql,
                  row ->
                      new Entry(
                          row.getString(1).charAt(0),
                          row.getInt(2),
                          row.getInt(3),
                          row.getInt(6),
                          row.getInt(4),
                          row.getString(5).charAt(0)))
              .get(0);
      entries.put(oid, entry);
    }
    return entry;
  }

  private static List<Field> fields(PgSession session, int relation) throws SQLException {
    return session.query(
        """
        SELECT attname, atttypid::int, atttypmod FROM pg_attribute
        WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""
            .formatted(Integer.toUnsignedString(relation)),
        row -> new Field(row.getString(1), row.getInt(2), row.getInt(3)));
  }

  /** Money counts the smallest coin of the server's locale, and is spelled in that locale. */
  private static PgType money(PgSession session, int oid) throws SQLException {
    return session
        .query(
            "SELECT scale(0::money::numeric), coalesce(substring(1.5::money::text, '1(.)5'), '.')",
            row ->
                new PgType(
                    Family.MONEY, oid, row.getInt(1), ',', row.getString(2).charAt(0), List.of()))
        .get(0);
  }
}
