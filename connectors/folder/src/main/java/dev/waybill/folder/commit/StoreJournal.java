package dev.waybill.folder.commit;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.net.WaitNotice;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.api.run.Machine;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.commit.JsonText;
import dev.waybill.files.commit.StoreNotes;
import dev.waybill.files.commit.StoreNotes.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says which files in a store's folder count. A store has no rename, so a load uploads its files
 * under their final names, which hold its id, and commits by writing its outcome. Whoever takes it
 * for dead must write that outcome first, so the two can never both succeed.
 */
final class StoreJournal {
  /** A load that has not renewed its note for this long, by the store's clock, is dead. */
  static final Duration LEASE = Duration.ofMinutes(10);

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
  private static final int DELETES_AT_ONCE = 8;
  private static final String ABANDONED = ",\"committed\":false";

  private final ObjectStore store;
  private final StoreNotes notes;
  private final LoadContext context;
  private final String id;
  private final String root;
  private volatile @Nullable List<String> ownFolders;

  /**
   * @param root what the keys in the target's folder start with
   */
  StoreJournal(ObjectStore store, String root, LoadContext context) {
    this.store = store;
    this.context = context;
    notes = new StoreNotes(store, root, context);
    id = context.loadId();
    this.root = root;
  }

  /** Those of some objects that count. List them first, so that their loads' notes are seen. */
  List<StoredObject> committed(List<StoredObject> objects) {
    Predicate<StoredObject> counts = objects.isEmpty() ? null : notes.counting();
    return counts == null ? objects : objects.stream().filter(counts).toList();
  }

  /** Announces a load into the folders with these prefixes. */
  void begin(List<String> folders) {
    ownFolders = folders;
    renew();
  }

  void renew() {
    List<String> folders = ownFolders;
    notes.write(
        id,
        Kind.LOAD,
        ",\"lease_seconds\":%s,\"machine\":%s,\"process\":%s,\"folders\":%s"
            .formatted(
                LEASE.toSeconds(),
                JsonText.string(Machine.identity()),
                ProcessHandle.current().pid(),
                relative(folders == null ? List.of() : folders)));
  }

  /**
   * Finishes the commits of other loads, and removes the files of dead ones. A load that opens the
   * folder again, as its commit had no clear end, settles that commit instead.
   */
  void recover() {
    List<String> loads = notes.loadsWith(Kind.LOAD);
    if (loads.contains(id)) {
      settle(id, null);
    } else {
      settleOthers(loads);
    }
  }

  private void settleOthers(List<String> loads) {
    if (!loads.isEmpty()) {
      Instant now = storeTime();
      loads.forEach(load -> settle(load, now));
    }
  }

  private void settle(String load, @Nullable Instant now) {
    StoredObject seen = notes.find(load, Kind.LOAD);
    JsonNode note = notes.read(load, Kind.LOAD);
    if (seen == null || note == null) {
      return;
    }
    if (load.equals(id) || isDead(note, seen.modified(), now)) {
      notes.writeFirst(load, Kind.OUTCOME, ABANDONED);
    }
    JsonNode outcome = notes.read(load, Kind.OUTCOME);
    if (outcome != null && outcome.path("committed").asBoolean()) {
      delete(notes.keys(outcome.path("retired")));
      forget(load, true);
    } else if (outcome != null && notes.find(load, Kind.LOAD) != null) {
      // Without its note it would have ended by itself, perhaps with a commit.
      boolean quiet =
          UploadGate.closeAll(store, root, load, now == null ? Instant.MAX : now.minus(LEASE));
      for (String folder : notes.keys(note.path("folders"))) {
        delete(
            store
                .list(folder)
                .filter(file -> StoreNotes.isWrittenBy(load, file))
                .map(StoredObject::key)
                .toList());
      }
      if (quiet) {
        forget(load, false);
      } else {
        // Its tasks may outlive it. While its note stays, what they add does not count.
        notes.delete(load, Kind.TURN);
      }
    }
  }

  private List<String> others(Kind kind) {
    return notes.loadsWith(kind).stream().filter(load -> !load.equals(id)).toList();
  }

  private @Nullable Instant storeTime() {
    renew();
    StoredObject own = notes.find(id, Kind.LOAD);
    if (ownFolders == null) {
      notes.delete(id, Kind.LOAD);
    }
    return own == null ? null : own.modified();
  }

  private static boolean isDead(JsonNode note, @Nullable Instant renewed, @Nullable Instant now) {
    String machine = Machine.identity();
    if (!machine.isEmpty() && machine.equals(note.path("machine").asText())) {
      if (ProcessHandle.of(note.path("process").asLong()).isEmpty()) {
        return true;
      }
    }
    return renewed != null
        && now != null
        && !renewed.plusSeconds(note.path("lease_seconds").asLong()).isAfter(now);
  }

  /** Returns when no other load is committing, and keeps them from it until {@link #end}. */
  void awaitTurn() {
    WaitNotice notice = new WaitNotice(store.url().toString());
    Attempts attempts = RetryPolicy.remoteLock(LONGEST_WAIT).begin(context.cancellation());
    do {
      // Of two that announce themselves and then look, at least one sees the other.
      notes.write(id, Kind.TURN, "");
      Optional<String> holder =
          others(Kind.TURN).stream()
              .filter(load -> notes.find(load, Kind.LOAD) != null)
              .findFirst();
      if (holder.isEmpty()) {
        return;
      }
      yieldTurn();
      notice.stillWaiting("load %s is committing to it".formatted(holder.get()));
      settleOthers(others(Kind.LOAD));
    } while (attempts.again());
    throw new LoadException(
        ErrorCode.TARGET_LOCKED,
        "another load has been committing to %s for a minute; load again when it has ended, or in %s minutes if it was killed"
            .formatted(store.url(), LEASE.toMinutes()));
  }

  void yieldTurn() {
    notes.delete(id, Kind.TURN);
  }

  /** Makes this load's files count, in place of the retired ones. */
  void commit(Collection<String> retired) {
    try {
      if (notes.writeFirst(
          id, Kind.OUTCOME, ",\"committed\":true,\"retired\":" + relative(retired))) {
        return;
      }
    } catch (LoadException e) {
      if (isCommittedAfter(e)) {
        return;
      }
      throw e;
    }
    throw new LoadException(
        ErrorCode.CONFLICT,
        "this load was out of touch with %s for so long that another removed its files, so nothing was loaded; load again"
            .formatted(store.url()));
  }

  private boolean isCommittedAfter(LoadException failure) {
    try {
      if (notes.writeFirst(id, Kind.OUTCOME, ABANDONED)) {
        // Another load may have finished the commit, and taken its notes away.
        return notes.find(id, Kind.LOAD) == null;
      }
      JsonNode outcome = notes.read(id, Kind.OUTCOME);
      return outcome == null || outcome.path("committed").asBoolean();
    } catch (LoadException e) {
      throw new LoadException(
          ErrorCode.COMMIT_UNKNOWN,
          "the commit to %s got no answer (%s); the next load into the folder completes or undoes it"
              .formatted(store.url(), failure.getMessage()),
          failure);
    }
  }

  void delete(List<String> keys) {
    Threads.forEach("delete", keys, DELETES_AT_ONCE, store::delete);
  }

  /** Removes this load's notes, once nothing is left for a later load to do. */
  void end(boolean committed) {
    ownFolders = null;
    forget(id, committed);
  }

  /** A refused commit's outcome stays, as its load may only be asleep. */
  private void forget(String load, boolean committed) {
    notes.delete(load, Kind.TURN);
    notes.delete(load, Kind.LOAD);
    if (committed) {
      notes.delete(load, Kind.OUTCOME);
    }
  }

  private String relative(Collection<String> keys) {
    return keys.stream()
        .map(key -> JsonText.string(key.substring(root.length())))
        .collect(joining(",", "[", "]"));
  }
}
