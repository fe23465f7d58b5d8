package dev.waybill.postgresql.catalog;

import dev.waybill.api.type.NativeType;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries a column's type from one server to another, by name. Each is looked up once. */
public final class NativeTypes {
  public static final String DIALECT = "postgresql";
  private static final String NAME = "format('%s.%I', typnamespace::regnamespace, typname)";

  private static final Set<String> TEXT_TYPES =
      Set.of("pg_catalog.text", "pg_catalog.\"varchar\"", "pg_catalog.bpchar");

  /** A type of this server. */
  public record Found(String spelling, PgType type) {}

  private record Match(int oid, String spelling) {}

  private final TypeCatalog catalog = new TypeCatalog();
  private final Map<Integer, Optional<String>> names = new HashMap<>();
  private final Map<NativeType, Optional<Found>> found = new HashMap<>();

  /** Null for a type that no column can have, or whose values mean nothing on another server. */
  public @Nullable NativeType name(PgSession session, int oid, int modifier) throws SQLException {
    Optional<String> name = names.get(oid);
    if (name == null) {
      String sql =
          """
          SELECT %s FROM pg_type WHERE oid = %s AND typtype <> 'p' AND NOT (
            typnamespace = 'pg_catalog'::regnamespace AND typname ~ '^_?(reg|aclitem|pg_(?!lsn))')""";
      name = session.texts(sql.formatted(NAME, Integer.toUnsignedString(oid))).stream().findFirst();
      names.put(oid, name);
    }
    return name.map(text -> new NativeType(DIALECT, text, modifier)).orElse(null);
  }

  /** Whether a column held text in its own database, and is not merely read as text. */
  public static boolean isText(NativeType type) {
    return TEXT_TYPES.contains(type.name());
  }

  /** Null unless this server has the type, and the user may use it. */
  public @Nullable Found find(PgSession session, @Nullable NativeType wanted) throws SQLException {
    if (wanted == null || !wanted.dialect().equals(DIALECT)) {
      return null;
    }
    Optional<Found> result = found.get(wanted);
    if (result == null) {
      String sql =
          """
          SELECT oid::int, format_type(oid, %s) FROM pg_type WHERE %s = %s
            AND has_type_privilege(oid, 'USAGE') AND has_schema_privilege(typnamespace, 'USAGE')"""
              .formatted(wanted.modifier(), NAME, Sql.literal(wanted.name()));
      result = Optional.empty();
      for (Match match : session.query(sql, row -> new Match(row.getInt(1), row.getString(2)))) {
        PgType type = catalog.resolve(session, match.oid(), wanted.modifier());
        result = Optional.of(new Found(match.spelling(), type));
      }
      found.put(wanted, result);
    }
    return result.orElse(null);
  }
}
