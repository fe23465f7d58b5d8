package dev.waybill.folder;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.Target;
import dev.waybill.files.source.FileSource;
import dev.waybill.sql.legacy.Adapted;
import java.util.List;

/** Opens files and folders, on this machine or in a store. */
public final class FolderConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return true;
  }

  @Override
  public Abilities abilities(Location location) {
    Abilities files =
        Abilities.of(
            "Files",
            Ability.READ,
            Ability.FILES,
            Ability.REREAD,
            Ability.CLUSTER_READ,
            Ability.WRITE,
            Ability.FILE_LAYOUT,
            Ability.VIA);
    if (FileTargets.isFolder(location)) {
      return files.with(Ability.CLUSTER_WRITE);
    }
    if (FileTargets.isFile(location)) {
      return files;
    }
    return files.without(
        Ability.WRITE,
        location.scheme().isEmpty() && location.hasExtension("ducklake")
            ? "is no file that Waybill writes; write a lake as ducklake:" + location
            : "is no kind of target; name a DuckDB file as NAME.duckdb or duckdb:PATH, a file as NAME.parquet, .csv or .jsonl, a folder as NAME/, or a server by a URL such as postgresql://USER@HOST/DATABASE");
  }

  @Override
  public boolean isFallback() {
    return true;
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return FileSource.open(
        request.locations(), request.fileOptions(), request.tablePerFile(), context);
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    StoredFiles target =
        (StoredFiles)
            requireNonNull(
                FileTargets.open(
                    request.location(),
                    request.outputOptions(),
                    request.mode(),
                    request.writable(),
                    context));
    return new Adapted(
        target,
        (table, children) ->
            FileSource.open(
                List.of(requireNonNull(target.locate(table))),
                FileOptions.builder().keepEmptyRows(true).build(),
                false,
                context));
  }

  @Override
  public Target openVia(Target database, TargetRequest request, LoadContext context) {
    return new Adapted(
        PublishingTarget.over(database, request, context),
        database::openTable,
        database::openQuery);
  }
}
