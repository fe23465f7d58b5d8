package dev.waybill.files.commit;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.Cancellation;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The renames of one commit to a folder, on disk from before the first until after the last.
 * Removing it is the commit: a load that finds one undoes its renames. Use it under the {@link
 * CommitLock}.
 */
public final class Journal {
  /** Where a target folder keeps what is not data. */
  public static final String FOLDER = "_waybill";

  private static final int VERSION = 1;

  public record Move(Path from, Path to) {}

  private final Path root;
  private final Path file;

  public Journal(Path root) {
    this.root = root;
    file = root.resolve(FOLDER).resolve("journal.json");
  }

  public boolean exists() {
    return Files.exists(file);
  }

  /** Whether a path is among Waybill's own files, and not the data. */
  boolean isOwn(Path path) {
    return path.startsWith(Disk.parent(file));
  }

  /** In a shared folder such as /tmp, another user's journal has no say over this one's files. */
  boolean isTrusted() throws IOException {
    if (!Permissions.isSticky(root)) {
      return true;
    }
    UserPrincipal owner = Files.getOwner(Disk.parent(file), LinkOption.NOFOLLOW_LINKS);
    return owner.equals(Files.getOwner(root))
        || owner.getName().equals(System.getProperty("user.name"));
  }

  boolean isLocked() throws IOException {
    return CommitLock.isHeld(file.resolveSibling("lock"));
  }

  public CommitLock lock(Cancellation cancellation) throws IOException {
    return CommitLock.take(file.resolveSibling("lock"), cancellation);
  }

  /**
   * Records the renames that are about to be made.
   *
   * @param staging where the journal is written before it takes its place
   */
  public void begin(List<Move> moves, Path staging) throws IOException {
    Path draft = staging.resolve("journal.part");
    // It names the partitions, whose values may be private.
    Permissions.createPrivateFile(draft).close();
    Files.writeString(
        draft,
        moves.stream()
            .map(move -> "{\"from\":%s,\"to\":%s}".formatted(spell(move.from()), spell(move.to())))
            .collect(joining(",\n", "{\"version\":" + VERSION + ",\"moves\":[\n", "\n]}\n")));
    Disk.sync(draft);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    Disk.sync(Disk.parent(file));
  }

  private String spell(Path path) {
    return JsonText.string(root.relativize(path).toString().replace(File.separatorChar, '/'));
  }

  /** Syncs the renames to disk, and then removes the journal. */
  public void end(List<Move> moves) throws IOException {
    Set<Path> folders = new HashSet<>();
    moves.forEach(
        move -> folders.addAll(List.of(Disk.parent(move.from()), Disk.parent(move.to()))));
    for (Path folder : folders) {
      if (Files.isDirectory(folder)) {
        Disk.sync(folder);
      }
    }
    Files.delete(file);
    Disk.sync(Disk.parent(file));
  }

  /** Undoes an unfinished commit, if there is one. May itself be interrupted and run again. */
  public void undo() throws IOException {
    if (!exists()) {
      return;
    }
    List<Move> moves = read();
    for (int i = moves.size() - 1; i >= 0; i--) {
      Move move = moves.get(i);
      if (!Disk.exists(move.to())) {
        continue;
      }
      if (!Disk.exists(move.from())) {
        Files.createDirectories(Disk.parent(move.from()));
        Files.move(move.to(), move.from(), StandardCopyOption.ATOMIC_MOVE);
      } else if (isOwn(move.to())) {
        throw new IOException(
            "an unfinished load set old data aside as %s, and %s has been made since; remove one of the two"
                .formatted(move.to(), move.from()));
      }
    }
    end(moves);
  }

  List<Move> read() throws IOException {
    JsonNode journal;
    try {
      journal = new ObjectMapper().readTree(Files.readAllBytes(file));
    } catch (JsonProcessingException e) {
      throw unusable();
    }
    if (journal.path("version").asInt() != VERSION) {
      throw unusable();
    }
    List<Move> moves = new ArrayList<>();
    for (JsonNode move : journal.path("moves")) {
      moves.add(new Move(inside(move.path("from").asText()), inside(move.path("to").asText())));
    }
    return moves;
  }

  private Path inside(String relative) throws IOException {
    Path path = Disk.resolve(root, relative);
    Path base = root.normalize();
    if (!path.normalize().startsWith(base) || path.normalize().equals(base)) {
      throw unusable();
    }
    return path;
  }

  private IOException unusable() {
    return new IOException(
        "%s, which an unfinished load left, is damaged or from a later version of Waybill; load with the version that wrote it"
            .formatted(file));
  }
}
