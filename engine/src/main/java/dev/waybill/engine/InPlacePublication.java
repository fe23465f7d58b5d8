package dev.waybill.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.connector.Publishing;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Publisher;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.NameTokens;
import dev.waybill.engine.request.TableNames;
import dev.waybill.engine.transfer.Ledger;
import dev.waybill.files.format.parquet.DurationColumn;
import dev.waybill.files.format.parquet.ParquetFile;
import dev.waybill.files.io.ResolvingFileIo;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.scan.ScanQuery;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code --publish} without {@code --via}: Parquet files become a view or a table from where they
 * lie. They stay the user's, so none is ever removed.
 */
record InPlacePublication(Target database, Publication publication, TableReport report) {

  static InPlacePublication plan(
      LoadRequest request, Source source, Target target, LoadContext context) {
    Publishing publishing = requireNonNull(request.publishing());
    Publisher database = target.publisher();
    SourceTable table = source.tables().get(0);
    List<String> files = files(source, publishing);
    TableName name = name(request, source, target, context);
    boolean exists = publishing.mayReplace(name, database, request.mode(), request.target());
    Scan scan = table.plan(reading(null));
    List<Column> columns = scan.columns();
    String query =
        "SELECT %s FROM read_parquet(%s, hive_partitioning = false, union_by_name = true)"
            .formatted(
                DuckDbSql.identifiers(columns.stream().map(Column::name).toList()),
                followsFolder(publishing, files)
                    ? DuckDbSql.fileLiteral(files.get(0).replaceFirst("[^/\\\\]*$", ""))
                        .replaceFirst("'$", "*.parquet'")
                    : files.stream().map(DuckDbSql::fileLiteral).collect(joining(", ", "[", "]")));
    boolean local = publishing.via().scheme().isEmpty();
    if (publishing.kind() == Publication.Kind.VIEW || !local) {
      refuseDurations(files, publishing.via(), context);
    }
    long rows = count(table, context);
    Long removed = exists ? Ledger.known(database.rowsOf(name)) : Long.valueOf(0);
    return new InPlacePublication(
        target,
        new Publication(
            name,
            publishing.kind(),
            columns,
            scan.comment(),
            local ? null : StoreUrl.parse(publishing.via()),
            query,
            scan,
            rows),
        new TableReport(
            name,
            table.name().description(),
            !exists,
            rows,
            0,
            Map.of(),
            null,
            columns.stream()
                .map(each -> ColumnMapping.unchanged(each.name(), each.type()))
                .toList(),
            List.of(),
            scan.decisions(),
            Stream.concat(
                    scan.notices().stream(),
                    exists && rows == 0 ? Stream.of(Ledger.emptied(name, removed)) : Stream.empty())
                .toList(),
            removed,
            null));
  }

  /** The database reads the files with its own reader. */
  private static void refuseDurations(List<String> files, Location folder, LoadContext context) {
    ResolvingFileIo io = new ResolvingFileIo(context);
    io.adopt(folder.text());
    TableStore store = new TableStore(io, context);
    List<Path> footers =
        ParquetFile.localFooters(files.size(), index -> store.file(files.get(index)), context);
    List<DurationColumn> found = DurationColumn.find(footers, DuckDb.of(context));
    if (!found.isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          found.get(0).misreadBy("the database") + "; load these files without --publish");
    }
  }

  static TableName name(LoadRequest request, Source source, Target target, LoadContext context) {
    return new TableNames(request.table(), NameTokens.of(request, context))
        .only(source.tables().get(0).name(), target);
  }

  private static List<String> files(Source source, Publishing publishing) {
    List<String> files =
        source.tables().size() == 1
                && source.tables().get(0) instanceof FileSet set
                && !publishing.via().isWeb()
            ? set.versions().keySet().stream()
                // Removes the suffix that marks an object on a custom endpoint.
                .map(file -> file.replaceFirst("#[0-9a-f-]{36}$", ""))
                .sorted()
                .toList()
            : List.of();
    List<String> folders =
        files.stream().map(file -> file.replaceFirst("[^/\\\\]*$", "")).distinct().toList();
    if (folders.size() != 1
        || folders.get(0).matches("(?s).*=[^/\\\\]*.")
        || !files.stream().allMatch(file -> UniqueNames.fold(file).endsWith(".parquet"))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--publish without --via takes the Parquet files of one folder without partitions, which %s is not; add --via LOCATION to write such files"
              .formatted(publishing.via()));
    }
    return files;
  }

  /**
   * Whether a view reads its folder by a pattern, so that it outlives these files. Not in a store,
   * where a pattern would show old and new files together during a replace, nor where it would
   * match other files than these.
   */
  private static boolean followsFolder(Publishing publishing, List<String> files) {
    if (publishing.kind() != Publication.Kind.VIEW || !publishing.via().scheme().isEmpty()) {
      return false;
    }
    String[] names =
        new File(publishing.via().text()).list((folder, name) -> name.endsWith(".parquet"));
    return names != null
        && Set.of(names)
            .equals(files.stream().map(file -> new File(file).getName()).collect(toSet()));
  }

  private static ReadRequest reading(@Nullable String select) {
    return new ReadRequest(select, null, Map.of(), Map.of(), ReadRequest.Evidence.EVERYTHING);
  }

  /** Asks for no column, so that a store has next to nothing to send. */
  private static long count(SourceTable table, LoadContext context) {
    try (Closer closer = new Closer()) {
      DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
      return duckDb.queryLong(
          "SELECT count(*) FROM "
              + DuckDbSql.enclose(
                  ScanQuery.openStrictly(table.plan(reading("1 AS one")), duckDb, closer)));
    }
  }

  /** Clears the cursors and the loaded files of the table that is replaced. */
  List<TableState> states() {
    TableState stored = database.history().state(publication.name());
    return stored == null
        ? List.of()
        : List.of(
            new TableState(publication.name(), stored.version() + 1, LoadState.EMPTY.toJson()));
  }
}
