package dev.waybill.ducklake;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.TableSelection;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.NewFile;
import dev.waybill.ducklake.metadata.FileEntry;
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
import dev.waybill.ducklake.upkeep.Repartitioning;
import dev.waybill.ducklake.write.TableRestore;
import dev.waybill.files.table.ListingSource;
import dev.waybill.files.table.TableLister;
import dev.waybill.kit.file.upkeep.Upkeep;
import dev.waybill.kit.file.upkeep.UpkeepOptions;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import dev.waybill.kit.file.upkeep.UpkeepRequest;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
                            TableListing.count(data, store, DuckDb.of(context)),
                            data.files().size(),
                            data.bytes(),
                            data.table().comment()))
                .toList());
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
                                        file.deleteFilesAt(data.snapshot()).stream()
                                            .map(FileEntry.DeleteFile::path)
                                            .findFirst()
                                            .orElse(null))))
                .toList());
  }

  private List<TableManifest> read(
      List<String> patterns, CatalogAddress address, LakeStore store, LoadContext context) {
    return address.read(
        catalog -> {
          LakeMetadata metadata = LakeMetadata.read(catalog, address, options.at(), context);
          store.requireSame(options.dataPath(), metadata.dataPath(), address);
          return metadata.tables(patterns, location).stream()
              .map(table -> TableManifest.read(catalog, metadata, table))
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
                  "the lake now reads the files where they are, so do not change or move them; the extension's cleanup may delete them, but Waybill's only if asked"));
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
                "the lake now shares the files with the registered tables: their expiry may delete them, and so may the extension's cleanup; stop using those tables, and drop them without purging");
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
              LakeCommit.run(lake, commit -> changes.addAll(restore.stage(commit, lake)));
          return change(snapshot, changes, restore.notices());
        });
  }

  /**
   * Drops the matching tables and views, with their cursors, in one snapshot. Earlier snapshots
   * keep them, and their files, until they expire.
   *
   * @param patterns as {@code --from-table} takes them; at least one
   */
  public Change drop(List<String> patterns, boolean dryRun) {
    if (patterns.isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION, "drop needs the tables to drop; name them with --table");
    }
    return run(
        (address, store, context) -> {
          OpenLake lake = OpenLake.existing(address, options);
          lake.requireMessage();
          List<TableName> names =
              new TableSelection(patterns, List.of(), null, null)
                  .choose(lake.metadata().names(), LakeMetadata.DEFAULT_SCHEMA, location);
          long snapshot =
              dryRun
                  ? lake.metadata().head().id()
                  : LakeCommit.run(lake, commit -> names.forEach(commit::drop));
          return new Change(snapshot, names, 0, 0, List.of());
        });
  }

  /**
   * Has later loads partition the matching tables by other keys. Their files stay as they are,
   * unless a key is a bucket.
   *
   * @param keys as {@code --partition-by} takes them; none to end the partitioning
   */
  public Change partition(List<String> patterns, List<String> keys) {
    if (patterns.isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION, "partition needs a table; name it with --table");
    }
    return run(
        (address, store, context) -> {
          OpenLake lake = OpenLake.existing(address, options);
          lake.requireMessage();
          List<LakeTableChange> changes = new ArrayList<>();
          long snapshot =
              LakeCommit.run(
                  lake,
                  commit -> {
                    lake.metadata()
                        .tables(patterns, location)
                        .forEach(
                            table ->
                                changes.add(
                                    Repartitioning.stage(table, keys, lake, commit.files())));
                    changes.forEach(commit::add);
                  });
          return change(snapshot, changes, List.of());
        });
  }

  /**
   * The query of what some snapshots did to a table's rows, for a load or a query of the lake.
   *
   * @param first a snapshot's number or a time, like {@code last}, which is null for the latest
   */
  public static String changes(String table, String first, @Nullable String last) {
    return Stream.of(table, first, last)
        .filter(Objects::nonNull)
        .map(DuckDbSql::literal)
        .collect(joining(", ", "FROM table_changes(", ")"));
  }

  /** Merges small files, and rewrites those with many deletes. Every snapshot reads as before. */
  public UpkeepReport compact(UpkeepOptions how) {
    return keepUp(how, EnumSet.of(UpkeepRequest.Step.COMPACT));
  }

  /** Drops the snapshots that were replaced longer ago than the options say. It deletes no file. */
  public UpkeepReport expire(UpkeepOptions how) {
    return keepUp(how, EnumSet.of(UpkeepRequest.Step.EXPIRE));
  }

  /** Deletes the files that no snapshot and no running load needs. */
  public UpkeepReport cleanup(UpkeepOptions how) {
    return keepUp(how, EnumSet.of(UpkeepRequest.Step.CLEANUP));
  }

  /**
   * Compacts, expires and cleans up. Like those three, it also takes an {@code iceberg:} location.
   */
  public UpkeepReport maintain(UpkeepOptions how) {
    return keepUp(how, EnumSet.allOf(UpkeepRequest.Step.class));
  }

  private UpkeepReport keepUp(UpkeepOptions how, Set<UpkeepRequest.Step> steps) {
    return withoutSecrets(
        () ->
            Upkeep.of(location)
                .run(new UpkeepRequest(location, steps, how, options, resources, cancellation)));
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
    return withoutSecrets(
        () -> {
          try (LoadScope scope = new LoadScope(resources, false, cancellation)) {
            LakeStore store = new LakeStore(scope.context());
            return action.run(
                new CatalogAddress(location, scope.context()), store, scope.context());
          }
        });
  }

  private <T> T withoutSecrets(Supplier<T> work) {
    try {
      return work.get();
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
