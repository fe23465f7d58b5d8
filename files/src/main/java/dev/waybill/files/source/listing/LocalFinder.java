package dev.waybill.files.source.listing;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Nearest;
import dev.waybill.api.Texts;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.commit.CommittedView;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.LocalFile;
import dev.waybill.files.io.Spool;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds this machine's files, and copies what comes through pipes. */
final class LocalFinder {
  static final String STANDARD_INPUT_NAME = "standard input";

  private final LoadContext context;
  private final Map<String, LocalFile> spooled = new HashMap<>();

  /** For files that are named one by one, of which there may be thousands. */
  private final CommittedView view;

  LocalFinder(LoadContext context) {
    this.context = context;
    view = new CommittedView(context.cancellation());
  }

  /** The path that a location names, if there is something there. */
  static @Nullable Path existing(Location location) {
    return existing(location.text(), Files::exists);
  }

  static @Nullable Path existing(String text, Predicate<Path> exists) {
    try {
      Path path = Path.of(FilePaths.expandHome(text));
      return !text.isEmpty() && exists.test(path) ? path : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }

  void list(Location location, Listing listing) {
    String text = location.text();
    try {
      Path path = existing(location);
      if (text.equals("-")) {
        listing.add(ListedFile.named(spool(STANDARD_INPUT_NAME, null)));
      } else if (path != null && !Files.isDirectory(path) && Files.exists(path)) {
        listFile(path, listing);
      } else {
        LocalWalk.list(FilePaths.expandHome(text), listing, context);
      }
    } catch (IOException | InvalidPathException e) {
      throw LocalFile.unreadable(text, e instanceof IOException io ? io : new IOException(e));
    }
  }

  /** Suggests a file of the same folder. */
  private static String neighbourHint(Path path) {
    try (Stream<Path> files = Files.list(path.resolveSibling(""))) {
      return Nearest.hint(Disk.name(path), files.limit(10_000).map(Disk::name).sorted().toList());
    } catch (IOException | UncheckedIOException e) {
      return "";
    }
  }

  private void listFile(Path path, Listing listing) throws IOException {
    BasicFileAttributes attributes = attributes(path);
    String name = FilePaths.of(path);
    if (UniqueNames.fold(name).endsWith(".parquet") && view.isUnfinished(path)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s is in a table whose commit did not finish, so its files may be old and new ones mixed; name the table's folder, or put the pattern in quotes"
              .formatted(Texts.printable(name)));
    }
    // /dev/stdin may lead to a file that has no name any more, as a here-document does.
    boolean inPlace = attributes.isRegularFile() && !FileFinder.isDescriptor(name);
    listing.add(
        ListedFile.named(inPlace ? new LocalFile(name, path, attributes) : spool(name, path)));
  }

  private LocalFile spool(String name, @Nullable Path pipe) throws IOException {
    LocalFile file = spooled.get(name);
    if (file == null) {
      try (InputStream opened = pipe == null ? null : Files.newInputStream(pipe)) {
        Path copy = Spool.copy(name, opened == null ? System.in : opened, context);
        RestartOnReplace.of(context).ruleOut();
        file = new LocalFile(name, copy, attributes(copy));
      }
      spooled.put(name, file);
    }
    return file;
  }

  static BasicFileAttributes attributes(Path path) {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class);
    } catch (NoSuchFileException e) {
      LoadException missing = LocalFile.unreadable(FilePaths.of(path), e);
      throw new LoadException(missing.code(), missing.getMessage() + neighbourHint(path), e);
    } catch (IOException e) {
      throw LocalFile.unreadable(FilePaths.of(path), e);
    }
  }
}
