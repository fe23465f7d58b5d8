package dev.waybill.postgresql.schema;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import java.util.List;
import java.util.Locale;

/**
 * One object in the table of contents of pg_dump's archive.
 *
 * @param type such as {@code FK CONSTRAINT}
 * @param tag the object's name, with its table's or with its arguments where it needs those
 * @param needs the ids of the entries that must come first
 */
record DumpEntry(
    int id,
    long oid,
    String tag,
    String type,
    String sql,
    String drop,
    String schema,
    String tablespace,
    String accessMethod,
    String owner,
    List<Integer> needs) {

  private static final String QUERY_RULE = " _RETURN";

  /** Whether it is the rule that gives a view its query. It then has the view's name. */
  boolean isQueryOfView() {
    return is("RULE") && tag.endsWith(QUERY_RULE);
  }

  boolean is(String... types) {
    return List.of(types).contains(type);
  }

  /** For a table or a view. */
  TableName relation() {
    return new TableName(schema, tag);
  }

  /** For the waybill. */
  String kind() {
    return switch (type) {
      case "RULE" -> isQueryOfView() ? "view" : "rule";
      case "ACL" -> "privileges";
      case "DEFAULT ACL" -> "default privileges";
      case "FK CONSTRAINT" -> "foreign key";
      default -> type.toLowerCase(Locale.ROOT);
    };
  }

  String name() {
    String own = isQueryOfView() ? tag.substring(0, tag.length() - QUERY_RULE.length()) : tag;
    return schema.isEmpty() || is("ACL", "COMMENT", "DEFAULT ACL") ? own : schema + "." + own;
  }

  OtherObject leftBehind(String reason) {
    return new OtherObject(kind(), null, name(), sql.strip(), reason);
  }
}
