package dev.waybill.jdbc.binlog;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.XidEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import dev.waybill.api.TableName;
import dev.waybill.api.source.ChangeSpool;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Notes which rows of some tables the log's events touch, and where they do not tell. */
final class TouchedRows {
  private static final Pattern COMMENTS =
      Pattern.compile("(?s)(?:\\s|/\\*(?!M?!).*?\\*/|/\\*M?!\\d*|(?:#|--)[^\\n]*)*+");
  private static final Pattern OF_TRANSACTIONS =
      Pattern.compile("(?is)|(?:BEGIN|COMMIT|ROLLBACK|SAVEPOINT|XA (?:START|END|ROLLBACK))\\b.*");
  private static final Pattern DEFINING =
      Pattern.compile("(?is)(?:CREATE|ALTER|DROP|RENAME|TRUNCATE|REPAIR)\\b.*");
  private static final Pattern ADMINISTERING =
      Pattern.compile(
          "(?is)(?:GRANT|REVOKE|ANALYZE|OPTIMIZE|FLUSH|SET (?:PASSWORD|DEFAULT ROLE))\\b.*");

  /** The log does not say how long their values are. */
  private static final Set<ColumnType> OLD_TIMES =
      EnumSet.of(ColumnType.TIME, ColumnType.DATETIME, ColumnType.TIMESTAMP);

  /** One row of an event, which may have only some of its columns. */
  private static final class Image {
    private final BitSet included;
    private final Serializable[] values;

    Image(BitSet included, Serializable[] values) {
      this.included = included;
      this.values = values;
    }

    boolean has(int column) {
      return included.get(column);
    }

    @Nullable Serializable get(int column) {
      return has(column) ? values[included.get(0, column).cardinality()] : null;
    }
  }

  private final Map<TableName, BinlogTable> tables;
  private final Map<TableName, ChangeSpool> spools;
  private final BinlogServer server;
  private final Map<String, List<BinlogTable>> byLoggedName = new HashMap<>();
  private final Map<TableName, List<Child>> children = new HashMap<>();
  private final Map<Long, List<BinlogTable>> mapped = new HashMap<>();
  private final Map<TableName, String> untold = new HashMap<>();
  private final Set<TableName> cascaded = new HashSet<>();
  private @Nullable Instant oldest;

  private record Child(TableName table, BinlogTable.Cascade cascade) {}

  /**
   * @param spools for the tables whose keys are wanted
   */
  TouchedRows(
      Map<TableName, BinlogTable> tables, Map<TableName, ChangeSpool> spools, BinlogServer server) {
    this.tables = tables;
    this.spools = spools;
    this.server = server;
    for (BinlogTable table : tables.values()) {
      String name = loggedName(requireNonNull(table.name().schema()), table.name().name());
      byLoggedName.computeIfAbsent(name, unused -> new ArrayList<>()).add(table);
      table
          .cascades()
          .forEach(
              cascade ->
                  children
                      .computeIfAbsent(cascade.parent(), unused -> new ArrayList<>())
                      .add(new Child(table.name(), cascade)));
    }
    children.keySet().stream()
        .filter(parent -> !tables.containsKey(parent))
        .forEach(
            parent ->
                cascadeFrom(
                    parent,
                    "a change of table %s, which this user may not read, may cascade to it"
                        .formatted(parent)));
  }

  private String loggedName(String schema, String table) {
    String name = schema + "\0" + table;
    return server.foldsNames() ? name.toLowerCase(Locale.ROOT) : name;
  }

  /** Why the spool of a table does not have all of its changes; null if it has. */
  @Nullable String whyUntold(TableName table) {
    return untold.get(table);
  }

  /** When the first change was made, by the server's clock. */
  @Nullable Instant oldest() {
    return oldest;
  }

  void giveUpAll(String reason) {
    tables.keySet().forEach(table -> untold.putIfAbsent(table, reason));
  }

  void accept(Event event) {
    EventData data = event.getData();
    Instant time = Instant.ofEpochMilli(event.getHeader().getTimestamp());
    if (data instanceof TableMapEventData map) {
      map(map);
    } else if (data instanceof WriteRowsEventData rows) {
      rows.getRows()
          .forEach(
              row ->
                  change(rows.getTableId(), null, new Image(rows.getIncludedColumns(), row), time));
    } else if (data instanceof DeleteRowsEventData rows) {
      rows.getRows()
          .forEach(
              row ->
                  change(rows.getTableId(), new Image(rows.getIncludedColumns(), row), null, time));
    } else if (data instanceof UpdateRowsEventData rows) {
      for (Map.Entry<Serializable[], Serializable[]> row : rows.getRows()) {
        change(
            rows.getTableId(),
            new Image(rows.getIncludedColumnsBeforeUpdate(), row.getKey()),
            new Image(rows.getIncludedColumns(), row.getValue()),
            time);
      }
    } else if (data instanceof QueryEventData query) {
      statement(query);
    } else if (data instanceof XidEventData) {
      mapped.clear();
    } else if (data instanceof LenientEvents.Unreadable
        || mayChangeRows((EventHeaderV4) event.getHeader())) {
      unreadable(event.getHeader().getEventType());
    }
  }

  private static boolean mayChangeRows(EventHeaderV4 header) {
    int mayBeIgnored = 0x80;
    return switch (header.getEventType()) {
      case EXECUTE_LOAD_QUERY, INCIDENT, PARTIAL_UPDATE_ROWS_EVENT, TRANSACTION_PAYLOAD -> true;
      case UNKNOWN -> (header.getFlags() & mayBeIgnored) == 0;
      default -> false;
    };
  }

  /** Takes note of an event whose content is not known. */
  private void unreadable(EventType type) {
    boolean isOfMappedTable =
        EventType.isRowMutation(type) || type == EventType.PARTIAL_UPDATE_ROWS_EVENT;
    (isOfMappedTable ? mapped.values().stream().flatMap(List::stream) : tables.values().stream())
        .forEach(
            table ->
                giveUpWithChildren(
                    table.name(), "the log has an event that Waybill does not read"));
  }

  private void map(TableMapEventData map) {
    List<BinlogTable> named =
        byLoggedName.getOrDefault(loggedName(map.getDatabase(), map.getTable()), List.of());
    mapped.put(map.getTableId(), named);
    for (BinlogTable table : named) {
      // A hidden column, as of a long unique key, comes last and does no harm.
      byte[] types = map.getColumnTypes();
      if (types.length < table.columns().size()
          || IntStream.range(0, types.length)
              .anyMatch(i -> OLD_TIMES.contains(ColumnType.byCode(types[i] & 0xFF)))) {
        giveUpWithChildren(
            table.name(), "the log has its columns in a form that Waybill does not read");
      }
    }
  }

  private void change(long id, @Nullable Image before, @Nullable Image after, Instant time) {
    for (BinlogTable table : mapped.getOrDefault(id, List.of())) {
      if (before != null) {
        cascade(table, before, after);
      }
      ChangeSpool spool = spools.get(table.name());
      if (spool == null || untold.containsKey(table.name())) {
        continue;
      }
      oldest = oldest == null ? time : oldest;
      List<String> oldKey = key(table, requireNonNull(before != null ? before : after), null);
      List<String> newKey = before == null || after == null ? oldKey : key(table, after, before);
      if (oldKey == null || newKey == null) {
        untold.put(
            table.name(),
            table.key().isEmpty()
                ? "it has no primary key"
                : "the log gives no key that finds its rows");
        continue;
      }
      if (after == null || !newKey.equals(oldKey)) {
        spool.add(ChangeSpool.Kind.UNKNOWN, oldKey);
      }
      if (after != null) {
        // Of MySQL's log, the view may lack the last transactions.
        spool.add(server.isMariaDb() ? ChangeSpool.Kind.UNREAD : ChangeSpool.Kind.UNKNOWN, newKey);
      }
    }
  }

  /**
   * @param before has the values that a minimal image of an update leaves out
   */
  private static @Nullable List<String> key(
      BinlogTable table, Image image, @Nullable Image before) {
    List<String> key = new ArrayList<>();
    for (KeyPart part : table.key()) {
      String value =
          part.spell(
              (before == null || image.has(part.index()) ? image : before).get(part.index()));
      if (value == null) {
        return null;
      }
      key.add(value);
    }
    return key.isEmpty() ? null : key;
  }

  private void cascade(BinlogTable parent, Image before, @Nullable Image after) {
    for (Child child : children.getOrDefault(parent.name(), List.of())) {
      boolean fires =
          after == null
              ? child.cascade().onDelete()
              : child.cascade().onUpdate().stream()
                  .mapToInt(parent.columns()::indexOf)
                  .anyMatch(
                      column ->
                          column < 0
                              || (after.has(column)
                                  && !(before.has(column)
                                      && Objects.deepEquals(
                                          before.get(column), after.get(column)))));
      if (fires) {
        giveUpWithChildren(
            child.table(),
            "a change of table %s may have cascaded to it".formatted(parent.name().name()));
      }
    }
  }

  private void giveUpWithChildren(TableName table, String reason) {
    untold.putIfAbsent(table, reason);
    cascadeFrom(table, reason);
  }

  private void cascadeFrom(TableName parent, String reason) {
    if (cascaded.add(parent)) {
      children
          .getOrDefault(parent, List.of())
          .forEach(child -> giveUpWithChildren(child.table(), reason));
    }
  }

  private void statement(QueryEventData query) {
    String sql = COMMENTS.matcher(query.getSql()).replaceFirst("");
    if (DEFINING.matcher(sql).matches()) {
      for (BinlogTable table : tables.values()) {
        String schema = requireNonNull(table.name().schema());
        if (mayName(sql, table.name().name())
            && (mayName(query.getDatabase(), schema) || mayName(sql, schema))) {
          // Rows that were logged under another definition may have cascaded unseen.
          giveUpWithChildren(table.name(), "a statement may have truncated or changed it");
        }
      }
    } else if (!OF_TRANSACTIONS.matcher(sql).matches() && !ADMINISTERING.matcher(sql).matches()) {
      // Through a view or a trigger it may reach any table. An XA COMMIT shows rows that were
      // logged long before.
      giveUpAll("the log has a statement in place of its rows");
    }
  }

  /** A statement is logged in its client's character set, so only a plain name can be ruled out. */
  private static boolean mayName(String sql, String name) {
    return !name.matches("[\\w$ -]+")
        || Pattern.compile("(?i)(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])")
            .matcher(sql)
            .find();
  }
}
