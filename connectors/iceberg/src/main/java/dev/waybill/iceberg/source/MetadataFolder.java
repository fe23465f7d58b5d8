package dev.waybill.iceberg.source;

import static dev.waybill.api.Texts.quote;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.files.io.FilePaths;
import dev.waybill.iceberg.catalog.IcebergAddress;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.iceberg.io.StoreSettings;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/** A table that is named by its folder or by a metadata file, without a catalog. */
final class MetadataFolder {
  private static final Pattern METADATA =
      Pattern.compile("(?:v(\\d{1,18})|(\\d{1,18})-.*?)(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?");

  private final IcebergAddress address;
  private final StoreIo io;
  private final List<String> notices = new ArrayList<>();
  private final String folder;
  private final String file;

  MetadataFolder(IcebergAddress address, LoadContext context) {
    this.address = address;
    Location given = address.files();
    StoreUrl url =
        FilePaths.isRemote(given.text()) && !given.scheme().equals("file")
            ? StoreUrl.parse(given)
            : null;
    io = new StoreIo(context, new StoreSettings(url == null ? Map.of() : url.settings(), Map.of()));
    String path =
        (url != null
                ? url.canonical()
                : io.resolve(
                    given
                        .text()
                        .replaceFirst(
                            "^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home")))))
            .replace(File.separatorChar, '/');
    if (path.matches("(?s).*\\.json(\\.gz)?")) {
      file = path;
      folder = path.replaceFirst("(/metadata)?/[^/]*$", "");
    } else {
      folder = path.replaceFirst("/+$", "");
      file = newest();
    }
  }

  String name() {
    return folder.substring(folder.lastIndexOf('/') + 1);
  }

  List<String> notices() {
    return notices;
  }

  /** Hadoop's tables commit by making the next number, so their hint is not needed. */
  private String newest() {
    TreeMap<Long, List<String>> versions = new TreeMap<>();
    for (String name : io.names(folder + "/metadata")) {
      Matcher number = METADATA.matcher(name);
      if (number.matches()) {
        versions
            .computeIfAbsent(
                Long.valueOf(requireNonNullElse(number.group(1), number.group(2))),
                key -> new ArrayList<>())
            .add(folder + "/metadata/" + name);
      }
    }
    if (versions.isEmpty()) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          address
              + " has no metadata/*.metadata.json; name the folder of one table, its metadata file, or a catalog's URL");
    }
    List<String> newest = versions.lastEntry().getValue();
    // A table that was dropped and made again has counted from the start again.
    boolean twoTables =
        versions.values().stream()
            .filter(files -> files.size() > 1)
            .limit(1)
            .anyMatch(
                files ->
                    files.stream()
                            .map(each -> TableMetadataParser.read(io, each).uuid())
                            .distinct()
                            .count()
                        > 1);
    if (newest.size() > 1 || twoTables) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          address
              + " has metadata files of one number, and only its catalog knows which counts; name the catalog, or the metadata file");
    }
    String name = newest.get(0).substring(newest.get(0).lastIndexOf('/') + 1);
    if (!name.startsWith("v")) {
      notices.add(
          "%s is taken as the table's state for its number, though only the catalog knows that it was committed; name the catalog to be sure"
              .formatted(quote(name)));
    }
    return newest.get(0);
  }

  BaseTable load() {
    if (!io.newInputFile(file).exists()) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND, address + " does not exist; check the path");
    }
    TableMetadata metadata = TableMetadataParser.read(io, file);
    // A table that was copied or moved still has its old paths.
    StoreIo moved = io.moved(metadata.location(), folder);
    String first = firstFile(metadata);
    boolean here = first != null && moved.newInputFile(first).exists();
    return StoreIo.prepare(
        new BaseTable(new StaticTableOperations(metadata, here ? moved : io), name()));
  }

  /** A snapshot's list of manifests, or the first of those that version 1 may name instead. */
  private @Nullable String firstFile(TableMetadata metadata) {
    Snapshot current = metadata.currentSnapshot();
    if (current == null || current.manifestListLocation() != null) {
      return current == null ? null : current.manifestListLocation();
    }
    // A snapshot goes on to look for its manifests where it was first told to, so a copy is asked.
    List<ManifestFile> manifests =
        TableMetadataParser.read(io, file).currentSnapshot().allManifests(io);
    return manifests.isEmpty() ? null : manifests.get(0).path();
  }
}
