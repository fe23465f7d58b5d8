package dev.waybill.postgresql.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads the table of contents of pg_dump's custom format. Unlike a script, it has each object's SQL
 * apart, and says what each depends on.
 */
final class DumpArchive {

  private static final int OLDEST_MINOR = 14;
  private static final int FIRST_WITH_COMPRESSION_BYTE = 15;
  private static final int FIRST_WITH_RELATION_KIND = 16;
  private static final int NEWEST_MINOR = 16;
  private static final int DATE_PARTS = 7;

  private final ByteBuffer bytes;
  private final int minor;
  private final int integerBytes;
  private final int offsetBytes;

  DumpArchive(byte[] archive) {
    bytes = ByteBuffer.wrap(archive);
    bytes.position("PGDMP".length());
    int major = bytes.get();
    minor = bytes.get();
    if (major != 1 || minor < OLDEST_MINOR || minor > NEWEST_MINOR) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "pg_dump wrote an archive of version %s.%s, which Waybill does not know; name that of PostgreSQL 13 to 18 in %s"
              .formatted(major, minor, PgDump.VARIABLE));
    }
    bytes.get(); // revision
    integerBytes = bytes.get();
    offsetBytes = bytes.get();
    bytes.get(); // format
  }

  List<DumpEntry> entries() {
    if (minor >= FIRST_WITH_COMPRESSION_BYTE) {
      bytes.get();
    } else {
      integer();
    }
    IntStream.range(0, DATE_PARTS).forEach(part -> integer());
    skipTexts(3); // the database, and the versions of the server and of pg_dump
    return Stream.generate(this::entry).limit(integer()).toList();
  }

  private DumpEntry entry() {
    int id = integer();
    integer(); // whether it has rows
    skipTexts(1); // its catalog
    long oid = Long.parseLong(text());
    String tag = text();
    String type = text();
    integer(); // section
    String sql = text();
    String drop = text();
    skipTexts(1); // its COPY
    String schema = text();
    String tablespace = text();
    String accessMethod = text();
    if (minor >= FIRST_WITH_RELATION_KIND) {
      integer();
    }
    String owner = text();
    skipTexts(1); // whether it has oids
    List<Integer> needs =
        Stream.generate(this::text)
            .takeWhile(need -> !need.isEmpty())
            .map(Integer::valueOf)
            .toList();
    bytes.position(bytes.position() + 1 + offsetBytes); // where its rows are
    return new DumpEntry(
        id, oid, tag, type, sql, drop, schema, tablespace, accessMethod, owner, needs);
  }

  private int integer() {
    boolean negative = bytes.get() != 0;
    int value = 0;
    for (int i = 0; i < integerBytes; i++) {
      value |= (bytes.get() & 0xFF) << (Byte.SIZE * i);
    }
    return negative ? -value : value;
  }

  /** Empty for NULL. */
  private String text() {
    byte[] text = new byte[Math.max(0, integer())];
    bytes.get(text);
    return new String(text, UTF_8);
  }

  private void skipTexts(int count) {
    IntStream.range(0, count).forEach(each -> text());
  }
}
