package dev.waybill.engine.files;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This machine's files, folders and pipes. */
final class LocalStore implements FileStore {
  static final String STANDARD_INPUT_NAME = "standard input";

  private final LoadContext context;
  private final Map<String, LocalFile> spooled = new HashMap<>();

  LocalStore(LoadContext context) {
    this.context = context;
  }

  /** The path that a location names, if there is something there. */
  static @Nullable Path existing(Location location) {
    try {
      Path path = Path.of(expandHome(location.text()));
      return !location.text().isEmpty() && Files.exists(path) ? path : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }

  /** A shell leaves the tilde in a quoted pattern, and SQL has no shell. */
  private static String expandHome(String text) {
    return text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text;
  }

  @Override
  public void list(Location location, Listing listing) {
    String text = location.text();
    try {
      Path path = existing(location);
      if (text.equals("-")) {
        listing.add(new ListedFile(spool(STANDARD_INPUT_NAME, null), List.of(), true));
      } else if (path == null && Glob.hasWildcard(text)) {
        listMatches(expandHome(text), listing);
      } else if (path != null && Files.isDirectory(path)) {
        List<String> folders = path.getFileName() == null ? List.of() : List.of(last(path));
        listFolder(path, folders, listing, new HashSet<>());
      } else {
        listFile(path == null ? Path.of(expandHome(text)) : path, listing);
      }
    } catch (IOException | InvalidPathException e) {
      throw LocalFile.unreadable(text, e instanceof IOException io ? io : new IOException(e));
    }
  }

  private void listFile(Path path, Listing listing) throws IOException {
    BasicFileAttributes attributes = attributes(path);
    String name = name(path);
    // /dev/stdin may lead to a file that has no name any more, as a here-document does.
    boolean inPlace = attributes.isRegularFile() && !FileSource.isDescriptor(name);
    listing.add(
        new ListedFile(
            inPlace ? new LocalFile(name, path, attributes) : spool(name, path), List.of(), true));
  }

  private LocalFile spool(String name, @Nullable Path pipe) throws IOException {
    LocalFile file = spooled.get(name);
    if (file == null) {
      try (InputStream opened = pipe == null ? null : Files.newInputStream(pipe)) {
        Path copy = Spool.copy(name, opened == null ? System.in : opened, context);
        file = new LocalFile(name, copy, attributes(copy));
      }
      spooled.put(name, file);
    }
    return file;
  }

  /**
   * @param above the folders that are being listed, to which a link must not lead back
   */
  private void listFolder(Path folder, List<String> folders, Listing listing, Set<Path> above)
      throws IOException {
    Path real = folder.toRealPath();
    if (!above.add(real)) {
      return;
    }
    for (Path child : children(folder)) {
      if (last(child).equals("_delta_log")) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_LOCATION,
            "%s is a Delta table, whose files also hold deleted rows; to read them all the same, name them with a pattern such as **/*.parquet"
                .formatted(Texts.printable(name(folder))));
      } else if (Listing.isHidden(last(child))) {
        listing.skipHidden(name(child));
      } else if (Files.isDirectory(child)) {
        listFolder(child, with(folders, child), listing, above);
      } else {
        addFound(child, folders, listing);
      }
    }
    above.remove(real);
  }

  private static void addFound(Path path, List<String> folders, Listing listing) {
    BasicFileAttributes attributes = attributes(path);
    if (!attributes.isRegularFile()) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          Texts.printable(name(path)) + " is no ordinary file; name the files with a pattern");
    }
    listing.add(new ListedFile(new LocalFile(name(path), path, attributes), folders, false));
  }

  private void listMatches(String pattern, Listing listing) throws IOException {
    List<String> steps = List.of(pattern.replace(File.separatorChar, '/').split("/", -1));
    int fixed = 0;
    while (fixed < steps.size() - 1 && !Glob.hasWildcard(steps.get(fixed))) {
      fixed++;
    }
    Path base = Path.of(fixed == 0 ? "" : String.join("/", steps.subList(0, fixed)) + "/");
    List<String> rest =
        steps.subList(fixed, steps.size()).stream().filter(step -> !step.isEmpty()).toList();
    Map<Path, List<String>> matches = new TreeMap<>();
    match(base, fixed == 0 ? List.of() : List.of(steps.get(fixed - 1)), rest, matches, listing);
    if (matches.isEmpty()) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "no file matches " + Texts.printable(pattern) + "; check the pattern");
    }
    Path lastFolder = null;
    for (Map.Entry<Path, List<String>> match : matches.entrySet()) {
      Path path = match.getKey();
      List<String> folders = match.getValue();
      if (lastFolder != null && path.startsWith(lastFolder)) {
        continue;
      }
      if (!Files.isDirectory(path)) {
        addFound(path, folders.subList(0, folders.size() - 1), listing);
      } else if (rest.get(rest.size() - 1).contains(".") || !pattern.contains(Glob.ANY_DEPTH)) {
        // Spark writes "x.parquet" as a folder.
        listFolder(path, folders, listing, new HashSet<>());
        lastFolder = path;
      }
    }
  }

  /** Finds the paths that the steps lead to, each with the names on the way, its own included. */
  private void match(
      Path path,
      List<String> way,
      List<String> steps,
      Map<Path, List<String>> matches,
      Listing listing) {
    if (steps.isEmpty()) {
      matches.put(path, way);
      return;
    }
    if (!Files.isDirectory(path)) {
      return;
    }
    String step = steps.get(0);
    List<String> rest = steps.subList(1, steps.size());
    if (step.equals(Glob.ANY_DEPTH)) {
      match(path, way, rest.isEmpty() ? List.of("*") : rest, matches, listing);
      for (Path child : children(path)) {
        if (!Listing.isHidden(last(child)) && !leadsBack(child)) {
          match(child, with(way, child), steps, matches, listing);
        }
      }
    } else if (!step.contains("*") && !step.contains("?") && Files.exists(path.resolve(step))) {
      match(path.resolve(step), with(way, path.resolve(step)), rest, matches, listing);
    } else {
      Pattern names = Glob.compile(step);
      for (Path child : children(path)) {
        if (!names.matcher(last(child)).matches()) {
          continue;
        }
        if (Listing.isHidden(last(child)) && !Listing.isHidden(step)) {
          listing.skipHidden(name(child));
        } else {
          match(child, with(way, child), rest, matches, listing);
        }
      }
    }
  }

  private static boolean leadsBack(Path path) {
    try {
      return Files.isSymbolicLink(path)
          && Files.isDirectory(path)
          && requireNonNull(path.toAbsolutePath().getParent())
              .toRealPath()
              .startsWith(path.toRealPath());
    } catch (IOException e) {
      throw LocalFile.unreadable(name(path), e);
    }
  }

  private List<Path> children(Path folder) {
    context.cancellation().throwIfCancelled();
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    } catch (IOException e) {
      throw LocalFile.unreadable(name(folder), e);
    } catch (UncheckedIOException e) {
      throw LocalFile.unreadable(name(folder), requireNonNull(e.getCause()));
    }
  }

  private static BasicFileAttributes attributes(Path path) {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class);
    } catch (IOException e) {
      throw LocalFile.unreadable(name(path), e);
    }
  }

  private static List<String> with(List<String> names, Path next) {
    return Stream.concat(names.stream(), Stream.of(last(next))).toList();
  }

  private static String last(Path path) {
    return String.valueOf(path.getFileName());
  }

  private static String name(Path path) {
    return path.toString().replace(File.separatorChar, '/');
  }
}
