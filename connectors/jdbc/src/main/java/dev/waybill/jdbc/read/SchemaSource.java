package dev.waybill.jdbc.read;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.source.TableSelection;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.schema.CatalogQueries;
import dev.waybill.kit.sql.schema.CatalogReader;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one kind of database tells its schema. */
public interface SchemaSource {

  SqlSyntax syntax();

  /** Its queries, for some of its schemas at least. */
  CatalogQueries queries(JdbcSession session, List<String> schemas) throws SQLException;

  /**
   * Adds what no query tells.
   *
   * @param targetSystem where the schema is to go
   */
  default DatabaseSchema complete(JdbcSession session, DatabaseSchema schema, String targetSystem)
      throws SQLException {
    return schema;
  }

  /** See {@link Source#schema}. */
  default DatabaseSchema read(
      JdbcSession session,
      List<TableName> tables,
      @Nullable String defaultSchema,
      TableSelection selection,
      @Nullable String targetSystem)
      throws SQLException {
    List<String> schemas =
        tables.stream().flatMap(table -> Stream.ofNullable(table.schema())).distinct().toList();
    CatalogReader reader = new CatalogReader(session::query, queries(session, schemas), tables);
    return targetSystem == null
        ? DatabaseSchema.of(syntax(), defaultSchema, reader.tables())
        : complete(session, reader.read(syntax(), defaultSchema, selection), targetSystem);
  }

  /** Some names as the list of an IN. */
  static String inList(JdbcDatabase database, List<String> names) {
    return names.stream().map(database::literal).collect(joining(", ", "IN (", ")"));
  }
}
