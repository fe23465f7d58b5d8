package dev.waybill.engine.format.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.engine.format.FileOptions;
import dev.waybill.engine.format.InputFile;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The start of a file's text: enough to tell its dialect and find its header. */
final class Head {
  static final int LONGEST = 8 << 20;
  private static final int SHORTEST = 32 << 10;
  private static final int ENOUGH_LINES = 50;

  final byte[] bytes;
  final int length;
  final boolean isWholeFile;
  final Charset charset;

  private Head(byte[] bytes, int length, Charset charset) {
    this.bytes = bytes;
    this.length = length;
    this.isWholeFile = length < bytes.length - Bytes.SLACK;
    this.charset = charset;
  }

  /** Refuses what is plainly not delimited text. */
  static Head read(InputFile file, FileOptions options) {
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
      String other = otherContent(new String(bytes, 0, Math.min(length, 512), ISO_8859_1));
      if (other != null) {
        throw new LoadException(ErrorCode.MALFORMED_INPUT, file.name() + " " + other);
      }
      return new Head(bytes, length, text.charset());
    }
  }

  private static @Nullable String otherContent(String start) {
    if (start.startsWith("\u00D0\u00CF\u0011\u00E0")) {
      return "is an old or encrypted Excel file, not delimited text; save it as xlsx or CSV";
    }
    if (start.startsWith("%PDF-")) {
      return "is a PDF document, not delimited text; export the table as CSV";
    }
    String markup = start.stripLeading().toLowerCase(Locale.ROOT);
    if (Stream.of("<!doctype", "<html", "<?xml", "<table").anyMatch(markup::startsWith)) {
      return "holds HTML or XML, not delimited text; check that the download or export succeeded";
    }
    String firstLine = start.lines().findFirst().orElse("");
    if (firstLine.indexOf(0) >= 0) {
      return "has zero bytes in line 1, as binary files and UTF-16 text do; if it is text, name its"
          + " encoding with --encoding, such as UTF-16LE";
    }
    return null;
  }
}
