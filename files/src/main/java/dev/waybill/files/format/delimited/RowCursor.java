package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.TextStream;
import dev.waybill.files.format.delimited.Chunker.Chunk;
import dev.waybill.files.format.header.LastRow;
import dev.waybill.files.format.notation.ByteText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A cursor over the records of a chunk that are rows of the table. It accounts for the others. */
final class RowCursor {
  private static final int LONGEST_SHOWN = 400;
  private static final int BYTE_ORDER_MARK = 0xEFBBBF;

  final RecordCursor record;
  long blankLines;
  long separatorRows;
  long comments;
  long repeatedHeaders;

  /** The first row whose quotes, though sound, enclose what look like other rows. */
  @Nullable Place suspectQuote;

  private final TextLayout layout;
  private final boolean padsShortRows;
  private final boolean keepsEmptyRows;
  private final boolean setsAside;
  private final Consumer<Rejection> rejections;
  private final int columns;

  /** Empty if no line is to be taken for a repeated one. */
  private final byte[] header;

  private final boolean endsFile;

  /** Where the blank lines that end the file start, if they are in this chunk. */
  private final int trailingBlanks;

  // The latest row's start and line, and where the record behind it starts.
  private int lastStart;
  private long lastLine;
  private int afterLast = -1;

  RowCursor(
      TextLayout layout,
      Chunk chunk,
      FileOptions options,
      boolean setsAside,
      Consumer<Rejection> rejections) {
    TextStream.check(
        layout.file().name(), layout.charset(), chunk.bytes, chunk.from, chunk.to, chunk.firstLine);
    this.layout = layout;
    padsShortRows = options.padShortRows();
    keepsEmptyRows = layout.rules().keepsEmptyRows();
    this.setsAside = setsAside;
    this.rejections = rejections;
    header = requireNonNullElse(layout.rules().header(), "").getBytes(ISO_8859_1);
    endsFile = chunk.isLast;
    columns = layout.names().size();
    record =
        new RecordCursor(
            layout.dialect(), chunk.bytes, chunk.from, chunk.to, chunk.firstLine, layout.width());
    int at = chunk.to;
    while (chunk.isLast
        && at > chunk.from
        && (chunk.bytes[at - 1] == '\n' || chunk.bytes[at - 1] == '\r')) {
      at--;
    }
    trailingBlanks = at;
  }

  boolean next() {
    while (record.next()) {
      if (record.isComment) {
        comments++;
      } else if (holdsNoRow()) {
        blankLines += record.fieldCount == 1 ? 1 : 0;
        separatorRows += record.fieldCount == 1 ? 0 : 1;
      } else if (repeatsHeader()) {
        repeatedHeaders++;
      } else if (record.fault != RecordCursor.Fault.NONE) {
        refuseQuote();
      } else if (!hasRightWidth()) {
        refuseWidth();
      } else if (layout.rules().quotesValues() && record.mayLackDelimiterBeforeQuote()) {
        reject(
            "a quote opens in the middle of a value in "
                + excerpt()
                + "; put the delimiter before it, or set the row aside with --rejects");
      } else {
        if (record.spansLines() && suspectQuote == null && areAllLinesLikeRows()) {
          suspectQuote = place();
        }
        lastStart = record.start;
        lastLine = record.line;
        afterLast = record.position();
        return true;
      }
    }
    return false;
  }

  /** Once all rows are read: a doubt about the file's last, if that is in this chunk. */
  Optional<String> lastRowNotice() {
    if (!endsFile || afterLast < trailingBlanks) {
      return Optional.empty();
    }
    RecordCursor last =
        new RecordCursor(layout.dialect(), record.bytes, lastStart, afterLast, lastLine, columns);
    last.next();
    List<String> cells = new ArrayList<>();
    for (int field = 0; field < Math.min(columns, last.fieldCount); field++) {
      if (!last.isBlank(field)) {
        last.select(last.slice(field));
        cells.add(ByteText.excerpt(last.value, last.valueFrom, last.valueTo));
      }
    }
    return LastRow.notice(Place.line(layout.file().name(), lastLine), cells, columns);
  }

  long origin() {
    return Origins.of(layout.index(), record.line);
  }

  Place place() {
    return Place.line(layout.file().name(), record.line);
  }

  /** Sets the record aside or, if the load sets none aside, refuses it. */
  private void reject(String reason) {
    ErrorCode code = ErrorCode.MALFORMED_INPUT;
    if (!setsAside) {
      throw LoadException.of(new Rejection(code, place(), null, reason, null));
    }
    rejections.accept(new Rejection(code, place(), null, reason, record.rawText()));
  }

  private boolean holdsNoRow() {
    if (keepsEmptyRows && record.fieldCount == layout.width()) {
      return false;
    }
    boolean oneColumn = layout.width() == 1 && record.fieldCount == 1;
    return oneColumn ? record.start >= trailingBlanks : record.isBare() || record.isEmptyQuotes();
  }

  private boolean repeatsHeader() {
    int from = record.end - header.length;
    // Each of the files that were joined may have begun with a byte order mark.
    return (from == record.start
            || (from == record.start + 3
                && ByteText.isAt(record.bytes, record.start, record.end, BYTE_ORDER_MARK)))
        && header.length > 0
        && Bytes.startsWith(record.bytes, from, record.end, header);
  }

  private boolean hasRightWidth() {
    if (record.fieldCount > layout.width()) {
      return false;
    }
    return (record.fieldCount == layout.width() || padsShortRows)
        && (record.fieldCount <= columns || record.isBlank(columns));
  }

  private void refuseQuote() {
    String remedy =
        quoteRemedy("double the quotes inside it, or pass --quote '' if none is special");
    if (swallowsOnlyRows()) {
      record.cutAtFirstLine();
      reject(
          "a quote that opens in "
              + excerpt()
              + " is not closed on its line; "
              + quoteRemedy("close it, or set the row aside with --rejects"));
      return;
    }
    if (record.fault == RecordCursor.Fault.UNCLOSED_QUOTE) {
      throw swallowing("is never closed");
    }
    if (record.spansLines()) {
      throw swallowing("runs on to line " + (record.nextLine() - 1) + ", where text follows it");
    }
    reject("a quoted value goes on after its closing quote in " + excerpt() + "; " + remedy);
  }

  /**
   * Whether a quote runs on into lines that are each a sound row, and is then closed wrongly. Only
   * its own line is at fault then. One that is never closed may be where the file was cut.
   */
  private boolean swallowsOnlyRows() {
    if (record.fault != RecordCursor.Fault.TEXT_AFTER_QUOTE
        || !record.spansLines()
        || columns < 2) {
      return false;
    }
    int second =
        Bytes.afterLineEnd(
            record.bytes, Bytes.lineEnd(record.bytes, record.start, record.end), record.end);
    RecordCursor lines = new RecordCursor(layout.dialect(), record.bytes, second, record.end, 0, 0);
    while (lines.next()) {
      if (lines.fault != RecordCursor.Fault.NONE
          || lines.strayQuotes > 0
          || lines.spansLines()
          || lines.fieldCount != layout.width()) {
        return false;
      }
    }
    return true;
  }

  private void refuseWidth() {
    if (record.spansLines() && linesLikeRows() > 1) {
      throw swallowing("runs on to line " + (record.nextLine() - 1) + ", over what look like rows");
    }
    String remedy;
    if (layout.rules().widthRemedy() != null) {
      remedy = layout.rules().widthRemedy();
    } else if (record.fieldCount == 1 && columns > 2) {
      remedy =
          "if it is a note, set it aside with --rejects; if it is a row, pass --pad-short-rows";
    } else if (record.fieldCount < layout.width()) {
      remedy = "fill it with NULL by --pad-short-rows, or set it aside with --rejects";
    } else if (layout.width() == 1) {
      remedy =
          "pass --skip %s if the file starts with a title, or --delimiter ';' if it has one column"
              .formatted(Math.max(1, layout.dataLine() - 1));
    } else {
      remedy = "quote values that hold the delimiter, or set the row aside with --rejects";
    }
    if (record.line == layout.dataLine()
        && layout.width() > 1
        && layout.rules().widthRemedy() == null) {
      remedy += ", or pass --skip if the header is further down";
    }
    reject(
        "the row has "
            + Texts.count(record.fieldCount, "field")
            + " instead of "
            + (record.fieldCount == layout.width() ? columns : layout.width())
            + ": "
            + excerpt()
            + "; "
            + quoteRemedy(remedy));
  }

  /** Nobody can say which rows such a quote took in, so they cannot be set aside. */
  private LoadException swallowing(String what) {
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        place()
            + ": a quote that opens in "
            + excerpt()
            + " "
            + what
            + "; "
            + quoteRemedy("close it, or pass --quote '' if no quote is special"));
  }

  private String quoteRemedy(String otherwise) {
    Dialect dialect = layout.dialect();
    for (int at = record.start + 1; dialect.escape() == Dialect.NONE && at < record.end; at++) {
      if (record.bytes[at] == dialect.quote() && record.bytes[at - 1] == '\\') {
        return "if a backslash escapes quotes in this file, pass --escape '\\'";
      }
    }
    return otherwise;
  }

  private String excerpt() {
    int end = Bytes.lineEnd(record.bytes, record.start, record.end);
    int length = Math.min(end - record.start, LONGEST_SHOWN);
    return Texts.quote(new String(record.bytes, record.start, length, UTF_8));
  }

  private boolean areAllLinesLikeRows() {
    // Each such line takes a row's delimiters, and most records with a long text have too few.
    long lines = record.nextLine() - record.line;
    return record.delimiters() >= lines * (layout.width() - 1) && linesLikeRows() == lines;
  }

  /** How many of the record's lines would be rows if no quote were special. */
  private int linesLikeRows() {
    if (layout.width() == 1) {
      return 0;
    }
    Dialect unquoted =
        new Dialect(layout.dialect().delimiter(), Dialect.NONE, Dialect.NONE, "", false);
    RecordCursor lines = new RecordCursor(unquoted, record.bytes, record.start, record.end, 0, 0);
    int count = 0;
    while (lines.next()) {
      count += lines.fieldCount == layout.width() ? 1 : 0;
    }
    return count;
  }
}
