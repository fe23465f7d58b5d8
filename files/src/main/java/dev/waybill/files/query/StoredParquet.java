package dev.waybill.files.query;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.parquet.DurationColumn;
import dev.waybill.files.format.parquet.PageChecksums;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.NamedColumns;
import dev.waybill.sql.analysis.QueryNames;
import dev.waybill.sql.analysis.ReaderFunction;
import dev.waybill.sql.analysis.SqlText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Checks the local Parquet files that stored views and macros read, for what DuckDB's reader
 * ignores. No plan names the files, so they are taken from the definitions.
 */
final class StoredParquet {
  /** Without the views that stand for a lake's tables, whose files are checked already. */
  private static final String VIEWS =
      """
      SELECT schema_name, view_name, sql FROM duckdb_views()
      WHERE database_name = current_database() AND NOT regexp_matches(sql, '\\) AS "?stored"?\\(c0')""";

  private static final String MACROS =
      """
      SELECT schema_name, function_name, if(function_type = 'macro', 'SELECT ', '') || macro_definition
      FROM duckdb_functions() WHERE database_name = current_database() AND NOT internal""";

  private static final String IS_FILE =
      "SELECT count(path) FROM duckdb_databases() WHERE database_name = current_database()";

  private record Definition(String schema, String name, String query) {}

  private final String subject;
  private final DuckDb connection;
  private final List<Definition> unseen = new ArrayList<>();
  private final Set<String> verified = new HashSet<>();

  private StoredParquet(String subject, DuckDb connection) {
    this.subject = subject;
    this.connection = connection;
  }

  /** Refuses a file that fails a checksum, or has durations that the SQL would take for numbers. */
  static void check(String query, String subject, DuckDb connection) {
    StoredParquet check = new StoredParquet(subject, connection);
    connection.forEach(
        VIEWS,
        row ->
            check.unseen.add(
                new Definition(
                    row.getString(1), row.getString(2), SqlText.queryOfView(row.getString(3)))));
    // Listing functions is slow, and a lake's database in memory has none.
    if (connection.queryLong(IS_FILE) > 0) {
      connection.forEach(
          MACROS,
          row ->
              check.unseen.add(
                  new Definition(row.getString(1), row.getString(2), row.getString(3))));
    }
    check.follow(QueryNames.in(query, connection));
  }

  /** Checks the definitions that some SQL may name. */
  private void follow(QueryNames names) {
    for (TableName name : names.all()) {
      List<Definition> named =
          unseen.stream().filter(each -> each.name().equalsIgnoreCase(name.name())).toList();
      List<Definition> inSchema =
          named.stream().filter(each -> each.schema().equalsIgnoreCase(name.schema())).toList();
      for (Definition definition : inSchema.isEmpty() ? named : inSchema) {
        if (unseen.remove(definition)) {
          checkReads(definition);
        }
      }
    }
  }

  private void checkReads(Definition definition) {
    String query = definition.query();
    QueryNames names = QueryNames.in(query, connection);
    List<String> arguments = names.filesReadBy(ReaderFunction.PARQUET, connection);
    if (arguments == null) {
      throw notFound("of " + definition.name());
    }
    arguments.forEach(argument -> checkFiles(argument, query));
    for (String path : names.fileNames()) {
      String files = DuckDbSql.literal(path);
      if (!path.contains("://")
          && UniqueNames.fold(path).endsWith(".parquet")
          && connection.queryLong("SELECT count(*) FROM glob(%s)".formatted(files)) > 0) {
        checkFiles(files, query);
      }
    }
    follow(names);
  }

  /** Checks the files that an argument of read_parquet stands for in a definition. */
  private void checkFiles(String argument, String query) {
    List<String> files = localFiles(argument);
    if (files.isEmpty()) {
      return;
    }
    DurationColumn.find(files.stream().map(Path::of).toList(), connection)
        .forEach(durations -> refuseIfRead(durations, query));
    List<String> fresh = files.stream().filter(verified::add).toList();
    PageChecksums.verify(fresh.stream().map(Path::of).toList(), fresh, connection.context());
  }

  private List<String> localFiles(String argument) {
    try {
      return connection.query(
          "SELECT file_name FROM parquet_file_metadata(%s) WHERE NOT contains(file_name, '://')"
              .formatted(argument),
          row -> row.getString(1));
    } catch (LoadException e) {
      connection.context().cancellation().throwIfCancelled();
      // As for a macro's parameter.
      throw notFound(argument);
    }
  }

  private LoadException notFound(String files) {
    return refusal(
        "the Parquet files " + Texts.printable(Texts.shorten(files, 80)),
        "they cannot be found to verify their checksums");
  }

  private void refuseIfRead(DurationColumn durations, String query) {
    Set<String> read = NamedColumns.in(query, List.of(), connection);
    if (read == null || read.contains(UniqueNames.fold(durations.column()))) {
      throw refusal(Texts.printable(durations.file()), durations.misreadBy("DuckDB"));
    }
  }

  private LoadException refusal(String files, String harm) {
    return new LoadException(
        ErrorCode.INVALID_SQL,
        "%s reads %s through SQL that is stored in the database, where %s; name the files in the query itself, or leave the view out with --exclude"
            .formatted(subject, files, harm));
  }
}
