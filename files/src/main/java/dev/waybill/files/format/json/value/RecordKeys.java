package dev.waybill.files.format.json.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Texts;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys of some records, each known by a number. A name has a key for each place where it
 * occurs, as its neighbours differ from place to place. Not thread-safe.
 */
final class RecordKeys {
  /** Past this many, keys are data, and the objects under new ones share their members' keys. */
  private static final int MOST_SCOPES = 20_000;

  /**
   * A key, and the keys that came next and inside it the last time. They most likely will again.
   */
  static final class Key implements Comparable<Key> {
    int number = -1;
    @Nullable Key next;
    @Nullable Key first;

    /** The last object that had it. */
    int lastObject;

    /** Stands for the objects that it is a member of, none of which is inside another. */
    private int scope;

    private byte[] bytes = {};
    private int from;
    private int to;
    private int hash;
    private @Nullable SerializedString spelling;

    private Key set(int inScope, byte[] text, int start, int end) {
      scope = inScope;
      bytes = text;
      from = start;
      to = end;
      hash = scope;
      for (int i = start; i < end; i++) {
        hash = 131 * hash + text[i];
      }
      return this;
    }

    boolean isNamed(byte[] text, int start, int end) {
      return Arrays.equals(bytes, from, to, text, start, end);
    }

    SerializedString spelling() {
      if (spelling == null) {
        spelling = new SerializedString(new String(bytes, UTF_8));
      }
      return spelling;
    }

    String name() {
      return spelling().getValue();
    }

    BadRecordException repeated() {
      return BadRecordException.ofContent(
          ErrorCode.MALFORMED_INPUT,
          "the key " + Texts.quote(name()) + " stands twice in one object");
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && key.scope == scope && key.isNamed(bytes, from, to);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    /** Keeps the map fast when many names have one hash. */
    @Override
    public int compareTo(Key other) {
      return scope != other.scope
          ? Integer.compare(scope, other.scope)
          : Arrays.compare(bytes, from, to, other.bytes, other.from, other.to);
    }
  }

  private final Map<Key, Key> known = new HashMap<>();
  private final Key sought = new Key();
  private Key[] keys = new Key[16];
  private int size;

  /** Stands above the keys of every record. */
  final Key root = add(new Key());

  /**
   * The key of a member, which is expected in the same position from now on.
   *
   * @param parent the key of its object, or of the array that holds the object
   * @param depth how many arrays and objects it is in
   * @param previous the member before it, if any
   * @param name valid UTF-8
   */
  Key find(Key parent, int depth, @Nullable Key previous, byte[] name, int from, int to) {
    int scope = parent.number < MOST_SCOPES ? parent.number : -depth;
    Key key = known.get(sought.set(scope, name, from, to));
    if (key == null) {
      key = add(new Key().set(scope, Arrays.copyOfRange(name, from, to), 0, to - from));
      known.put(key, key);
    }
    if (previous != null) {
      previous.next = key;
    } else if (scope >= 0) {
      parent.first = key;
    }
    return key;
  }

  private Key add(Key key) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
    }
    key.number = size;
    keys[size++] = key;
    return key;
  }

  Key key(int number) {
    return keys[number];
  }

  int size() {
    return size;
  }
}
