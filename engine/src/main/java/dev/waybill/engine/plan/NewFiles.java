package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ChangedFiles;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.engine.repeat.LoadedFile;
import dev.waybill.engine.repeat.TargetRows;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.files.io.FilePaths;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** {@code --new-files} for one table: which files are new, have changed, have moved or are bad. */
final class NewFiles {
  /** The column in which a table keeps each row's file. */
  static final String FILENAME = "filename";

  private final LoadRequest request;
  private final TableName table;
  private final FileSet files;
  private final @Nullable TargetRows stored;
  private final Map<String, LoadedFile> before;
  private final Map<String, LoadedFile> after;
  private final Set<String> toLoad = new TreeSet<>();

  /** By a changed file, what the table calls the rows of its earlier version. */
  private final Map<String, List<String>> replaced = new TreeMap<>();

  private final List<Rejection> setAside = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private final List<String> moves = new ArrayList<>();
  private final int listed;

  /**
   * @param stored null if none of the table's rows outlast the load
   */
  NewFiles(
      LoadRequest request,
      TableName table,
      FileSet files,
      @Nullable TargetRows stored,
      Map<String, LoadedFile> before,
      int jobs) {
    this.request = request;
    this.table = table;
    this.files = files;
    this.stored = stored;
    this.before = before;
    after = new TreeMap<>(before);
    Map<String, String> versions = new TreeMap<>(files.versions());
    listed = versions.size();
    List<String> unsure =
        versions.keySet().stream().filter(file -> !isKnown(file, versions.get(file))).toList();
    List<String> digests = Threads.map("digest", unsure, jobs, files::digest);
    Map<String, String> absent = absentFiles(versions.keySet());
    Map<String, String> formerFolders = new HashMap<>();
    for (int i = 0; i < unsure.size(); i++) {
      String former = absent.get(digests.get(i));
      if (former != null && !before.containsKey(unsure.get(i))) {
        formerFolders.put(folderOf(unsure.get(i)), folderOf(former));
      }
    }
    for (int i = 0; i < unsure.size(); i++) {
      String file = unsure.get(i);
      // A file that came along with a moved folder may have changed as well.
      String namesake =
          formerFolders.getOrDefault(folderOf(file), folderOf(file)) + FilePaths.lastStep(file);
      if (!before.containsKey(file)
          && before.containsKey(namesake)
          && !versions.containsKey(namesake)
          && !absent.containsKey(digests.get(i))) {
        after.put(file, before.get(namesake));
      }
      sort(file, requireNonNull(versions.get(file)), digests.get(i), absent);
    }
    versions.keySet().stream()
        .filter(file -> requireNonNull(after.get(file)).setAside())
        .forEach(
            file ->
                notices.add(
                    "%s could not be read, and is left out until it changes"
                        .formatted(shown(file))));
    if (!moves.isEmpty()) {
      notices.add(
          "%s under another name or path %s not loaded again: %s%s"
              .formatted(
                  Texts.count(moves.size(), "file") + " that came before",
                  moves.size() == 1 ? "is" : "are",
                  moves.get(0),
                  moves.size() == 1 ? "" : ", ..."));
    }
  }

  private static String folderOf(String file) {
    return file.substring(0, file.length() - FilePaths.lastStep(file).length());
  }

  private boolean isKnown(String file, @Nullable String version) {
    LoadedFile known = before.get(file);
    return known != null && known.version().equals(version) && !known.digest().isEmpty();
  }

  /**
   * The loaded files that are not where they were, by their content. One that the first release
   * loaded goes by its name, size and time.
   */
  private Map<String, String> absentFiles(Set<String> present) {
    Map<String, String> absent = new HashMap<>();
    before.forEach(
        (file, known) -> {
          if (!present.contains(file) && !known.setAside()) {
            absent.put(
                known.digest().isEmpty()
                    ? FilePaths.lastStep(file) + " " + known.version()
                    : known.digest(),
                file);
          }
        });
    return absent;
  }

  private void sort(String file, String version, String digest, Map<String, String> absent) {
    LoadedFile known = after.get(file);
    String former =
        known != null
            ? null
            : absent.getOrDefault(digest, absent.get(FilePaths.lastStep(file) + " " + version));
    if (former != null) {
      after.put(
          file,
          new LoadedFile(version, digest, requireNonNull(before.get(former)).filenames(), false));
      moves.add("%s is %s".formatted(shown(file), Texts.printable(former)));
    } else if (known != null
        && (known.version().equals(version) || known.digest().equals(digest))) {
      after.put(file, new LoadedFile(version, digest, known.filenames(), known.setAside()));
    } else if (known == null
        || (known.setAside() && known.filenames().isEmpty())
        || takesChange(file, known)) {
      toLoad.add(file);
      after.put(file, new LoadedFile(version, digest, List.of(), false));
    }
  }

  private boolean takesChange(String file, LoadedFile earlier) {
    ChangedFiles choice = request.repeat().changedFiles();
    if (choice == null) {
      throw new LoadException(
          ErrorCode.STATE_MISMATCH,
          "%s has changed since it was loaded into table %s; say what to do with such a file by --changed-files replace|append|skip%s"
              .formatted(
                  shown(file),
                  table,
                  keepsFiles()
                      ? ""
                      : " (to replace its rows, a table must have been loaded with that from the start)"));
    }
    switch (choice) {
      case SKIP ->
          notices.add(
              "%s has changed since it was loaded, and is not loaded again".formatted(shown(file)));
      case APPEND ->
          notices.add(
              "%s has changed, and is loaded again beside its earlier rows".formatted(shown(file)));
      case REPLACE -> {
        replaced.put(file, namesOfRows(file, earlier));
        notices.add(
            "%s has changed, and takes the place of its earlier version".formatted(shown(file)));
      }
    }
    return choice != ChangedFiles.SKIP;
  }

  private boolean keepsFiles() {
    return stored != null && stored.find(FILENAME) != null;
  }

  private List<String> namesOfRows(String file, LoadedFile earlier) {
    // The first release did not remember them.
    List<String> names =
        earlier.digest().isEmpty() && keepsFiles() ? storedNames(file) : earlier.filenames();
    if (names.isEmpty()) {
      throw new LoadException(
          ErrorCode.STATE_MISMATCH,
          "%s has changed, and table %s does not say which rows came from it; load all files once with --mode recreate --new-files --changed-files replace, or give --changed-files append or skip"
              .formatted(shown(file), table));
    }
    for (Map.Entry<String, LoadedFile> other : before.entrySet()) {
      if (!other.getValue().digest().equals(earlier.digest())
          && !Collections.disjoint(other.getValue().filenames(), names)) {
        throw new LoadException(
            ErrorCode.STATE_MISMATCH,
            "%s has changed, and table %s has the rows of %s under the same name; delete its rows by hand, and give --changed-files append"
                .formatted(shown(file), table, Texts.printable(other.getKey())));
      }
    }
    return names;
  }

  private List<String> storedNames(String file) {
    String wanted = files.filenamesOf(file).stream().map(DuckDbSql::literal).collect(joining(", "));
    return requireNonNull(stored)
        .read(
            List.of(FILENAME),
            List.of(Column.of("name", DataType.VARCHAR)),
            TargetRows.Choice.ALL,
            (rows, duckDb) ->
                duckDb.query(
                    "SELECT DISTINCT name FROM %s WHERE name IN (%s)".formatted(rows, wanted),
                    row -> row.getString(1)));
  }

  private String shown(String file) {
    return Texts.printable(files.nameOf(file));
  }

  /** Refuses rows that would reach the table without the name of their file. */
  static void requireColumn(Scan scan, List<Column> loaded) {
    if (loaded.stream().noneMatch(column -> column.name().equals(FILENAME))
        || scan.columns().stream()
            .anyMatch(column -> column.name().equalsIgnoreCase(FILENAME + "_2"))) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "--changed-files replace keeps each row's file in the column \"filename\"; select that column, and let the files have none of that name");
    }
  }

  /** Null if there is none. */
  @Nullable SourceTable toRead() {
    return toLoad.isEmpty() ? null : files.only(Set.copyOf(toLoad));
  }

  /** What the table's column of files says of the rows that are taken back. */
  List<String> replacedNames() {
    return replaced.values().stream().flatMap(List::stream).toList();
  }

  /** Leaves out the file that a failure to read is about, and returns false if it is about none. */
  boolean setAside(LoadException failure) {
    String file =
        toLoad.stream()
            .filter(each -> failure.getMessage().contains(shown(each)))
            .max(Comparator.comparing(each -> shown(each).length()))
            .orElse(null);
    if (file == null || failure.code() != ErrorCode.MALFORMED_INPUT) {
      return false;
    }
    LoadedFile bad = requireNonNull(after.get(file));
    LoadedFile earlier = before.get(file);
    // The rows of an earlier version stay until a good one comes.
    after.put(
        file,
        new LoadedFile(
            bad.version(), bad.digest(), earlier == null ? List.of() : earlier.filenames(), true));
    toLoad.remove(file);
    replaced.remove(file);
    setAside.add(
        new Rejection(
            failure.code(),
            Place.somewhereIn(files.nameOf(file)),
            null,
            failure.getMessage(),
            null));
    notices.add(
        "%s is set aside whole, and is tried again when it changes: %s"
            .formatted(shown(file), failure.getMessage()));
    return true;
  }

  List<Rejection> rejections() {
    return setAside;
  }

  List<String> notices() {
    return notices;
  }

  String decision() {
    return "%s of %s not loaded before".formatted(toLoad.size(), Texts.count(listed, "file"));
  }

  /** All files that the table's loads have dealt with, once this one is done. */
  Map<String, LoadedFile> remembered() {
    Map<String, LoadedFile> all = new TreeMap<>(after);
    for (String file : request.fileOptions().withFilename() ? toLoad : Set.<String>of()) {
      all.compute(
          file,
          (name, known) ->
              new LoadedFile(known.version(), known.digest(), files.filenamesOf(file), false));
    }
    return all;
  }
}
