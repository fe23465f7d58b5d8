package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.TextStream;
import dev.waybill.files.format.delimited.DialectCandidate.Line;
import dev.waybill.files.format.header.FirstRows;
import dev.waybill.files.format.header.HeaderSearch;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out one file's {@link TextLayout} from its head. What an option settles is not guessed. */
final class LayoutSniffer {
  /** Of two that fit equally well, the one less likely to occur in values comes first. */
  private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");

  private final InputFile file;
  private final FileOptions options;
  private final ReadRequest request;

  /** The names of the table's columns, if it has any yet. */
  private final Set<String> existing;

  private final TextHead head;
  private final List<String> notices = new ArrayList<>();
  private int offset;
  private int skipped;
  private boolean hasHeader;
  private @Nullable AssumedHeader assumedHeader;

  LayoutSniffer(InputFile file, FileOptions options, ReadRequest request) {
    this.request = request;
    this.existing = request.targetTypes().keySet();
    this.file = file;
    this.options = options;
    this.head = TextHead.read(file, options);
  }

  TextLayout sniff(int index) {
    String announced = announcedDelimiter();
    int skip = Math.max(Objects.requireNonNullElse(options.skip(), 0), announced == null ? 0 : 1);
    for (; skipped < skip && offset < head.length; skipped++) {
      int end = Bytes.lineEnd(head.bytes, offset, head.length);
      offset = Bytes.afterLineEnd(head.bytes, end, head.length);
    }
    String given = options.delimiter() != null ? options.delimiter() : announced;
    DialectCandidate chosen = given != null ? read(given) : choose();
    if (chosen.lines.isEmpty()) {
      throw noRecord();
    }
    Line top = chosen.top();
    TextStream.check(file.name(), head.charset, head.bytes, offset, top.next(), skipped + 1);
    hasHeader = options.header() != null ? options.header() : startsWithNames(chosen);
    check(top);
    if (chosen.first > 0) {
      notices.add(
          chosen.search.notice(Place.line(file.name(), top.number()), chosen.first, hasHeader));
    }
    if (hasHeader) {
      noteDoubts(chosen);
    }
    int width = hasHeader ? chosen.rowWidth(chosen.first) : top.width();
    return new TextLayout(
        index,
        file,
        head.charset,
        chosen.dialect,
        hasHeader,
        names(top, Math.min(width, top.width())),
        width,
        hasHeader ? top.next() : top.start(),
        hasHeader ? top.nextNumber() : top.number(),
        skipped + chosen.first,
        top.blanksAbove(),
        head.isWholeFile ? head.length : Integer.MAX_VALUE,
        options.keepEmptyRows() || (hasHeader && chosen.quotesOnlyNames()),
        assumedHeader,
        List.copyOf(notices));
  }

  private boolean startsWithNames(DialectCandidate chosen) {
    List<String> cells = chosen.top().cells();
    if (cells.stream().allMatch(cell -> existing.contains(existingName(cell)))) {
      return true;
    }
    Place place = Place.line(file.name(), chosen.top().number());
    FirstRows rows = chosen.search.rowsFrom(chosen.first);
    FirstRows.Content content = rows.content();
    if (content != FirstRows.Content.NAMES && chosen.setsNamesApart()) {
      assumedHeader = new AssumedHeader(place, cells, List.of());
      content = FirstRows.Content.NAMES;
    } else {
      assumedHeader = rows.assumedHeader(place, options).orElse(null);
    }
    if (assumedHeader != null && options.columnNames().size() >= cells.size()) {
      // No name of the table would show that a row was taken for the header.
      FirstRows.requireSure(assumedHeader, options.columnNames(), 0, request);
      assumedHeader = null;
    }
    content.notice(place).ifPresent(notices::add);
    return content != FirstRows.Content.DATA;
  }

  /** A header's cell, with any spaces that the table's column has around that name. */
  private String existingName(String cell) {
    return existing.contains(cell)
        ? cell
        : existing.stream().filter(name -> name.strip().equals(cell)).findFirst().orElse(cell);
  }

  /** The delimiter that a first line such as Excel's {@code sep=;} names. */
  private @Nullable String announcedDelimiter() {
    int end = Bytes.lineEnd(head.bytes, 0, Math.min(head.length, 1024));
    String line = new String(head.bytes, 0, end, UTF_8).replace("\"", "");
    if (line.length() < 5 || !line.regionMatches(true, 0, "sep=", 0, 4)) {
      return null;
    }
    String delimiter = line.substring(4, 5);
    return line.substring(4).replace(delimiter, "").isBlank() ? delimiter : null;
  }

  /** Reads the head with this delimiter, and with a pad after it if every row has one. */
  private DialectCandidate read(String delimiter) {
    Dialect dialect = Dialect.of(delimiter, options);
    boolean titles = HeaderSearch.isWanted(options);
    if (!delimiter.contains(" ") && occurs(delimiter + " ")) {
      DialectCandidate padded =
          new DialectCandidate(dialect.withPadding(true), head, offset, skipped + 1, titles);
      if (padded.width() > 1 && isPadded(padded)) {
        return padded;
      }
    }
    return new DialectCandidate(dialect, head, offset, skipped + 1, titles);
  }

  private static boolean isPadded(DialectCandidate candidate) {
    int width = candidate.rowWidth(candidate.first);
    return candidate.top().hasPad()
        && !candidate.top().lacksPad()
        && candidate.below(candidate.first).stream()
            .noneMatch(row -> row.lacksPad() && row.width() == width);
  }

  private boolean occurs(String text) {
    byte[] wanted = text.getBytes(UTF_8);
    long pattern = Bytes.pattern(wanted[0]);
    int at = Bytes.find(head.bytes, offset, head.length, pattern);
    while (at < head.length && !Bytes.startsWith(head.bytes, at, head.length, wanted)) {
      at = Bytes.find(head.bytes, at + 1, head.length, pattern);
    }
    return at < head.length;
  }

  /**
   * Only a delimiter that splits the header counts, so that a stray one in a row decides nothing.
   */
  private DialectCandidate choose() {
    List<DialectCandidate> splitting = new ArrayList<>();
    for (String delimiter : DELIMITERS) {
      DialectCandidate candidate = occurs(delimiter) ? read(delimiter) : null;
      if (candidate != null && candidate.width() > 1) {
        splitting.add(candidate);
      }
    }
    // If one delimiter fits every line, other delimiters inside values do not turn the header into
    // a title.
    if (splitting.stream().anyMatch(DialectCandidate::fitsEveryLine)) {
      splitting.removeIf(candidate -> candidate.first > 0);
    }
    DialectCandidate best = null;
    for (DialectCandidate candidate : splitting) {
      best = best == null || score(candidate) > score(best) ? candidate : best;
    }
    if (best == null) {
      return read(hintedDelimiter());
    }
    for (DialectCandidate other : splitting) {
      if (other != best
          && other.first == best.first
          && other.agreement() == 1
          && !other.below(other.first).isEmpty()
          && !best.dialect.delimiter().equals(hintedDelimiter())) {
        notices.add(
            "%s is read as separated by %s, though %s fit too; --delimiter settles it"
                .formatted(
                    file.name(), best.dialect.delimiterName(), other.dialect.delimiterName()));
      }
    }
    return best;
  }

  /**
   * Ranks by, in this order: most rows agreeing with the header, its quotes being sound, the file's
   * name, the number of columns, and how many rows agree. So one ragged row changes no choice.
   */
  private double score(DialectCandidate candidate) {
    String delimiter = candidate.dialect.delimiter();
    boolean hinted = !delimiter.equals(",") && delimiter.equals(hintedDelimiter());
    return (candidate.agreement() >= 0.5 ? 4e6 : 0)
        + (candidate.top().fault() == RecordCursor.Fault.NONE ? 2e6 : 0)
        + (hinted ? 1e6 : 0)
        + Math.min(candidate.width(), ReadLimits.MOST_COLUMNS)
        + candidate.agreement() / 2;
  }

  private String hintedDelimiter() {
    String format = options.format() == null ? "" : options.format();
    String name = (file.name() + "." + format + ".").toLowerCase(Locale.ROOT);
    return name.contains(".tsv.") || name.contains(".tab.")
        ? "\t"
        : name.contains(".psv.") ? "|" : ",";
  }

  private LoadException noRecord() {
    if (!head.isWholeFile) {
      return new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          file.name()
              + ": its first record does not end within the first "
              + (head.length >> 10)
              + " KB; check that the file is delimited text, and that its quotes are closed");
    }
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        skipped > 0
            ? file.name() + " has nothing below line " + skipped + "; check the file and --skip"
            : file.name() + " is empty, without even a header; check the export that made it");
  }

  private void check(Line top) {
    Place place = Place.line(file.name(), top.number());
    if (top.width() > ReadLimits.MOST_COLUMNS) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          place
              + ": "
              + Texts.count(top.width(), "field")
              + " are more than the limit of "
              + Texts.count(ReadLimits.MOST_COLUMNS, "column")
              + "; check the delimiter and the line ends, or split the file");
    }
    if (hasHeader && top.fault() != RecordCursor.Fault.NONE) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          place
              + ": a quote in the header is not closed where its name ends; correct it, or name the"
              + " dialect with --delimiter, --quote, --escape or --skip");
    }
    if (options.columnNames().size() > top.width()) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          place
              + ": "
              + Texts.count(options.columnNames().size(), "column name")
              + " were given for "
              + Texts.count(top.width(), "field")
              + "; give no more names than the file has columns");
    }
  }

  private void noteDoubts(DialectCandidate chosen) {
    Line top = chosen.top();
    Place place = Place.line(file.name(), top.number());
    if (options.quote() == null
        && top.cells().stream().allMatch(name -> name.startsWith("'") && name.endsWith("'"))) {
      notices.add(place + " has names in apostrophes; if they are quotes, pass --quote \"'\"");
    }
    if (top.width() == 1 && options.delimiter() == null) {
      noteUnusedDelimiter(chosen);
    }
  }

  private void noteUnusedDelimiter(DialectCandidate chosen) {
    List<Line> rows = chosen.below(chosen.first);
    for (String delimiter : DELIMITERS) {
      long holding = rows.stream().filter(row -> row.cells().get(0).contains(delimiter)).count();
      if (holding * 2 > rows.size() && !delimiter.equals(chosen.dialect.delimiter())) {
        notices.add(
            file.name()
                + " is read as one column, though most rows hold "
                + Dialect.of(delimiter, options).delimiterName()
                + "; if it starts with a title, pass --skip with the number of lines above the"
                + " header");
      }
    }
  }

  private List<String> names(Line top, int count) {
    List<String> names = new ArrayList<>(options.columnNames());
    for (int i = names.size(); i < count; i++) {
      names.add(hasHeader ? existingName(top.cells().get(i)) : "column_" + (i + 1));
    }
    return List.copyOf(names.subList(0, count));
  }
}
