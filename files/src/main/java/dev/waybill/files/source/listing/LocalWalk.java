package dev.waybill.files.source.listing;

import static dev.waybill.files.source.listing.LocalFinder.attributes;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.commit.CommittedView;
import dev.waybill.files.commit.UnfinishedLoads;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.LocalFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the files of a local folder or pattern, as the last finished commit left them. */
final class LocalWalk {
  private static final int MOST_WALKS = 20;

  private final boolean mayHaveNoFiles;
  private final Cancellation cancellation;
  private final CommittedView view;
  private final List<ListedFile> files = new ArrayList<>();
  private final List<String> hidden = new ArrayList<>();
  private @Nullable LoadException failure;

  private LocalWalk(String text, boolean mayHaveNoFiles, Cancellation cancellation) {
    this.mayHaveNoFiles = mayHaveNoFiles;
    this.cancellation = cancellation;
    view = new CommittedView(cancellation);
    try {
      Path path = LocalFinder.existing(text, view::exists);
      if (path == null && Glob.hasWildcard(text)) {
        listMatches(text);
      } else if (path != null && view.isDirectory(path)) {
        listFolder(path, depth(path), new HashSet<>());
      } else {
        // Fails with the reason, unless a commit has just put the folder back.
        attributes(Path.of(text));
        throw LocalFile.unreadable(text, new NoSuchFileException(text));
      }
    } catch (IOException | InvalidPathException e) {
      failure = LocalFile.unreadable(text, e instanceof IOException io ? io : new IOException(e));
    } catch (LoadException e) {
      failure = e;
    }
  }

  /** Walks until a second walk shows that no commit has overtaken the first. */
  static void list(String text, Listing listing, LoadContext context) {
    Cancellation cancellation = context.cancellation();
    LocalWalk walk = new LocalWalk(text, listing.mayHaveNoFiles(), cancellation);
    for (int walks = 1; walk.mayHaveMetCommit(); walks++) {
      LocalWalk next = new LocalWalk(text, listing.mayHaveNoFiles(), cancellation);
      if (walk.isConfirmedBy(next)) {
        break;
      }
      if (walks == MOST_WALKS) {
        throw new LoadException(
            ErrorCode.CONFLICT,
            "other loads keep changing the files in %s while they are listed; load again when they have ended"
                .formatted(Texts.printable(text)));
      }
      walk = next;
    }
    if (walk.failure != null) {
      throw walk.failure;
    }
    walk.hidden.forEach(listing::skipHidden);
    for (ListedFile file : walk.files) {
      listing.add(file);
      if (UnfinishedLoads.isDataFile(key(file))) {
        RestartOnReplace.of(context).watch(requireNonNull(file.file().path()));
      }
    }
  }

  private static String key(ListedFile file) {
    return "./" + file.file().name();
  }

  /** Loads write nothing but Parquet to a folder. */
  private boolean mayHaveMetCommit() {
    return failure != null
        || files.isEmpty()
        || files.stream().anyMatch(file -> UniqueNames.fold(key(file)).endsWith(".parquet"));
  }

  private boolean isConfirmedBy(LocalWalk next) {
    if (failure != null || next.failure != null) {
      return failure != null
          && next.failure != null
          && Objects.equals(failure.getMessage(), next.failure.getMessage());
    }
    return next.paths().containsAll(paths()) && !UnfinishedLoads.isOvertaken(keys(), next.keys());
  }

  private Set<Path> paths() {
    return files.stream().map(file -> requireNonNull(file.file().path())).collect(toSet());
  }

  private List<String> keys() {
    return files.stream().map(LocalWalk::key).toList();
  }

  /**
   * @param above the folders that are being listed, to which a link must not lead back
   */
  private void listFolder(Path folder, int givenFolders, Set<Path> above) throws IOException {
    Path real = now(folder).toRealPath();
    if (!above.add(real)) {
      return;
    }
    for (Path child : children(folder)) {
      Listing.refuseTable(FilePaths.of(folder), Disk.name(child));
      if (Listing.isHidden(Disk.name(child))) {
        hidden.add(FilePaths.of(child));
      } else if (view.isDirectory(child)) {
        listFolder(child, givenFolders, above);
      } else {
        addFound(child, givenFolders);
      }
    }
    above.remove(real);
  }

  private void addFound(Path path, int givenFolders) {
    BasicFileAttributes attributes = attributes(now(path));
    if (!attributes.isRegularFile()) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          Texts.printable(FilePaths.of(path))
              + " is no ordinary file; name the files with a pattern");
    }
    LocalFile file = new LocalFile(FilePaths.of(path), now(path), attributes, path);
    files.add(new ListedFile(file, givenFolders, false));
  }

  private void listMatches(String text) throws IOException {
    PathPattern pattern = new PathPattern(text.replace(File.separatorChar, '/'));
    Path base = Path.of(pattern.folder);
    Set<Path> matches = new TreeSet<>();
    match(base, pattern, pattern.start(), matches);
    if (matches.isEmpty() && !(mayHaveNoFiles && Files.isDirectory(base))) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "no file matches " + Texts.printable(text) + "; check the pattern");
    }
    for (Path path : matches) {
      if (!view.isDirectory(path)) {
        addFound(path, depth(base));
      } else if (pattern.takesFolders) {
        listFolder(path, depth(base), new HashSet<>());
      }
    }
  }

  /** Finds the matches at and below a path. */
  private void match(Path path, PathPattern pattern, PathPattern.State state, Set<Path> matches) {
    if (state.isMatch()) {
      matches.add(path);
    }
    if (!state.isOpen() || (state.isMatch() && pattern.takesFolders) || !view.isDirectory(path)) {
      return;
    }
    String plain = state.plainName();
    for (Path child :
        plain != null && view.exists(path.resolve(plain))
            ? List.of(path.resolve(plain))
            : children(path)) {
      if (state.skipsAsHidden(Disk.name(child))) {
        hidden.add(FilePaths.of(child));
      }
      boolean deep = pattern.hasAnyDepth() && !leadsBack(child);
      match(child, pattern, state.after(Disk.name(child), false, deep), matches);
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
      throw LocalFile.unreadable(FilePaths.of(path), e);
    }
  }

  private List<Path> children(Path folder) {
    cancellation.throwIfCancelled();
    try {
      return view.children(folder);
    } catch (IOException e) {
      throw LocalFile.unreadable(FilePaths.of(folder), e);
    }
  }

  private Path now(Path path) {
    return requireNonNullElse(view.locate(path), path);
  }

  /** The number of folders in the name of a file that is directly in this one. */
  private static int depth(Path folder) {
    return FilePaths.of(folder.resolve("file")).split("/", -1).length - 1;
  }
}
