package dev.waybill.jdbc.mysql;

import static java.util.stream.Collectors.toSet;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads functions, procedures and triggers. Only SHOW CREATE has their whole definitions. */
record StoredPrograms(MySql database, JdbcSession session) {

  private static final String LIST =
      """
      SELECT routine_type, routine_schema, routine_name, NULL, 0 FROM information_schema.routines WHERE routine_schema %1$s
      UNION ALL SELECT 'TRIGGER', trigger_schema, trigger_name, event_object_table, action_order FROM information_schema.triggers WHERE trigger_schema %1$s
      ORDER BY 1, 4, 5, 3""";

  private record Program(String kind, TableName name, @Nullable TableName table) {}

  /**
   * Those of some schemas, but for the triggers of tables that are not chosen.
   *
   * @param in the schemas, as the list of an IN
   * @param rewriting is applied to each definition
   */
  List<OtherObject> read(String in, DatabaseSchema schema, UnaryOperator<String> rewriting)
      throws SQLException {
    Set<TableName> chosen = schema.tables().stream().map(TableSchema::name).collect(toSet());
    List<OtherObject> objects = new ArrayList<>();
    for (Program program : session.query(LIST.formatted(in), StoredPrograms::program)) {
      if (program.table() == null || chosen.contains(program.table())) {
        String definition = definition(program, rewriting);
        objects.add(
            new OtherObject(
                program.kind().toLowerCase(Locale.ROOT),
                program.table(),
                program.name().name(),
                definition,
                definition.isEmpty() ? "this user may not see its definition" : null));
      }
    }
    return objects;
  }

  private static Program program(ResultSet row) throws SQLException {
    String table = row.getString(4);
    return new Program(
        row.getString(1),
        new TableName(row.getString(2), row.getString(3)),
        table == null ? null : new TableName(row.getString(2), table));
  }

  private String definition(Program program, UnaryOperator<String> rewriting) throws SQLException {
    return session
        .query(
            "SHOW CREATE %s %s".formatted(program.kind(), database.quote(program.name())),
            row ->
                row.getString(3) == null
                    ? ""
                    : "SET sql_mode = %s;\n%s"
                        .formatted(
                            database.literal(row.getString(2)), rewriting.apply(row.getString(3))))
        .get(0);
  }
}
