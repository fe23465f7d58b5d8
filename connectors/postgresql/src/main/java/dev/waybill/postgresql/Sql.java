package dev.waybill.postgresql;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** PostgreSQL's quoting. */
final class Sql {
  static final int MAX_NAME_BYTES = 63;

  private Sql() {}

  static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String name(String schema, String name) {
    return name(schema) + "." + name(name);
  }

  static String names(List<String> names) {
    return names.stream().map(Sql::name).collect(joining(", "));
  }

  /** Relies on {@code standard_conforming_strings}, which every {@link Session} pins. */
  static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
