package dev.waybill.folder.history;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.folder.table.FolderListing;
import dev.waybill.kit.file.history.PendingHistory;
import dev.waybill.kit.file.history.StateChain;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One table's history, as of a listing of its folder. */
public final class TableHistory {
  private final TableName table;
  private final FolderListing listing;
  private @Nullable List<String> stateRecords;

  public TableHistory(TableName table, FolderListing listing) {
    this.table = table;
    this.listing = listing;
  }

  /** A table whose files are all gone has no history, whatever is left of its notes. */
  private List<StoredNote> notes() {
    return listing.isEmpty() ? List.of() : StoredNote.among(listing.notes().get());
  }

  public boolean isEmpty() {
    return notes().isEmpty();
  }

  /** Whether a load has stored an entry under this key. */
  public boolean has(String key) {
    return notes().stream()
        .anyMatch(note -> note.name().keyHash() == key.hashCode() && note.read().key().equals(key));
  }

  public @Nullable TableState state() {
    return StateChain.read(table, stateRecords());
  }

  /** The last whole state, and the differences since. */
  private synchronized List<String> stateRecords() {
    if (stateRecords == null) {
      List<StoredNote> notes = notes();
      long first =
          notes.stream()
              .map(StoredNote::name)
              .filter(NoteName::isWholeState)
              .mapToLong(NoteName::stateVersion)
              .max()
              .orElse(1);
      stateRecords =
          StoredNote.readAll(
              notes.stream().filter(note -> note.name().stateVersion() >= first).toList(),
              note -> requireNonNullElse(note.read().state(), ""));
    }
    return stateRecords;
  }

  /** The id of the last load that changed the table's columns; null if none is known. */
  public @Nullable String lastEvolved() {
    try {
      return lastColumns().map(NoteName::run).orElse(null);
    } catch (LoadException e) {
      // A plain append needs no history, and goes by the newest file.
      if (FolderHistory.isDenied(e)) {
        return null;
      }
      throw e;
    }
  }

  private Optional<NoteName> lastColumns() {
    return notes().stream()
        .map(StoredNote::name)
        .filter(name -> name.columnsVersion() > 0)
        .max(Comparator.comparingLong(NoteName::columnsVersion));
  }

  /**
   * The note that follows these.
   *
   * @param run the load's own id
   * @param waybill the entry's, for this table alone
   * @param evolves whether the load changes the table's columns
   */
  public NewNote next(String run, HistoryEntry entry, String waybill, boolean evolves) {
    TableState state = new PendingHistory(entry, false).nextState(table, this::state);
    StateChain.Link link = state == null ? null : StateChain.next(stateRecords(), state);
    NoteName name =
        new NoteName(
            run,
            entry.loadId().hashCode(),
            state == null ? 0 : state.version(),
            link != null && link.startsChain(),
            evolves ? lastColumns().map(NoteName::columnsVersion).orElse(0L) + 1 : 0);
    return new NewNote(
        name.text(),
        new StoredNote.Content(entry.loadId(), link == null ? null : link.text(), waybill).text(),
        entry.required() || evolves);
  }
}
