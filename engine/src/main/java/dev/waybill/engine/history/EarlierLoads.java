package dev.waybill.engine.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.NameTokens;
import dev.waybill.engine.request.OpenTarget;
import dev.waybill.engine.request.TableNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The committed loads that have this load's {@code --load-id}. The id counts for the tables that
 * they loaded, while those exist.
 *
 * <p>A history has one entry for each key, so the loads with one id take the keys {@code ID},
 * {@code ID#2}, {@code ID#3} in turn. Two that run at once choose the same key, and only one of
 * them can commit.
 */
public final class EarlierLoads {
  /** Leaves room for the number in a key of 200 characters. */
  private static final int LONGEST_STEM = 190;

  private static final int FIRST_PAGE = 16;

  /** How many loads back a sync looks for its last run. */
  private static final int MOST_SEARCHED = 256;

  /** The loads with one id, oldest first, and the key for another. */
  private record Entries(List<StoredWaybill> loads, String freeKey) {}

  private final LoadRequest request;
  private final Target target;
  private final @Nullable LoadHistory history;
  private final NameTokens tokens;
  private final Entries entries;
  private final Map<StoredWaybill, List<TableName>> createdLater = new HashMap<>();

  public EarlierLoads(LoadRequest request, OpenTarget open, LoadContext context) {
    history = open.history();
    this.request = request;
    this.target = open.target();
    tokens = NameTokens.of(request, context);
    String id = request.repeat().loadId();
    entries =
        id != null && history != null
            ? read(history, id)
            : new Entries(List.of(), context.loadId());
  }

  private static Entries read(LoadHistory history, String id) {
    List<StoredWaybill> loads = new ArrayList<>();
    for (int number = 1; ; number++) {
      String key = key(id, number);
      List<String> found = history.waybills(key, Integer.MAX_VALUE);
      parse(found).filter(load -> load.loadId().equals(id)).forEach(loads::add);
      if (found.isEmpty() || history.isKeptInTables()) {
        return new Entries(loads, key);
      }
    }
  }

  private static String key(String id, int number) {
    int stem = id.length() <= LONGEST_STEM ? id.length() : id.offsetByCodePoints(LONGEST_STEM, -1);
    return number == 1 ? id : id.substring(0, stem) + "#" + number;
  }

  private static Stream<StoredWaybill> parse(List<String> waybills) {
    return waybills.stream().flatMap(text -> Stream.ofNullable(StoredWaybill.parse(text)));
  }

  /** Whether the history has the waybill of this very run under a key. */
  public static boolean has(LoadHistory history, String key, Waybill run) {
    return parse(history.waybills(key, Integer.MAX_VALUE)).anyMatch(load -> load.isOf(run));
  }

  /** What this load leaves in the history. */
  public HistoryEntry entry(Waybill waybill, List<TableState> states, boolean required) {
    boolean named = request.repeat().loadId() != null;
    return new HistoryEntry(
        entries.freeKey(),
        WaybillFormat.toStore(
            waybill,
            named || request.has(LoadRequest.Flag.SYNC) ? requestDigest() : null,
            mayQuoteValues(waybill)),
        states,
        named || required,
        request.repeat().log() == null ? null : request.repeat().log().supersedes());
  }

  /**
   * Reports the tables that earlier runs of this sync have loaded, and that its source no longer
   * has. They stand in its waybill, so that the next run finds them too.
   */
  public List<TableReport> vanished(List<TableName> present) {
    LoadHistory history = requireNonNull(this.history);
    String digest = requestDigest();
    // A history that is kept in tables has a run's waybill only in those that it changed.
    List<StoredWaybill> runs = List.of();
    for (int limit = history.isKeptInTables() ? MOST_SEARCHED : 1;
        runs.isEmpty() && limit <= MOST_SEARCHED;
        limit *= FIRST_PAGE) {
      List<String> page = waybillsIfAny(history, limit);
      runs = parse(page.stream().filter(text -> text.contains(digest)).toList()).toList();
      if (page.size() < limit) {
        break;
      }
    }
    Set<TableName> same = Set.copyOf(present);
    return runs.stream()
        .flatMap(run -> run.tables().stream())
        .distinct()
        .filter(
            table ->
                !same.contains(table) && present.stream().noneMatch(name -> isSame(name, table)))
        .filter(
            table ->
                spelling(table) != null
                    && !NameTokens.changesEachRun(Objects.toString(request.table(), "")))
        .map(
            table ->
                TableReport.withoutRows(
                    table,
                    "none",
                    false,
                    List.of(),
                    List.of(),
                    List.of("kept, as the source no longer has it"),
                    List.of(
                        "table %s is no longer in the source, and is kept as it was; drop it if you do not need it"
                            .formatted(table))))
        .toList();
  }

  /** Whether all who may read the entry may read its tables too. */
  private boolean mayQuoteValues(Waybill waybill) {
    LoadHistory history = requireNonNull(this.history);
    return !history.isShared() && !(history.isKeptInTables() && waybill.tables().size() > 1);
  }

  /**
   * Stands for the options that decide which tables are loaded. It is stored, so never change it.
   */
  private String requestDigest() {
    TableSelection selection = request.selection();
    String text =
        Stream.of(
                request.sources().stream().map(Location::toString).toList(),
                selection.patterns(),
                selection.exclusions(),
                List.of(Location.redactUrls(Objects.toString(selection.query(), ""))),
                List.of(Objects.toString(request.table(), "")),
                request.publishing() == null ? List.<String>of() : request.publishing().subPath())
            .map(part -> String.join("\0", part))
            .collect(joining("\1"));
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }

  /** Whether there is nothing to do, as far as that is known without opening the source. */
  public boolean coverRequest() {
    String pattern = request.table();
    if (entries.loads().isEmpty() || pattern == null) {
      return false;
    }
    // A name with a date may have been cut to fit, and then no longer matches its pattern.
    if (NameTokens.changesEachRun(pattern) && anyIntact(requestDigest()::equals)) {
      return true;
    }
    SourceName any = SourceName.of(null, "the source");
    return !NameTokens.dependsOnSource(pattern)
        && cover(any, new TableNames(pattern, tokens).only(any, target));
  }

  /**
   * Whether this load repeats one whose tables all exist, for when its source is gone. A waybill
   * without a digest may be that of any request.
   */
  public boolean areRepeated() {
    String pattern = request.table();
    return (pattern == null || NameTokens.dependsOnSource(pattern))
        && anyIntact(digest -> digest.isEmpty() || digest.equals(requestDigest()));
  }

  private boolean anyIntact(Predicate<String> digests) {
    return entries.loads().stream()
        .filter(load -> digests.test(load.request()))
        .anyMatch(load -> load.tables().stream().allMatch(table -> stands(load, table)));
  }

  /** Whether a source's table, which is to get this name, has been loaded under the id. */
  public boolean cover(SourceName source, TableName name) {
    for (StoredWaybill load : entries.loads()) {
      for (TableName table : load.tables()) {
        if ((isSame(table, name) || isNameOfAnotherRun(table, source)) && stands(load, table)) {
          return true;
        }
      }
    }
    return false;
  }

  public boolean coverView(TableName name) {
    return entries.loads().stream().anyMatch(load -> load.views().contains(name));
  }

  private boolean isNameOfAnotherRun(TableName table, SourceName source) {
    String pattern = request.table();
    if (pattern == null || !NameTokens.changesEachRun(pattern)) {
      return false;
    }
    TableName template = target.localName(TableName.parse(pattern));
    String usual = Objects.toString(target.schemaOf(table.name()), "");
    String schema = requireNonNullElse(table.schema(), usual);
    return tokens.mayGive(template.name(), source, table.name())
        && (template.schema() == null
            ? schema.equalsIgnoreCase(usual)
            : tokens.mayGive(template.schema(), source, schema));
  }

  /** Whether the table that a load filled is still there, and no later one of its name. */
  private boolean stands(StoredWaybill load, TableName table) {
    return spelling(table) != null
        && createdLater.computeIfAbsent(load, this::createdSince).stream()
            .noneMatch(created -> isSame(created, table));
  }

  private List<TableName> createdSince(StoredWaybill load) {
    LoadHistory history = requireNonNull(this.history);
    if (history.isKeptInTables()) {
      return List.of();
    }
    for (int limit = FIRST_PAGE; ; limit *= 4) {
      List<String> page = history.waybills(null, limit);
      List<StoredWaybill> newest = parse(page).toList();
      int position = newest.indexOf(load);
      if (position >= 0 || page.size() < limit) {
        return newest.subList(0, Math.max(0, position)).stream()
            .filter(later -> later.created().stream().anyMatch(name -> isIn(load, name)))
            // A listing may show entries that a look-up by key does not trust.
            .filter(later -> read(history, later.loadId()).loads().contains(later))
            .flatMap(later -> later.created().stream())
            .toList();
      }
    }
  }

  private boolean isIn(StoredWaybill load, TableName name) {
    return load.tables().stream().anyMatch(table -> isSame(table, name));
  }

  private boolean isSame(TableName one, TableName other) {
    return one.equals(other)
        || (one.name().equalsIgnoreCase(other.name())
            && Objects.equals(spelling(one), spelling(other)));
  }

  /** A table's name as the target spells it, with its schema; null if there is no such table. */
  private @Nullable TableName spelling(TableName name) {
    TableName found = name;
    try {
      ExistingTable table = target.describe(name);
      if (table == null) {
        return null;
      }
      found = table.name();
    } catch (LoadException e) {
      // A target refuses to describe what is there and cannot be loaded, such as a view.
      if (e.code() != ErrorCode.TABLE_EXISTS && e.code() != ErrorCode.UNSUPPORTED_TYPE) {
        throw e;
      }
    }
    return found.schema() != null
        ? found
        : new TableName(target.schemaOf(found.name()), found.name());
  }

  private static List<String> waybillsIfAny(LoadHistory history, int limit) {
    try {
      return history.waybills(null, limit);
    } catch (LoadException e) {
      if (e.code() != ErrorCode.SOURCE_NOT_FOUND) {
        throw e;
      }
      // This load is the one that makes the target.
      return List.of();
    }
  }
}
