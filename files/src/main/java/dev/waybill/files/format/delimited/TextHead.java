package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.TextStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;

/** The start of a file's text: enough to tell its dialect and find its header. */
final class TextHead {
  static final int LONGEST = 8 << 20;
  private static final int SHORTEST = 32 << 10;
  private static final int ENOUGH_LINES = 50;

  final byte[] bytes;
  final int length;
  final boolean isWholeFile;
  final Charset charset;

  private TextHead(byte[] bytes, int length, Charset charset) {
    this.bytes = bytes;
    this.length = length;
    this.isWholeFile = length < bytes.length - Bytes.SLACK;
    this.charset = charset;
  }

  /** A part of it, with a character for each byte. */
  String part(int from, int to) {
    return new String(bytes, from, to - from, ISO_8859_1);
  }

  /** Refuses what is plainly not text. */
  static TextHead read(InputFile file, FileOptions options) {
    long lines = ENOUGH_LINES + (long) Objects.requireNonNullElse(options.skip(), 0);
    try (TextStream text = TextStream.open(file, options.encoding(), consumed -> {})) {
      byte[] bytes = {};
      int length = 0;
      int size = SHORTEST / 4;
      do {
        size *= 4;
        bytes = Arrays.copyOf(bytes, size + Bytes.SLACK);
        length = text.fill(bytes, length, size);
      } while (length == size && size < LONGEST && Bytes.countLineEnds(bytes, 0, length) < lines);
      int firstLine = Bytes.lineEnd(bytes, 0, length);
      if (Bytes.find(bytes, 0, firstLine, Bytes.pattern(0)) < firstLine) {
        throw new LoadException(
            ErrorCode.MALFORMED_INPUT,
            file.name()
                + " has zero bytes in line 1, as binary files and UTF-16 text do; if it is text,"
                + " name its encoding with --encoding, such as UTF-16LE");
      }
      return new TextHead(bytes, length, text.charset());
    }
  }
}
