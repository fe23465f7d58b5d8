package dev.waybill.postgresql;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.testkit.PostgresServer.Database;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A database, read through the server's own text output. */
record PostgresTestTarget(Database database, String location) implements TestTarget, SqlTestSource {
  PostgresTestTarget(Database database) {
    this(database, database.url());
  }

  @Override
  public void execute(String sql) {
    database.execute(sql);
  }

  @Override
  public List<String> tables() {
    return database.rows(
        "select relname from pg_class where oid >= 16384 and relkind = 'r' and relpersistence <> 't' and relnamespace::regnamespace::text <> '_waybill' order by 1");
  }

  @Override
  public List<String> values(TableName table, String column, DataType type) {
    String text =
        type.kind().isNested()
            ? "to_jsonb(%s)::text"
            : switch (type.kind()) {
              case BLOB -> "regexp_replace(encode(%s, 'hex'), '(..)', '\\\\x\\1', 'g')";
              case DATE -> "replace(%s::text, 'BC', '(BC)')";
              case INTERVAL -> "replace(%s::text, '+', '')";
              default -> "%s::text";
            };
    // The mark tells the text NULL from a NULL.
    String sql =
        "select '=' || %s from %s order by id"
            .formatted(
                text.formatted(Sql.name(column)),
                Sql.name(requireNonNullElse(table.schema(), "public"), table.name()));
    return database.rows(sql).stream()
        .map(row -> row.startsWith("=") ? row.substring(1) : null)
        .toList();
  }

  @Override
  public boolean refuses(DataType type, String value) {
    return value.contains("\0") || (type.inNanoseconds() && value.matches(".*\\.\\d{7,}.*"));
  }

  @Override
  public List<String> leftovers() {
    return database.rows(
        "SELECT relname FROM pg_class WHERE relname ~ '_stage_' UNION ALL SELECT nspname FROM pg_namespace WHERE nspname ~ '_stage_'");
  }

  @Override
  public Connection connect() throws SQLException {
    return database.connect();
  }
}
