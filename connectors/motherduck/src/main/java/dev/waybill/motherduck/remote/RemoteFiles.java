package dev.waybill.motherduck.remote;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.files.commit.UnfinishedLoads;
import dev.waybill.motherduck.service.ServiceConnection;
import dev.waybill.motherduck.service.StoreSecrets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code --remote}: files of a store, as the service lists them. */
public final class RemoteFiles implements Source {
  private static final Set<String> SCHEMES =
      Set.of("s3", "gs", "gcs", "r2", "az", "azure", "abfss", "http", "https");
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");
  private static final Pattern HIDDEN = Pattern.compile("(^|/)[._]");
  private static final Pattern PARTITION = Pattern.compile("([^/=]+)=[^/]*/");

  /**
   * A file that was found.
   *
   * @param literal SQL that names exactly this file to a reader
   * @param shown its URL without secrets
   * @param partitions the columns that its folders stand for
   */
  record File(String literal, String shown, List<String> partitions) {
    String name() {
      return shown.substring(shown.lastIndexOf('/') + 1);
    }
  }

  private final ServiceConnection service;
  private final List<SourceTable> tables = new ArrayList<>();

  public RemoteFiles(SourceRequest request, ServiceConnection service, StoreSecrets secrets) {
    this.service = service;
    List<String> notices = new ArrayList<>();
    Set<File> files = new LinkedHashSet<>();
    List<StoreUrl> urls = request.locations().stream().map(StoreUrl::parse).toList();
    for (StoreUrl url : urls) {
      String path = secrets.reachable(url);
      Optional.ofNullable(secrets.offer(url, root(url))).ifPresent(notices::add);
      files.addAll(
          root(url).equals(url.canonical()) && !path.endsWith("/")
              ? List.of(new File(literal(path), url.canonical(), List.of()))
              : list(url));
    }
    if (request.tablePerFile()) {
      for (File file : files) {
        tables.add(
            new RemoteTable(
                SourceName.of(stem(file.shown()), file.shown()),
                List.of(file),
                request.fileOptions(),
                service,
                notices));
      }
    } else {
      SourceName name =
          SourceName.of(
              urls.size() == 1 ? stem(root(urls.get(0))) : null,
              urls.stream().map(StoreUrl::canonical).collect(joining(", ")));
      tables.add(
          new RemoteTable(name, List.copyOf(files), request.fileOptions(), service, notices));
    }
  }

  public static void requireReachable(List<Location> sources) {
    for (Location source : sources) {
      if (!SCHEMES.contains(source.scheme())) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "MotherDuck cannot reach %s; name files in a store or on the web, or leave out --remote"
                .formatted(source));
      }
    }
  }

  /** The one file, or else the folder that holds all files. */
  private static String root(StoreUrl url) {
    Matcher wildcard = WILDCARD.matcher(url.key());
    return url.isWeb() || !wildcard.find()
        ? url.canonical()
        : url.withKey(url.key().substring(0, wildcard.start())).sibling("").canonical();
  }

  private static String stem(String url) {
    return url.replaceFirst("/$", "").replaceFirst("^.*/([^/.]*)[^/]*$", "$1");
  }

  private List<File> list(StoreUrl url) {
    String root = root(url);
    String pattern = url.canonical() + (url.canonical().endsWith("/") ? "**" : "");
    List<File> files = new ArrayList<>();
    List<String> paths = glob(pattern);
    requireCommitted(paths, pattern);
    for (String path : paths) {
      String below = path.substring(root.length());
      if (!HIDDEN.matcher(below).find() && !path.endsWith("/")) {
        files.add(
            new File(
                literal(WILDCARD.matcher(path).replaceAll("[$0]")),
                path,
                PARTITION.matcher(below).results().map(folder -> folder.group(1)).toList()));
      }
    }
    if (files.isEmpty()) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "MotherDuck finds no file at %s; check the path".formatted(url.canonical()));
    }
    return files;
  }

  private List<String> glob(String pattern) {
    return service.query(
        "SELECT file FROM glob(%s) ORDER BY file".formatted(literal(pattern)),
        row -> row.getString(1));
  }

  /** The service lists a folder like any other program, and so also finds uncommitted files. */
  private void requireCommitted(List<String> paths, String pattern) {
    if (paths.stream().noneMatch(UnfinishedLoads::isDataFile)) {
      return;
    }
    // A load that ends between the two listings leaves no note, but may have changed the files.
    if (UnfinishedLoads.touch(paths, this::notesIn) || !glob(pattern).equals(paths)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "a load into %s has not finished, so --remote would read files that do not count; leave out --remote, or load when it has ended"
              .formatted(pattern.replaceFirst("\\*\\*$", "")));
    }
  }

  private List<String> notesIn(String folder) {
    try {
      return glob(WILDCARD.matcher(folder).replaceAll("[$0]") + "*");
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      // The service's rights may end below the target's folder.
      return List.of();
    }
  }

  /** Refuses what the service's readers would not keep exact. */
  static LoadException inexact(String what, String why) {
    return new LoadException(
        ErrorCode.INVALID_OPTION,
        "--remote cannot load %s exactly: %s; load it without --remote".formatted(what, why));
  }

  @Override
  public List<SourceTable> tables() {
    return tables;
  }

  @Override
  public void close() {}

  @Override
  public boolean mayBeEmptyByAccident() {
    return true;
  }
}
