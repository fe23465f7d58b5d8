package dev.waybill.postgresql.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a database's text arrives, and how it becomes UTF-8. */
public final class ServerEncoding implements Serializable {
  /** The server sends UTF-8. */
  public static final ServerEncoding CONVERTED = new ServerEncoding("UTF8", null);

  /** The database holds any bytes, which are taken for UTF-8. */
  public static final ServerEncoding UNDECLARED = new ServerEncoding("SQL_ASCII", null);

  private static final int LONGEST_CHARACTER = 4;

  private final String name;
  private final @Nullable Map<Integer, byte[]> characters;

  private ServerEncoding(String name, @Nullable Map<Integer, byte[]> characters) {
    this.name = name;
    this.characters = characters;
  }

  /**
   * An encoding that extends ASCII.
   *
   * @param characters the UTF-8 of each character beyond ASCII, by its {@link #code}
   */
  public static ServerEncoding of(String name, Map<Integer, byte[]> characters) {
    return new ServerEncoding(name, characters);
  }

  /** A character's bytes as one number. */
  public static int code(byte[] character) {
    int code = 0;
    for (byte each : character) {
      code = code << Byte.SIZE | Byte.toUnsignedInt(each);
    }
    return code;
  }

  /** Whether text is to be read as the bytes that are stored. */
  public boolean isRaw() {
    return !name.equals(CONVERTED.name);
  }

  /** The SQL that gives a text as the bytes that this class reads. */
  public String bytesOf(String sql) {
    // Unlike convert_to, the cast passes bytes that are not well formed in the encoding.
    return (isRaw()
            ? "replace(%s::text COLLATE \"C\", '\\', '\\\\')::bytea"
            : "convert_to(%s, 'UTF8')")
        .formatted(sql);
  }

  public boolean isText(byte[] bytes) {
    return toUtf8(bytes, 0, bytes.length, new ByteArrayOutputStream()) == bytes.length;
  }

  /** The text, with each byte that is no character spelled like {@code \xE9}. */
  public String escape(byte[] bytes) {
    return escape(bytes, 0, bytes.length);
  }

  private String escape(byte[] bytes, int from, int to) {
    if (characters == null) {
      return Utf8.escape(bytes, from, to);
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int at = toUtf8(bytes, from, to, out); at < to; at = toUtf8(bytes, at, to, out)) {
      // In EUC, the rest of a character would be mistaken for the start of the next.
      do {
        out.writeBytes(
            ("\\x" + HexFormat.of().withUpperCase().toHexDigits(bytes[at++])).getBytes(UTF_8));
      } while (name.startsWith("EUC") && at < to && bytes[at] < 0);
    }
    return out.toString(UTF_8);
  }

  /** Converts up to the first byte that is no character, and returns its index or else the end. */
  int toUtf8(byte[] bytes, int from, int to, ByteArrayOutputStream out) {
    if (characters == null) {
      int end = Utf8.skipValid(bytes, from, to);
      out.write(bytes, from, end - from);
      return end;
    }
    for (int at = from; ; ) {
      int start = Utf8.skipAscii(bytes, at, to);
      out.write(bytes, at, start - at);
      byte[] character = null;
      int code = 0;
      for (at = start; character == null && at < Math.min(to, start + LONGEST_CHARACTER); at++) {
        code = code << Byte.SIZE | Byte.toUnsignedInt(bytes[at]);
        character = characters.get(code);
      }
      if (character == null) {
        return start;
      }
      out.writeBytes(character);
    }
  }

  UnfitValue refusal(String column, byte[] bytes, int from, int to) {
    String text = escape(bytes, from, to);
    String quoted = '"' + column.replace("\"", "\"\"") + '"';
    return UnfitValue.noText(
        Texts.quote(text)
            + Texts.printable(
                characters == null
                    ? " is not UTF-8, and the database names no encoding; if it is WIN1252, read it in --select as convert_from(convert(convert_to(%s::text, 'SQL_ASCII'), 'WIN1252', 'UTF8'), 'UTF8')"
                        .formatted(quoted)
                    : " has bytes that are no character of %s; read its bytes in --select as %s"
                        .formatted(name, bytesOf(quoted))),
        text);
  }
}
