package dev.waybill.postgresql.source;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.source.TableSelection;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.schema.DumpSelection;
import dev.waybill.postgresql.schema.PgDump;
import dev.waybill.postgresql.schema.PostgresCatalog;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the schema around a source's tables, in its snapshot. */
record SchemaReader(
    ConnectionSettings settings,
    TableSelection selection,
    List<SourceRelation> all,
    List<TableFamily> families,
    Snapshot snapshot) {

  /** See {@link Source#schema}. */
  DatabaseSchema read(PgSession session, String defaultSchema, @Nullable String targetSystem)
      throws SQLException {
    List<TableFamily> tables = families.stream().filter(family -> family.root().isTable()).toList();
    PostgresCatalog catalog =
        new PostgresCatalog(
            session, defaultSchema, tables.stream().map(family -> family.root().name()).toList());
    session.execute("SAVEPOINT waybill_schema; SET LOCAL search_path = ''");
    DatabaseSchema schema;
    if (targetSystem == null) {
      schema = counted(catalog, defaultSchema);
    } else {
      schema =
          targetSystem.equals(PostgresCatalog.SYNTAX.system())
              ? dumped(session, catalog, tables)
              : catalog.read(selection);
    }
    session.execute("ROLLBACK TO waybill_schema; RELEASE waybill_schema");
    return schema;
  }

  /**
   * A load does not fail for a count, as over a default that is no text in the database's encoding.
   */
  private static DatabaseSchema counted(PostgresCatalog catalog, String defaultSchema)
      throws SQLException {
    try {
      return catalog.tables();
    } catch (SQLException e) {
      if (!SourceErrors.meansNoText(e) && !ServerErrors.is(e, "42")) {
        throw e;
      }
      return DatabaseSchema.of(PostgresCatalog.SYNTAX, defaultSchema, List.of());
    }
  }

  private DatabaseSchema dumped(
      PgSession session, PostgresCatalog catalog, List<TableFamily> tables) throws SQLException {
    if (session.isPooled()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "%s is a pooler, whose other clients would inherit the settings of pg_dump; name the server itself as the source"
              .formatted(settings));
    }
    Map<TableName, TableName> loadedAs = new HashMap<>();
    for (TableFamily family : tables) {
      family
          .members()
          .forEach(member -> loadedAs.put(requireLocal(member).name(), family.root().name()));
    }
    List<String> unreadable =
        all.stream()
            .filter(
                table -> table.isTable() && !table.granted() && !loadedAs.containsKey(table.name()))
            .map(SourceRelation::sql)
            .toList();
    try (PgDump dump =
        new PgDump(
            settings, session.version(), snapshot.exportedName(), unreadable, snapshot.context())) {
      return catalog.dumped(dump, new DumpSelection(selection, loadedAs));
    }
  }

  private static SourceRelation requireLocal(SourceRelation member) {
    if (!member.isTable()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s is a foreign table, and its rows would be written back to where they came from; leave it out with --exclude"
              .formatted(member.name()));
    }
    return member;
  }
}
