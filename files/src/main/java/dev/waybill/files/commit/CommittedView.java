package dev.waybill.files.commit;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.FolderNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shows local folders as their last finished commits left them, and changes nothing. It waits for a
 * commit that is running. Of one that was killed, it hides the new files and finds the old ones.
 * Use one for each listing.
 */
public final class CommittedView {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final Cancellation cancellation;
  private final Set<Path> examined = new HashSet<>();
  private final Map<Path, Path> links = new HashMap<>();

  /** Where old files and folders wait, by their own places. */
  private final Map<Path, Path> setAside = new HashMap<>();

  private final Set<Path> uncommitted = new HashSet<>();
  private final Set<Path> unfinishedTables = new HashSet<>();

  public CommittedView(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  /** Where the committed content of a path is now; null if the path is an unfinished commit's. */
  public @Nullable Path locate(Path path) {
    examine(absolute(path).getParent());
    if (unfinishedTables.isEmpty()) {
      return path;
    }
    List<Path> spellings = spellings(path);
    for (Path place : spellings) {
      for (Path above = place; above != null; above = above.getParent()) {
        Path old = setAside.get(above);
        if (old != null) {
          return old.resolve(above.relativize(place));
        }
        if (uncommitted.contains(above)) {
          return null;
        }
      }
    }
    return path;
  }

  public boolean exists(Path path) {
    Path now = locate(path);
    return now != null && Files.exists(now);
  }

  public boolean isDirectory(Path path) {
    Path now = locate(path);
    return now != null && Files.isDirectory(now);
  }

  /** By name. */
  public List<Path> children(Path folder) throws IOException {
    examine(absolute(folder));
    if (unfinishedTables.isEmpty()) {
      return Disk.children(folder);
    }
    Set<Path> found = new HashSet<>(Disk.children(requireNonNullElse(locate(folder), folder)));
    List<Path> spellings = spellings(folder);
    setAside.keySet().stream()
        .filter(old -> spellings.contains(old.getParent()))
        .forEach(found::add);
    return found.stream()
        .map(child -> folder.resolve(child.getFileName()))
        .filter(child -> locate(child) != null)
        .distinct()
        .sorted()
        .toList();
  }

  /** Whether a file is in a table that an unfinished commit has begun to change. */
  public boolean isUnfinished(Path file) {
    examine(absolute(file).getParent());
    return spellings(file).stream()
        .map(FolderNames::tableFolder)
        .anyMatch(unfinishedTables::contains);
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  /** A path as it was given, and after following each link in it. */
  private List<Path> spellings(Path path) {
    Path given = absolute(path);
    List<Path> all = new ArrayList<>(List.of(given));
    links.forEach(
        (link, real) -> {
          if (given.startsWith(link)) {
            all.add(real.resolve(link.relativize(given)));
          }
        });
    return all;
  }

  /** Looks for a journal in a folder and in those above it. */
  private void examine(@Nullable Path folder) {
    for (Path root = folder; root != null && examined.add(root); root = root.getParent()) {
      try {
        if (Files.isSymbolicLink(root) && Files.exists(root)) {
          Path real = root.toRealPath();
          links.put(root, real);
          examine(real);
        }
        Journal journal = new Journal(root);
        if (journal.exists() && journal.isTrusted()) {
          follow(journal);
        }
      } catch (NoSuchFileException e) {
        // The commit has just ended.
      } catch (IOException e) {
        throw LoadException.ofFile(
            ErrorCode.SOURCE_FAILED,
            "cannot tell the old files of %s from those of an unfinished commit, which that load's user undoes by loading into the folder again"
                .formatted(Texts.printable(root.toString())),
            e);
      }
    }
  }

  private void follow(Journal journal) throws IOException {
    Attempts looks = RetryPolicy.lock(LONGEST_WAIT).begin(cancellation);
    boolean patient = true;
    while (patient && journal.isLocked() && journal.exists()) {
      patient = looks.again();
    }
    List<Journal.Move> moves = journal.read();
    for (Journal.Move move : moves) {
      boolean retires = journal.isOwn(move.to());
      Path place = absolute(retires ? move.from() : move.to());
      unfinishedTables.add(FolderNames.tableFolder(place));
      if (retires) {
        Path old = carriedOn(move.to(), moves);
        if (isThere(old)) {
          setAside.put(place, old);
        }
      } else if (!isThere(move.from())) {
        uncommitted.add(place);
      }
    }
  }

  /** A table's history is set aside into the table's new folder, which may since have moved in. */
  private static Path carriedOn(Path setAside, List<Journal.Move> moves) throws IOException {
    if (Disk.name(setAside).equals(FolderNames.HISTORY)) {
      for (Journal.Move move : moves) {
        if (move.from().equals(setAside.getParent()) && !isThere(move.from())) {
          return move.to().resolve(FolderNames.HISTORY);
        }
      }
    }
    return setAside;
  }

  /** Unlike {@link Files#exists}, fails if access is denied. */
  private static boolean isThere(Path path) throws IOException {
    try {
      Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }
}
