package dev.waybill.files.format.json.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Texts;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of some records, each held once and known by a number. Not thread-safe. */
final class RecordKeys {
  /**
   * A key, and the keys that came next and inside it the last time. They most likely will again.
   */
  static final class Key {
    final SerializedString name;
    final int number;
    @Nullable Key next;
    @Nullable Key first;
    long lastObject;

    Key(String name, int number) {
      this.name = new SerializedString(name);
      this.number = number;
    }

    /** Notes which key came after a member of this one's object, or first in it. */
    void follow(@Nullable Key member, Key key) {
      if (member == null) {
        first = key;
      } else {
        member.next = key;
      }
    }
  }

  /** Stands above the keys of every record. */
  final Key root = new Key("", -1);

  private final Map<String, Key> keysByName = new HashMap<>();
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private Key[] keys = new Key[16];
  private long objects;

  Key key(String name) throws BadRecordException {
    Key key = keysByName.get(name);
    if (key == null) {
      encode(CharBuffer.wrap(name));
      key = new Key(name, keysByName.size());
      if (key.number == keys.length) {
        keys = Arrays.copyOf(keys, 2 * key.number);
      }
      keys[key.number] = key;
      keysByName.put(name, key);
    }
    return key;
  }

  Key key(int number) {
    return keys[number];
  }

  /** Begins the check of one object's keys. */
  void startObject() {
    objects++;
  }

  void requireFirstInObject(int number) throws BadRecordException {
    Key key = keys[number];
    if (key.lastObject == objects) {
      throw BadRecordException.ofContent(
          ErrorCode.MALFORMED_INPUT,
          "the key " + Texts.quote(key.name.getValue()) + " stands twice in one object");
    }
    key.lastObject = objects;
  }

  /** The text in UTF-8, which must have no half of a surrogate pair. */
  byte[] encode(CharBuffer text) throws BadRecordException {
    try {
      ByteBuffer bytes = encoder.encode(text);
      byte[] exact = new byte[bytes.remaining()];
      bytes.get(exact);
      return exact;
    } catch (CharacterCodingException e) {
      throw BadRecordException.ofContent(
          ErrorCode.VALUE_REFUSED,
          "a string holds \\u"
              + Integer.toHexString(text.get())
              + ", which is only half of a character");
    }
  }
}
