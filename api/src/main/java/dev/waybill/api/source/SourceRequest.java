package dev.waybill.api.source;

import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.RestOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to open as a source. The engine has refused the options that the connector's abilities do
 * not cover.
 *
 * @param locations one, unless the connector reads files
 * @param tablePerFile whether each file is a table of its own
 * @param cursor the source's own column by which later loads will go on; null if there is none
 * @param dataPathIsTargets whether the target has a data path too, so that the given one may be its
 * @param mayHaveNoFiles whether a folder or pattern without files is a table with none, or no table
 */
public record SourceRequest(
    List<Location> locations,
    TableSelection selection,
    FileOptions fileOptions,
    RestOptions rest,
    LakeOptions lake,
    boolean tablePerFile,
    @Nullable String cursor,
    boolean dataPathIsTargets,
    boolean mayHaveNoFiles) {

  /** Some tables of a location, with no other option. */
  public static SourceRequest of(Location location, TableSelection selection) {
    return new SourceRequest(
        List.of(location),
        selection,
        FileOptions.DEFAULT,
        RestOptions.DEFAULT,
        LakeOptions.DEFAULT,
        false,
        null,
        false,
        false);
  }

  /** One table of a location. */
  public static SourceRequest of(Location location, TableName table) {
    return of(location, new TableSelection(List.of(table.toString()), List.of(), null, null));
  }

  /** The first location, which for a database is the only one. */
  public Location location() {
    return locations.get(0);
  }
}
