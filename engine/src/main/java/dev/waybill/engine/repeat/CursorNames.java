package dev.waybill.engine.repeat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.files.source.listing.FileFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Tells sources apart, so that one's cursor never hides another's rows. The names are stored. */
public record CursorNames(LoadRequest request, SourceTable rows) {
  /** The name of this source's cursor among those that a table has. */
  public String among(Map<String, Cursor> stored) {
    String given = request.repeat().cursorName();
    if (given != null) {
      return given;
    }
    String usual = digest(parts());
    Cursor holder = stored.get(usual);
    String owner = holder == null ? "" : holder.notes().database();
    return owner.isEmpty() || owner.equals(database()) ? usual : digest(List.of(usual, database()));
  }

  /**
   * What the first release told sources apart by. All files are one source, as their names may have
   * dates.
   */
  private List<String> parts() {
    SourceName source = rows.name();
    List<String> parts =
        new ArrayList<>(
            List.of(String.valueOf(request.selection().query()), String.valueOf(request.where())));
    if (source.database() != null
        || source.schema() != null
        || (request.selection().query() != null && !request.sources().isEmpty())) {
      parts.addAll(
          List.of(location(), String.valueOf(source.schema()), String.valueOf(source.table())));
    }
    if (!rows.variant().isEmpty()) {
      parts.add(rows.variant());
    }
    return parts;
  }

  private String location() {
    return request
        .sources()
        .get(0)
        .toString()
        .replaceFirst("//.*@", "//")
        .replaceFirst("\\?.*", "");
  }

  /** Stands for the table of a database that is read; empty for any other source. */
  public String database() {
    SourceName source = rows.name();
    return Connectors.hasTables(request)
        ? digest(
            List.of(
                location(),
                rows.origin(),
                String.valueOf(source.schema()),
                String.valueOf(source.table())))
        : "";
  }

  /**
   * Stands for the folders that are named, or that hold the named files; empty for any other
   * source.
   */
  public String folder() {
    if (!(rows instanceof FileSet)) {
      return "";
    }
    Path here = Path.of("").toAbsolutePath();
    return digest(
        request.sources().stream()
            .map(source -> FileFinder.folderOf(source.from(here)))
            .distinct()
            .sorted()
            .toList());
  }

  private static String digest(List<String> parts) {
    return UUID.nameUUIDFromBytes(String.join("\0", parts).getBytes(UTF_8))
        .toString()
        .substring(0, 8);
  }
}
