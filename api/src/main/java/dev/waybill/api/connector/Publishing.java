package dev.waybill.api.connector;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Publisher;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code --via}, {@code --publish} and {@code --sub-path}.
 *
 * @param via the folder of the files
 * @param subPath the folders between {@code via} and those of the schemas
 * @param inPlace whether {@code via} is the source itself, so that no file is written
 */
public record Publishing(
    Location via, Publication.Kind kind, List<String> subPath, boolean inPlace) {
  /** Null if none of the three is given. */
  public static @Nullable Publishing of(
      @Nullable Location via,
      Publication.@Nullable Kind kind,
      @Nullable String subPath,
      List<Location> sources) {
    if (via == null && kind == null && subPath == null) {
      return null;
    }
    if (kind == null || (via == null && (subPath != null || sources.size() != 1))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "publishing needs both --via LOCATION and --publish views or tables");
    }
    if ((via == null ? sources.get(0) : via).scheme().equals("sftp")) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "a database cannot read files over SFTP; load without --publish, or give --via a folder or an object store");
    }
    return via == null
        ? new Publishing(sources.get(0), kind, List.of(), true)
        : new Publishing(via, kind, subPath == null ? List.of() : folders(subPath), false);
  }

  private static List<String> folders(String subPath) {
    List<String> folders = List.of(subPath.replaceAll("^/+|/+$", "").split("/", -1));
    if (!folders.stream().allMatch(folder -> folder.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_. -]*"))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--sub-path %s is no plain path; name folders of letters, digits, dots, dashes and underscores, as in staging/daily"
              .formatted(Texts.quote(subPath)));
    }
    return folders;
  }

  /** Whether something has this name already. Refuses what the request may not replace. */
  public boolean mayReplace(TableName name, Publisher database, Mode mode, Location target) {

    Publication.Kind found = database.kindOf(name);
    if (found != null && (found != kind || mode == Mode.CREATE)) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s %s already exists in %s; %s, or another --table"
              .formatted(
                  found.label(),
                  name,
                  target,
                  found == kind
                      ? "use --mode replace to publish it again"
                      : "drop it there, or use --publish " + found.label() + "s"));
    }
    return found != null;
  }
}
