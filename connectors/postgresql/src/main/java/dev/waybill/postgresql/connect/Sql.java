package dev.waybill.postgresql.connect;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** PostgreSQL's quoting. */
public final class Sql {
  public static final int MAX_NAME_BYTES = 63;

  /** The schema of a session's temporary tables. */
  public static final String TEMPORARY = "pg_temp";

  private Sql() {}

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String name(String schema, String name) {
    return name(schema) + "." + name(name);
  }

  /** A temporary table of the session. */
  public static String temporary(String name) {
    return name(TEMPORARY, name);
  }

  /** Unlike IS NOT NULL, this does not look into a composite. */
  public static String isNotNull(String value) {
    return value + " IS DISTINCT FROM NULL";
  }

  public static String names(List<String> names) {
    return names.stream().map(Sql::name).collect(joining(", "));
  }

  /** Relies on {@code standard_conforming_strings}, which every {@link PgSession} pins. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
