package dev.waybill.files.format;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.batch.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A file's text as UTF-8 that is yet to be checked, without its byte order mark. */
public final class TextStream implements AutoCloseable {
  /** Larger reads make the JDK allocate, and leave the processor's cache. */
  private static final int LONGEST_READ = 256 << 10;

  private final String name;
  private final InputStream in;
  private final Charset charset;

  private TextStream(String name, InputStream in, Charset charset) {
    this.name = name;
    this.in = in;
    this.charset = charset;
  }

  /** A byte order mark overrules {@code encoding}, which overrules UTF-8. */
  public static TextStream open(InputFile file, @Nullable Charset encoding, LongConsumer progress) {
    try {
      PushbackInputStream in = new PushbackInputStream(file.open(progress), 4);
      try {
        byte[] first = in.readNBytes(4);
        Charset marked = markedCharset(HexFormat.of().formatHex(first));
        int mark = marked == null ? 0 : "\uFEFF".getBytes(marked).length;
        in.unread(first, mark, first.length - mark);
        Charset charset = marked != null ? marked : Objects.requireNonNullElse(encoding, UTF_8);
        return new TextStream(
            file.name(), charset.equals(UTF_8) ? in : new Transcoder(in, charset), charset);
      } catch (IOException | RuntimeException e) {
        in.close();
        throw e;
      }
    } catch (IOException e) {
      throw failure(file.name(), e);
    }
  }

  private static @Nullable Charset markedCharset(String hex) {
    if (hex.equals("fffe0000") || hex.equals("0000feff")) {
      return Charset.forName(hex.startsWith("ff") ? "UTF-32LE" : "UTF-32BE");
    }
    if (hex.startsWith("efbbbf")) {
      return UTF_8;
    }
    return hex.startsWith("fffe") ? UTF_16LE : hex.startsWith("feff") ? UTF_16BE : null;
  }

  /** The same text, of which a filter gives only some. */
  public TextStream through(UnaryOperator<InputStream> filter) {
    return new TextStream(name, filter.apply(in), charset);
  }

  /** For a parser that takes a stream. It is closed with this one. */
  public InputStream stream() {
    return in;
  }

  public Charset charset() {
    return charset;
  }

  /**
   * Fills a range of the buffer, and returns the index reached: less than {@code to} at the end.
   */
  public int fill(byte[] buffer, int from, int to) {
    try {
      int at = from;
      while (at < to) {
        int count = in.read(buffer, at, Math.min(to - at, LONGEST_READ));
        if (count < 0) {
          break;
        }
        at += count;
      }
      return at;
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  /** Refuses text that this stream gave, starting at {@code firstLine}, if it is not valid. */
  public static void check(
      String file, Charset charset, byte[] bytes, int from, int to, long firstLine) {
    int valid = Utf8.skipValid(bytes, from, to);
    if (valid < to) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          Place.line(file, firstLine + Bytes.countLineEnds(bytes, from, valid))
              + ": the text is not valid "
              + charset.name()
              + "; name the file's encoding with --encoding"
              + (charset.equals(UTF_8) ? EncodingSamples.of(bytes, from, valid, to) : ""));
    }
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  private static LoadException failure(String name, IOException cause) {
    return LoadException.ofFile(ErrorCode.SOURCE_FAILED, "cannot read " + name, cause);
  }
}
