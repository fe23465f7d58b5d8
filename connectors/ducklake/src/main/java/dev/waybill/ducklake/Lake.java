package dev.waybill.ducklake;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.TableSelection;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.NewFile;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.Partitioning;
import dev.waybill.ducklake.metadata.Snapshots;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.ducklake.register.FileRegistration;
import dev.waybill.ducklake.register.TableRegistration;
import dev.waybill.ducklake.write.TableRestore;
import dev.waybill.files.table.ListingSource;
import dev.waybill.files.table.TableLister;
import dev.waybill.sql.DuckDb;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Looks into a DuckLake, and changes it in the ways that are no load. The methods are the actions
 * of {@code waybill lake}; each throws {@link LoadException}.
 *
 * <pre>{@code
 * Lake.at("ducklake:shop.ducklake").register(List.of("exports/"), "orders", true);
 * }</pre>
 */
public final class Lake {
  /**
   * One commit.
   *
   * @param changes as the catalog spells them, such as {@code inserted_into_table:1}
   */
  public record Snapshot(
      long id, Instant time, String changes, @Nullable String author, @Nullable String message) {}

  /** A table, with its live rows and the data files that hold them. */
  public record Table(
      TableName name, long rows, long files, long bytes, @Nullable String comment) {}

  /**
   * A data file.
   *
   * @param rows with the deleted ones
   */
  public record DataFile(
      TableName table, String path, long rows, long bytes, @Nullable String deleteFile) {}

  /**
   * What a change did.
   *
   * @param snapshot the new one, or the latest if there was nothing to change
   * @param files how many joined the tables
   * @param rows in those files
   */
  public record Change(
      long snapshot, List<TableName> tables, long files, long rows, List<String> notices) {}

  private final Location location;
  private LakeOptions options = LakeOptions.DEFAULT;
  private Resources resources = Resources.of(null, null, null, null);
  private Cancellation cancellation = new Cancellation();

  private Lake(Location location) {
    this.location = location;
  }

  public static Lake at(String location) {
    return new Lake(Location.of(location));
  }

  /** Its {@code at} is the snapshot that is listed, or restored. */
  public Lake options(LakeOptions newOptions) {
    options = newOptions;
    return this;
  }

  public Lake resources(Resources newResources) {
    resources = newResources;
    return this;
  }

  public Lake cancellation(Cancellation newCancellation) {
    cancellation = newCancellation;
    return this;
  }

  /** Where the lake keeps its files, without a store's settings; null if there is no lake yet. */
  public @Nullable String dataPath() {
    return run((address, store, context) ->
            Optional.ofNullable(
                address.readIfPresent(
                    catalog -> LakeMetadata.settings(catalog, address).get("data_path"))))
        .orElse(null);
  }

  /** The snapshots that have not expired, oldest first. */
  public List<Snapshot> snapshots() {
    return run(
        (address, store, context) ->
            address.read(
                catalog -> {
                  LakeMetadata.settings(catalog, address);
                  return Snapshots.list(catalog).stream()
                      .map(
                          each ->
                              new Snapshot(
                                  each.id(),
                                  each.time(),
                                  each.changes(),
                                  each.author(),
                                  each.message()))
                      .toList();
                }));
  }

  /** The tables that match patterns as {@code --from-table} takes them; with none, all. */
  public List<Table> tables(List<String> patterns) {
    return run(
        (address, store, context) ->
            read(patterns, address, store, context).stream()
                .map(
                    data ->
                        new Table(
                            data.table().name(),
                            rows(data, store, context),
                            data.files().size(),
                            data.bytes(),
                            data.table().comment()))
                .toList());
  }

  /** Only files with deleted rows, or with rows of later snapshots, are read to count them. */
  private static long rows(TableManifest data, LakeStore store, LoadContext context) {
    TableManifest uncounted = data.only(file -> !file.isWholeAt(data.snapshot()));
    long whole =
        data.files().stream()
            .filter(file -> file.isWholeAt(data.snapshot()))
            .mapToLong(TableManifest.FileEntry::rows)
            .sum();
    if (uncounted.files().isEmpty()) {
      return data.latestRows();
    }
    try (Closer closer = new Closer()) {
      DuckDb duckDb = DuckDb.of(context);
      String rest = TableListing.of(uncounted, List.of()).query(store, duckDb, closer);
      return whole + duckDb.queryLong("SELECT count(*) FROM (%s)".formatted(rest));
    }
  }

  /** The data files of the tables that match. */
  public List<DataFile> files(List<String> patterns) {
    return run(
        (address, store, context) ->
            read(patterns, address, store, context).stream()
                .flatMap(
                    data ->
                        data.files().stream()
                            .map(
                                file ->
                                    new DataFile(
                                        data.table().name(),
                                        file.path(),
                                        file.rows(),
                                        file.bytes(),
                                        file.deletes() == null ? null : file.deletes().path())))
                .toList());
  }

  private List<TableManifest> read(
      List<String> patterns, CatalogAddress address, LakeStore store, LoadContext context) {
    return address.read(
        catalog -> {
          LakeMetadata metadata = LakeMetadata.read(catalog, address, options.at(), context);
          store.requireSame(options.dataPath(), metadata.dataPath(), address);
          List<TableName> names = metadata.tables().stream().map(LakeTable::name).toList();
          return (patterns.isEmpty()
                  ? names
                  : new TableSelection(patterns, List.of(), null, null)
                      .choose(names, LakeMetadata.DEFAULT_SCHEMA, location))
              .stream()
                  .map(
                      name ->
                          TableManifest.read(
                              catalog, metadata, requireNonNull(metadata.table(name))))
                  .toList();
        });
  }

  /**
   * Adds Parquet files to a table where they lie, in one snapshot. The lake then owns them.
   *
   * @param files files, folders or globs
   * @param create whether to make a missing table, and lake, from the files
   */
  public Change register(List<String> files, String table, boolean create) {
    return run(
        (address, store, context) -> {
          TableName name = TableName.parse(table);
          OpenLake lake = openToChange(address, store, context);
          LakeMetadata metadata = lake.metadata();
          LakeTable existing = metadata.table(name);
          if (existing == null && !create) {
            throw new LoadException(
                ErrorCode.INVALID_OPTION,
                "%s has no table %s; add --create to make it from the files"
                    .formatted(address, name));
          }
          FileRegistration registration = new FileRegistration(files, store, context);
          LakeTableChange change =
              new LakeTableChange(
                  existing != null
                      ? existing
                      : metadata.newTable(name, registration.fields(), null, Partitioning.NONE),
                  existing);
          registration.files(change.table()).forEach(change::addFile);

          return change(
              LakeCommit.run(lake, commit -> commit.add(change)),
              List.of(change),
              List.of(
                  "the lake now owns the files: do not change or move them, and compaction or cleanup may delete them"));
        });
  }

  /**
   * Adds Iceberg tables as new ones, with their files where they lie, in one snapshot.
   *
   * @param patterns as {@code --from-table} takes them; with none, all tables
   * @param table the name of the one table in the lake; null to keep the names
   */
  public Change registerTables(String source, List<String> patterns, @Nullable String table) {
    return run(
        (address, store, context) -> {
          OpenLake lake = openToChange(address, store, context);
          LakeMetadata metadata = lake.metadata();
          try (ListingSource listing = openListing(Location.of(source), patterns, context)) {
            List<LakeTableChange> changes =
                TableRegistration.of(listing.listed(), table, metadata, context);

            List<String> notices = new ArrayList<>(listing.notices());
            notices.add(
                "the lake now shares the files with the registered tables: its compaction or cleanup may delete them, and so may theirs; stop using those tables, and drop them without purging");
            return change(
                LakeCommit.run(lake, commit -> changes.forEach(commit::add)), changes, notices);
          }
        });
  }

  /**
   * Makes a new snapshot in which the matching tables are as they were at the options' snapshot.
   */
  public Change restore(List<String> patterns) {
    String at = options.at();
    if (at == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION, "restore needs the snapshot to go back to; name it with --at");
    }
    return run(
        (address, store, context) -> {
          TableRestore restore =
              address.read(catalog -> new TableRestore(catalog, address, at, patterns, context));
          LakeMetadata latest = restore.latest();
          store.requireSame(options.dataPath(), latest.dataPath(), address);
          OpenLake lake = new OpenLake(address, store, latest, options, context);
          lake.requireMessage();
          List<LakeTableChange> changes = new ArrayList<>();
          long snapshot =
              LakeCommit.run(lake, commit -> changes.addAll(restore.stage(commit, store, context)));
          return change(snapshot, changes, restore.notices());
        });
  }

  private OpenLake openToChange(CatalogAddress address, LakeStore store, LoadContext context) {
    LakeMetadata metadata =
        LakeMetadata.toWrite(address, store, options, context, (catalog, found) -> {});
    OpenLake lake = new OpenLake(address, store, metadata, options, context);
    lake.requireMessage();
    return lake;
  }

  private static Change change(long snapshot, List<LakeTableChange> changes, List<String> notices) {
    List<NewFile> files = changes.stream().flatMap(change -> change.added().stream()).toList();
    return new Change(
        snapshot,
        changes.stream().map(change -> change.table().name()).toList(),
        files.size(),
        files.stream().mapToLong(NewFile::rows).sum(),
        notices);
  }

  private interface Action<T> {
    T run(CatalogAddress address, LakeStore store, LoadContext context);
  }

  private <T> T run(Action<T> action) {
    try (LoadScope scope = new LoadScope(resources, false, cancellation)) {
      LakeStore store = new LakeStore(scope.context());
      return action.run(new CatalogAddress(location, scope.context()), store, scope.context());
    } catch (LoadException e) {
      String clean = location.redact(e.getMessage());
      throw clean.equals(e.getMessage()) ? e : new LoadException(e.code(), clean);
    }
  }

  private static ListingSource openListing(
      Location from, List<String> patterns, LoadContext context) {
    TableLister lister = TableLister.find(from);
    if (lister == null) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "the tables of %s cannot be registered; copy them with waybill load".formatted(from));
    }
    return lister.openSource(
        SourceRequest.of(from, new TableSelection(patterns, List.of(), null, null)), context);
  }
}
