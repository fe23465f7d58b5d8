package dev.waybill.engine.rejects;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.TableName;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.disk.Permissions;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One file of bad rows, a JSON object a line. They are written beside the file, and take its name
 * only when they are kept. An earlier load's rows then move aside, under that load's id.
 */
final class RejectsFile implements AutoCloseable {
  private static final String LOAD_ID = "load_id";
  private static final int LONGEST_NAME_PART = 100;

  // Closing any channel to a file drops this process's lock on it, so never probe our own.
  private static final Set<String> OWN = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final Path unfinished;
  private final String loadId;
  private final FileChannel channel;
  private final JsonGenerator json;
  private boolean hasRows;
  private @Nullable Object keptKey;
  private @Nullable Path movedAside;

  /**
   * @param unfinished an unused name in the file's folder
   */
  RejectsFile(Path file, Path unfinished, String loadId) throws IOException {
    this.file = file;
    this.unfinished = unfinished;
    this.loadId = loadId;
    channel = Permissions.createPrivateFile(unfinished);
    OWN.add(Disk.name(unfinished));
    tryLock(channel);
    json =
        new JsonFactory()
            .setRootValueSeparator("")
            .createGenerator(Channels.newOutputStream(channel));
  }

  /** Removes an unfinished file if its load is dead. A running load has its own locked. */
  static void removeIfAbandoned(Path unfinished) {
    if (OWN.contains(Disk.name(unfinished))) {
      return;
    }
    try (FileChannel channel = FileChannel.open(unfinished, StandardOpenOption.WRITE)) {
      if (tryLock(channel)) {
        Files.delete(unfinished);
      }
    } catch (IOException e) {
      // It is another user's, or gone already.
    }
  }

  private static boolean tryLock(FileChannel channel) {
    try {
      return channel.tryLock() != null;
    } catch (IOException | OverlappingFileLockException e) {
      return false;
    }
  }

  /** Spells a user's text so that it can be part of a file's name. */
  static String namePart(String text) {
    return UniqueNames.of(List.of(FolderNames.of(text)), LONGEST_NAME_PART).get(0);
  }

  /** Lets one load at a time change the files of this name. */
  static CommitLock lock(Path file, Cancellation cancellation) throws IOException {
    return CommitLock.take(file.resolveSibling("." + Disk.name(file) + ".lock"), cancellation);
  }

  boolean hasRows() {
    return hasRows;
  }

  /**
   * @param hints null for a whole file, which has no row to replay
   */
  void add(TableName table, Rejection rejection, @Nullable ReplayHints hints) {
    hasRows = true;
    try {
      json.writeStartObject();
      json.writeStringField(LOAD_ID, loadId);
      json.writeStringField("table", table.toString());
      json.writeStringField("file", rejection.place().source());
      if (rejection.place().unit().isEmpty()) {
        json.writeNullField("line");
      } else {
        json.writeNumberField("line", rejection.place().number());
      }
      json.writeStringField("column", rejection.column());
      json.writeStringField("reason", rejection.reason());
      json.writeStringField("raw", rejection.rawText());
      if (hints != null) {
        hints.write(rejection.place().source(), json);
      }
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  /** Puts the file in place and on disk. */
  void keep(Cancellation cancellation) {
    try {
      json.flush();
      channel.force(true);
      try (CommitLock lock = lock(file, cancellation)) {
        if (Files.exists(file)) {
          Permissions.copy(file, unfinished);
          if (Files.size(file) > 0) {
            movedAside = Files.move(file, placeAside());
          }
        }
        Object key = key(unfinished);
        Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
        keptKey = key;
      }
      if (hasRows || movedAside != null) {
        Disk.sync(requireNonNull(file.getParent()));
      }
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  /** An unused name, such as {@code bad.ID.jsonl} for {@code bad.jsonl}. */
  private Path placeAside() throws IOException {
    String name = Disk.name(file);
    int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
    String stem = name.substring(0, dot) + "." + namePart(earlierLoad());
    Path place = file.resolveSibling(stem + name.substring(dot));
    for (int number = 2; Files.exists(place, LinkOption.NOFOLLOW_LINKS); number++) {
      place = file.resolveSibling(stem + "-" + number + name.substring(dot));
    }
    return place;
  }

  /** The id of the load that wrote the file or, if its rows name none, the file's time. */
  private String earlierLoad() throws IOException {
    try (JsonParser first = new JsonFactory().createParser(file.toFile())) {
      first.nextToken();
      String id = LOAD_ID.equals(first.nextFieldName()) ? first.nextTextValue() : null;
      if (id != null) {
        return id;
      }
    } catch (IOException e) {
      // An unreadable file is kept too, under its time.
    }
    return Files.getLastModifiedTime(file).toString().replaceAll("[-:]|\\.\\d+", "");
  }

  /** Undoes {@link #keep}, unless another load has kept its own file since. Never throws. */
  void withdraw() {
    try (CommitLock lock = lock(file, new Cancellation())) {
      if (keptKey != null && keptKey.equals(key(file))) {
        Files.delete(file);
      }
      if (movedAside != null) {
        Files.move(movedAside, file);
      }
    } catch (IOException | LoadException e) {
      // Both loads' rows stay, each under its own name.
    }
  }

  private static Object key(Path path) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    return requireNonNullElse(attributes.fileKey(), attributes.lastModifiedTime());
  }

  static LoadException failure(Path file, IOException cause) {
    return LoadException.ofFile(
        ErrorCode.TARGET_FAILED, "cannot write the rejects to " + file, cause);
  }

  @Override
  public void close() {
    try (json) {
      Files.deleteIfExists(unfinished);
    } catch (IOException e) {
      // Nothing in it was to be kept.
    }
    OWN.remove(Disk.name(unfinished));
  }
}
