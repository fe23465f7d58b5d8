package dev.waybill.files.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.source.Origins;
import dev.waybill.files.format.TextStream;
import dev.waybill.files.format.json.value.BadRecordException;
import dev.waybill.files.format.json.value.BadRecordException.Fault;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.RecordFeed;
import dev.waybill.files.format.json.value.RecordFeed.Parsed;
import dev.waybill.files.format.json.value.RecordParser;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some records of a file, found but not yet parsed. */
final class JsonChunk implements RecordFeed.Chunk {

  private static final String CUT_SHORT =
      "the file is cut short, in the middle of its JSON; copy or export it again";

  private final String file;
  private final int fileIndex;
  private final Charset charset;
  private final JsonLayout layout;
  private final TextBuffers.Buffer buffer;
  private final byte[] bytes;
  private @Nullable JsonRecords records;
  private int[] bounds = new int[128];
  private long[] lines = new long[64];
  private int size;
  private int textBytes;
  private long blankLines;
  private boolean endsAbruptly;

  /** Takes over one use of the buffer. */
  JsonChunk(
      String file, int fileIndex, Charset charset, JsonLayout layout, TextBuffers.Buffer buffer) {
    this.charset = charset;
    this.file = file;
    this.fileIndex = fileIndex;
    this.layout = layout;
    this.buffer = buffer;
    bytes = buffer.bytes;
  }

  void add(int from, int to, long line) {
    if (size == lines.length) {
      lines = Arrays.copyOf(lines, 2 * size);
      bounds = Arrays.copyOf(bounds, 4 * size);
    }
    bounds[2 * size] = from;
    bounds[2 * size + 1] = to;
    lines[size++] = line;
    textBytes += to - from;
  }

  void addBlankLine() {
    blankLines++;
  }

  /** Notes that the file ends with the last record, with not even a line break after it. */
  void endAbruptly() {
    endsAbruptly = true;
  }

  int size() {
    return size;
  }

  int textBytes() {
    return textBytes;
  }

  /** The bytes from the start of the first record to the end of the last. */
  int span() {
    return size == 0 ? 0 : bounds[2 * size - 1] - bounds[0];
  }

  String file() {
    return file;
  }

  long blankLines() {
    return blankLines;
  }

  boolean isEmpty() {
    return size == 0 && blankLines == 0;
  }

  /** Parses the records. A fault that leaves the rest of the file in doubt stops the load. */
  @Override
  public Parsed parse(boolean keepsRawText) {
    records = buffer.takeRecords();
    RecordParser parser = new RecordParser(bytes, textBytes, records);
    List<Rejection> rejections = new ArrayList<>();
    addTo(parser, 0, keepsRawText, rejections);
    return new Parsed(parser.records(), rejections, blankLines, textBytes);
  }

  /**
   * Copies the text to where another parser reads it.
   *
   * @return how far it has moved
   */
  int copyTo(byte[] text, int at) {
    System.arraycopy(bytes, bounds[0], text, at, span());
    return at - bounds[0];
  }

  /**
   * @param shift how much further on the parser's source has the text
   */
  void addTo(RecordParser parser, int shift, boolean keepsRawText, List<Rejection> rejections) {
    if (size > 0) {
      TextStream.check(file, charset, bytes, bounds[0], bounds[2 * size - 1], lines[0]);
    }
    for (int i = 0; i < size; i++) {
      int from = bounds[2 * i];
      int to = bounds[2 * i + 1];
      try {
        parser.add(from + shift, to + shift, Origins.of(fileIndex, lines[i]));
      } catch (BadRecordException e) {
        Place place = Place.line(file, lines[i] + e.linesBefore());
        boolean cut = e.fault() == Fault.UNFINISHED && endsAbruptly && i == size - 1;
        if (cut && layout != JsonLayout.LINES) {
          throw cutShort(place);
        }
        if (e.fault() != Fault.CONTENT && layout != JsonLayout.LINES) {
          throw new LoadException(e.code(), place + ": " + e.reason() + "; correct it", e);
        }
        rejections.add(
            new Rejection(
                e.code(),
                place,
                null,
                cut
                    ? CUT_SHORT + ", or set the line aside with --rejects"
                    : e.reason() + "; correct it, or set such records aside with --rejects",
                keepsRawText ? new String(bytes, from, to - from, UTF_8) : null));
      }
    }
  }

  /**
   * Parses only the records that seem to have the longest fractions so far, and are sound.
   *
   * @param isCut whether the input ends before its file does
   * @return null if none seems to
   */
  @Nullable JsonRecords parseLongest(LongFractions fractions, boolean isCut) {
    RecordParser parser = null;
    int whole = isCut && endsAbruptly ? size - 1 : size;
    for (int i = 0; i < whole; i++) {
      if (fractions.hasLongest(bytes, bounds[2 * i], bounds[2 * i + 1])) {
        parser = parser != null ? parser : new RecordParser(bytes, 0);
        try {
          parser.add(bounds[2 * i], bounds[2 * i + 1], Origins.of(fileIndex, lines[i]));
        } catch (BadRecordException e) {
          // The load will report it.
        }
      }
    }
    return parser == null ? null : parser.records();
  }

  @Override
  public void release() {
    if (records != null) {
      buffer.giveBack(records);
    }
    buffer.release();
  }

  static LoadException cutShort(Place place) {
    return new LoadException(ErrorCode.MALFORMED_INPUT, place + ": " + CUT_SHORT);
  }
}
