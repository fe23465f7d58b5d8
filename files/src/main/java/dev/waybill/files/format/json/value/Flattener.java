package dev.waybill.files.format.json.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Origins;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.FlatNames;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lifts the members of nested objects into their record, so that {@code {"a": {"b": 1}}} is typed
 * and loaded as {@code {"a_b": 1}} would be. Arrays stay whole. Thread-safe.
 */
public final class Flattener implements Serializable {
  private final Set<String> keptWhole;
  private final int mostMembers;

  /** By each folded name that a value has had, the keys that led to it. */
  private final Map<String, List<String>> paths = new ConcurrentHashMap<>();

  /** By the name of each object that was flattened, how many different keys it has had. */
  private final Map<String, Set<String>> objects = new ConcurrentHashMap<>();

  /**
   * @param keptWhole the folded names of the objects that are to stay one column
   */
  public Flattener(Set<String> keptWhole, int mostMembers) {
    this.keptWhole = keptWhole;
    this.mostMembers = mostMembers;
  }

  /** The names of the objects that have been flattened. */
  public Set<String> objects() {
    return objects.keySet();
  }

  /** Whether a column may be a member of an object: unless records have had it by another way. */
  public boolean mayBeInside(String column, String object) {
    List<String> path = paths.get(UniqueNames.fold(column));
    if (path == null) {
      return column.startsWith(FlatNames.of(object, ""));
    }
    return IntStream.range(1, path.size())
        .anyMatch(length -> FlatNames.of(path.subList(0, length)).equals(object));
  }

  /** A key, at the end of the keys that lead to it from its record. */
  private static final class Member {
    final @Nullable Member outer;
    final List<String> path;
    final String name;
    RecordKeys.@Nullable Key column;
    boolean isObject;
    boolean staysWhole;

    Member(@Nullable Member outer, String key) {
      this.outer = outer;
      path =
          outer == null
              ? List.of(key)
              : Stream.concat(outer.path.stream(), Stream.of(key)).toList();
      name = FlatNames.of(path);
    }
  }

  /** Changes the records in place. */
  public void flatten(JsonRecords records, Origins origins) {
    Pass pass = new Pass(records, origins);
    for (int record = 0; record < records.size(); record++) {
      pass.flatten(record);
    }
    records.endAt(pass.next);
  }

  /** Moves the values towards the start of their tape, as the objects around them drop out. */
  private final class Pass {
    private final JsonRecords records;
    private final Origins origins;

    /** By the number of a key, what it last stood for. */
    private final @Nullable Member[] members;

    private int next;
    private long origin;

    Pass(JsonRecords records, Origins origins) {
      this.records = records;
      this.origins = origins;
      members = new Member[records.keyCount()];
    }

    void flatten(int record) {
      int root = records.root(record);
      int end = records.after(root);
      int moved = next;
      origin = records.origin(record);
      if (records.kind(root) == ValueKind.OBJECT) {
        records.move(root, root + 1, next++);
        lift(root + 1, end, null);
        records.endContainer(moved, next);
      } else {
        records.move(root, end, next);
        next += end - root;
      }
      records.moveRoot(record, moved);
    }

    private void lift(int first, int end, @Nullable Member outer) {
      for (int value = first, after; value < end; value = after) {
        after = records.after(value);
        Member member = member(value, outer);
        boolean opens = records.kind(value) == ValueKind.OBJECT && !member.staysWhole;
        if (opens && !member.isObject) {
          member.isObject = true;
          objects.computeIfAbsent(member.name, name -> ConcurrentHashMap.newKeySet());
        }
        if (opens && after > value + 1) {
          lift(value + 1, after, member);
        } else {
          records.move(value, after, next);
          records.rename(next, column(member));
          next += after - value;
        }
      }
    }

    private Member member(int value, @Nullable Member outer) {
      Member member = members[records.keyNumber(value)];
      if (member == null || !Objects.equals(member.outer, outer)) {
        member = new Member(outer, records.key(value));
        member.staysWhole = keptWhole.contains(UniqueNames.fold(member.name));
        members[records.keyNumber(value)] = member;
        if (outer != null) {
          count(outer.name, records.key(value));
        }
      }
      return member;
    }

    private void count(String object, String key) {
      Set<String> keys = requireNonNull(objects.get(object));
      if (keys.add(key) && keys.size() > mostMembers) {
        throw new LoadException(
            ErrorCode.LIMIT_EXCEEDED,
            "%s: %s has more than %s, too many for --flatten; keep it whole with --type %s"
                .formatted(
                    origins.place(origin),
                    Texts.quote(object),
                    Texts.count(mostMembers, "different key"),
                    Texts.argument(object + "=JSON")));
      }
    }

    private RecordKeys.Key column(Member member) {
      if (member.column == null) {
        List<String> other = paths.putIfAbsent(UniqueNames.fold(member.name), member.path);
        // Keys that differ only in letter case get their names as they do without flattening.
        if (other != null
            && !String.join("\0", other).equalsIgnoreCase(String.join("\0", member.path))) {
          throw FlatNames.collision(origins.place(origin).toString(), other, member.path);
        }
        byte[] name = member.name.getBytes(UTF_8);
        member.column = records.keys.find(records.keys.root, 1, null, name, 0, name.length);
      }
      return member.column;
    }
  }
}
