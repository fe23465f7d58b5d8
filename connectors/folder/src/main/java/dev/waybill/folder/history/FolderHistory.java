package dev.waybill.folder.history;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import dev.waybill.api.target.TableState;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.io.FilePaths;
import dev.waybill.folder.table.FolderView;
import dev.waybill.kit.file.history.HistoryStore;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The history of all tables in a folder. Those that this user may not read are left out.
 *
 * @param root the folder, ending in a slash
 * @param planned gives a table's history as it was when the load first looked at the table
 */
public record FolderHistory(String root, FolderView view, Function<TableName, TableHistory> planned)
    implements HistoryStore {
  private record TableNote(TableName table, StoredNote note) {}

  @Override
  public List<Waybill> waybills(@Nullable String loadId, int limit) {
    Map<String, List<TableNote>> byRun = new TreeMap<>(Comparator.reverseOrder());
    for (TableNote each : notesOfEach(null, view.children(root))) {
      NoteName name = each.note().name();
      if (loadId == null || name.keyHash() == loadId.hashCode()) {
        byRun.computeIfAbsent(name.run(), run -> new ArrayList<>()).add(each);
      }
    }
    return byRun.values().stream()
        .flatMap(notes -> Stream.ofNullable(join(notes, loadId)))
        .limit(limit)
        .toList();
  }

  /** The notes of the tables among the children of the root, or of a schema's folder. */
  private List<TableNote> notesOfEach(@Nullable String schema, List<String> children) {
    List<String> folders = children.stream().filter(FolderView::mayBeTable).toList();
    return StoredNote.readAll(folders, folder -> notesOf(schema, folder)).stream()
        .flatMap(List::stream)
        .toList();
  }

  private List<TableNote> notesOf(@Nullable String schema, String folder) {
    String path = root + requireNonNullElse(schema, "") + folder;
    List<String> children = unlessDenied(() -> view.children(path));
    if (children.stream().noneMatch(FolderView::isOfTable)) {
      return schema == null ? notesOfEach(folder, children) : List.of();
    }
    if (!children.contains(FolderNames.HISTORY + "/")) {
      return List.of();
    }
    TableName table = new TableName(schema == null ? null : nameOf(schema), nameOf(folder));
    return StoredNote.among(unlessDenied(() -> view.notes(path))).stream()
        .map(note -> new TableNote(table, note))
        .toList();
  }

  private static String nameOf(String folder) {
    return FolderNames.unescape(FilePaths.lastStep(folder));
  }

  /** Null if the load's key is another one with the same hash, or no note may be read. */
  private static @Nullable Waybill join(List<TableNote> notes, @Nullable String key) {
    List<List<StoredNote.Content>> contents =
        StoredNote.readAll(notes, each -> unlessDenied(() -> contentOf(each.note(), key)));
    Map<TableName, String> waybills = new LinkedHashMap<>();
    for (int i = 0; i < notes.size(); i++) {
      for (StoredNote.Content content : contents.get(i)) {
        if (key == null || content.key().equals(key)) {
          waybills.put(notes.get(i).table(), content.waybill());
        }
      }
    }
    return waybills.isEmpty()
        ? null
        : new Waybill(notes.get(0).note().name().started(), TableWaybills.join(waybills));
  }

  /** A listing passes over a damaged note. A search for a key must not, as it may be the one. */
  private static List<StoredNote.Content> contentOf(StoredNote note, @Nullable String key) {
    return Stream.ofNullable(key == null ? note.readUnlessDamaged() : note.read()).toList();
  }

  private static <T> List<T> unlessDenied(Supplier<List<T>> reading) {
    try {
      return reading.get();
    } catch (LoadException e) {
      if (isDenied(e)) {
        return List.of();
      }
      throw e;
    }
  }

  static boolean isDenied(LoadException failure) {
    return failure.code() == ErrorCode.ACCESS_DENIED
        || failure.getCause() instanceof AccessDeniedException;
  }

  @Override
  public @Nullable TableState state(TableName table) {
    return planned.apply(table).state();
  }

  @Override
  public boolean isKeptInTables() {
    return true;
  }
}
