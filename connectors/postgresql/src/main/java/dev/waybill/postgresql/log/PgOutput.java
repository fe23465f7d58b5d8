package dev.waybill.postgresql.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the messages of {@code pgoutput}, version 1, for the transactions that a snapshot sees. */
final class PgOutput implements Consumer<ByteBuffer> {
  private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");
  private static final int PART_OF_IDENTITY = 1;

  /** Where a table's columns stand in the tuples of one of its partitions. */
  private static final class Layout {
    final TableChanges table;

    /** Null unless deletes and updates name the key. */
    final int @Nullable [] key;

    /** Null unless whole rows are wanted and sent, which generated columns are not. */
    final int @Nullable [] all;

    Layout(TableChanges table, int @Nullable [] key, int @Nullable [] all) {
      this.table = table;
      this.key = key;
      this.all = all;
    }
  }

  private final Visibility view;
  private final Map<Integer, TableChanges> tables = new HashMap<>();
  private final Map<Integer, Layout> layouts = new HashMap<>();
  private final Tuple before = new Tuple();
  private final Tuple after = new Tuple();
  private long transaction;
  private boolean isSeen;
  private long commitMicros;
  private long oldestMicros = Long.MAX_VALUE;
  private long firstUnseen = Long.MAX_VALUE;

  PgOutput(Visibility view, Collection<TableChanges> wanted) {
    this.view = view;
    wanted.forEach(
        table -> table.shape().leaves().forEach(leaf -> tables.put((int) leaf.oid(), table)));
  }

  /** Where the first commit is that the snapshot does not see. */
  long firstUnseen() {
    return firstUnseen;
  }

  /** When the first of the collected changes was committed, by the server's clock. */
  @Nullable Instant oldestChange() {
    return oldestMicros == Long.MAX_VALUE ? null : EPOCH.plus(oldestMicros, ChronoUnit.MICROS);
  }

  @Override
  public void accept(ByteBuffer message) {
    byte type = message.get();
    switch (type) {
      case 'B' -> begin(message);
      case 'R' -> describe(message);
      case 'I', 'U', 'D' -> change(type, message);
      case 'T' -> truncate(message);
      // Commits, origins and the names of types say nothing more.
      default -> {}
    }
  }

  private void begin(ByteBuffer message) {
    long commit = message.getLong();
    commitMicros = message.getLong();
    transaction = view.widen(message.getInt());
    isSeen = view.sees(transaction);
    if (!isSeen) {
      firstUnseen = Math.min(firstUnseen, commit);
    }
  }

  /** Whether the present transaction is for a table to take. */
  private boolean take(TableChanges table) {
    boolean takes = isSeen && table.lacks(transaction);
    if (takes) {
      oldestMicros = Math.min(oldestMicros, commitMicros);
    }
    return takes;
  }

  private void describe(ByteBuffer message) {
    int oid = message.getInt();
    TableChanges table = tables.get(oid);
    if (table == null) {
      return;
    }
    text(message);
    text(message);
    message.get();
    Map<String, Integer> sent = new HashMap<>();
    Map<String, Integer> identity = new HashMap<>();
    for (int i = 0, count = message.getShort(); i < count; i++) {
      boolean identifies = (message.get() & PART_OF_IDENTITY) != 0;
      String name = text(message);
      // The type and its modifier are part of the table's definition, which has not changed.
      message.getLong();
      sent.put(name, i);
      if (identifies) {
        identity.put(name, i);
      }
    }
    layouts.put(
        oid,
        new Layout(
            table,
            indexes(table.shape().keyNames(), identity),
            table.takesRows() ? indexes(table.shape().columns(), sent) : null));
  }

  private static int @Nullable [] indexes(List<String> names, Map<String, Integer> among) {
    return names.isEmpty() || !among.keySet().containsAll(names)
        ? null
        : names.stream().mapToInt(name -> requireNonNull(among.get(name))).toArray();
  }

  private static String text(ByteBuffer message) {
    int start = message.position();
    while (message.get() != 0) {}
    return UTF_8.decode(message.slice(start, message.position() - 1 - start)).toString();
  }

  private void truncate(ByteBuffer message) {
    int count = message.getInt();
    message.get();
    for (int i = 0; i < count; i++) {
      TableChanges table = tables.get(message.getInt());
      if (table != null && take(table)) {
        table.giveUp("it was truncated");
      }
    }
  }

  private void change(byte type, ByteBuffer message) {
    Layout layout = layouts.get(message.getInt());
    if (layout == null || !take(layout.table)) {
      return;
    }
    // An update has an old tuple only if the key has changed or is large, or the identity is FULL.
    boolean hasOld = message.get() != 'N';
    if (hasOld) {
      before.read(message);
    }
    if (type != 'D') {
      after.read(hasOld ? message.position(message.position() + 1) : message);
    }
    List<String> oldKey = key(layout, hasOld ? before : after, null);
    List<String> newKey = hasOld && type != 'D' ? key(layout, after, oldKey) : oldKey;
    if (oldKey == null || newKey == null) {
      layout.table.giveUp("the log gives no key that finds its rows");
      return;
    }
    if (type == 'D' || (hasOld && !oldKey.equals(newKey))) {
      layout.table.remove(oldKey);
    }
    if (type != 'D') {
      layout.table.put(newKey, layout.all == null ? null : after.asCopied(layout.all));
    }
  }

  private static @Nullable List<String> key(
      Layout layout, Tuple tuple, @Nullable List<String> old) {
    if (layout.key == null) {
      return null;
    }
    List<String> key = new ArrayList<>(layout.key.length);
    for (int i = 0; i < layout.key.length; i++) {
      String value =
          old != null && tuple.isUnchanged(layout.key[i])
              ? old.get(i)
              : tuple.spell(layout.key[i], layout.table.shape().key().get(i).speller());
      if (value == null) {
        return null;
      }
      key.add(value);
    }
    return key;
  }
}
