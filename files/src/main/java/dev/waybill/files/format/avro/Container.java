package dev.waybill.files.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Origins;
import dev.waybill.files.format.InputFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file's header, and its blocks while they are still packed. The library's own reader unpacks
 * them on one thread, allocates whatever size they claim, and takes a cut block for the end.
 */
final class Container implements AutoCloseable {
  private static final int LARGEST_HEADER = 16 << 20;
  private static final int BUFFER_BYTES = 1 << 16;

  /**
   * Some rows as they are stored.
   *
   * @param size the bytes of {@code packed}
   * @param held whether those are in memory. If not, they must be read before the next block is
   */
  record Block(long firstRow, long rows, long size, InputStream packed, boolean held) {}

  private final String name;
  private final InputStream content;
  private final BinaryDecoder decoder;
  private final long largestHeld;
  private final byte[] sync = new byte[DataFileConstants.SYNC_SIZE];
  private final Schema schema;
  private final Codec codec;
  private long headerRoom = LARGEST_HEADER;
  private @Nullable BoundedInputStream streamed;
  private long rows;

  Container(InputFile file, LongConsumer progress, LoadContext context) {
    name = file.name();
    largestHeld = context.batchBytes();
    try {
      content = new BufferedInputStream(file.open(progress), BUFFER_BYTES);
    } catch (IOException e) {
      throw LoadException.ofFile(
          ErrorCode.SOURCE_FAILED, "cannot read " + Texts.printable(name), e);
    }
    decoder = DecoderFactory.get().directBinaryDecoder(content, null);
    try {
      Map<String, String> header = readHeader();
      codec = Codec.named(header.getOrDefault(DataFileConstants.CODEC, "null"), name);
      schema = parse(header.getOrDefault(DataFileConstants.SCHEMA, ""));
    } catch (IOException | RuntimeException e) {
      close();
      throw damaged(name, "in its header", e);
    }
  }

  private Map<String, String> readHeader() throws IOException {
    if (!Arrays.equals(read(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
      throw new IOException("the mark of a container file is missing");
    }
    Map<String, String> header = new HashMap<>();
    for (long count = decoder.readMapStart(); count > 0; count = decoder.mapNext()) {
      for (long i = 0; i < count; i++) {
        String key = headerText();
        String value = headerText();
        if (key.equals(DataFileConstants.CODEC) || key.equals(DataFileConstants.SCHEMA)) {
          header.put(key, value);
        }
      }
    }
    decoder.readFixed(sync);
    return header;
  }

  private String headerText() throws IOException {
    long length = decoder.readLong();
    if (length < 0 || length > headerRoom) {
      throw new IOException("a length is negative, or beyond " + Texts.size(LARGEST_HEADER));
    }
    headerRoom -= length;
    return new String(read((int) length), UTF_8);
  }

  /** Takes what other languages' writers allow: any names, and defaults of another type. */
  private static Schema parse(String json) throws IOException {
    try {
      return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(json);
    } catch (RuntimeException | StackOverflowError e) {
      throw new IOException("the schema is not valid: " + e.getMessage());
    }
  }

  Schema schema() {
    return schema;
  }

  Codec codec() {
    return codec;
  }

  /** Null at the end of the file. */
  @Nullable Block next() {
    try {
      if (streamed != null) {
        content.skipNBytes(streamed.getRemaining());
        streamed = null;
        requireSync();
      }
      content.mark(1);
      if (content.read() < 0) {
        return null;
      }
      content.reset();
      return readBlock();
    } catch (IOException | RuntimeException e) {
      throw damaged(name, "after " + Texts.count(rows, "row"), e);
    }
  }

  private Block readBlock() throws IOException {
    long count = decoder.readLong();
    long size = decoder.readLong();
    if (count < 0 || size < 0 || count >= (1L << Origins.NUMBER_BITS) - rows) {
      throw new IOException("a block has an impossible size");
    }
    InputStream packed;
    if (size <= largestHeld) {
      packed = new ByteArrayInputStream(read((int) size));
      requireSync();
    } else {
      streamed =
          BoundedInputStream.builder()
              .setInputStream(content)
              .setMaxCount(size)
              .setPropagateClose(false)
              .get();
      packed = streamed;
    }
    rows += count;
    return new Block(rows - count + 1, count, size, packed, streamed == null);
  }

  private void requireSync() throws IOException {
    if (!Arrays.equals(read(sync.length), sync)) {
      throw new IOException("a block does not end with the file's sync marker");
    }
  }

  private byte[] read(int length) throws IOException {
    byte[] bytes = new byte[length];
    decoder.readFixed(bytes);
    return bytes;
  }

  /** What a failure to read a file means, unless it has been told already. */
  static LoadException damaged(String file, String where, Exception failure) {
    if (failure instanceof LoadException told) {
      return told;
    }
    String cause =
        failure instanceof EOFException
            ? "the bytes end too soon"
            : Texts.shorten(requireNonNullElse(failure.getMessage(), "damaged"), 200);
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        Texts.printable(
            "%s cannot be read as Avro (%s, %s); if it is damaged or cut short, copy or export it again"
                .formatted(file, where, cause)),
        failure);
  }

  @Override
  public void close() {
    try {
      content.close();
    } catch (IOException e) {
      // The file was only read, so nothing is lost.
    }
  }
}
