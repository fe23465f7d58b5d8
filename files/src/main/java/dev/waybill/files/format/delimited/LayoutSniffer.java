package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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
import dev.waybill.files.format.header.FirstRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out one file's {@link TextLayout} from its head. What an option settles is not guessed. */
final class LayoutSniffer {
  /** Of two that fit equally well, the one less likely to occur in values comes first. */
  static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");

  private final InputFile file;
  private final Layouts table;
  private final FileOptions options;
  private final ReadRequest request;

  /** The names of the table's columns, if it has any yet. */
  private final Set<String> existing;

  private final TextHead head;
  private final List<String> notices = new ArrayList<>();
  private int offset;
  private int skipped;
  private boolean hasHeader;

  LayoutSniffer(InputFile file, Layouts table) {
    this.table = table;
    this.request = table.request;
    this.existing = request.targetTypes().keySet();
    this.file = file;
    this.options = table.options;
    this.head = TextHead.read(file, options);
  }

  private DialectCandidate readHead() {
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
    return chosen;
  }

  TextLayout sniff(int index) {
    DialectCandidate chosen = readHead();
    HeadLine top = chosen.top();
    TextStream.check(file.name(), head.charset, head.bytes, offset, top.next, skipped + 1);
    hasHeader = options.header() != null ? options.header() : startsWithNames(chosen);
    check(top);
    if (chosen.first > 0) {
      notices.add(
          chosen.search.notice(Place.line(file.name(), top.number), chosen.first, hasHeader));
    }
    boolean hasRowNames =
        hasHeader
            && options.columnNames().isEmpty()
            && chosen.agreement() == 0
            && chosen.hasRowNames();
    int width = hasRowNames ? top.width + 1 : hasHeader ? chosen.rowWidth(chosen.first) : top.width;
    List<String> names = names(top, Math.min(width, top.width));
    HeadDoubts doubts = new HeadDoubts(file.name(), head, chosen, hasHeader, options);
    if (hasRowNames) {
      names = Stream.concat(Stream.of(""), names.stream()).toList();
    } else if (width > top.width) {
      doubts.checkTrailingField().ifPresent(notices::add);
    }
    notices.addAll(doubts.notices());
    return new TextLayout(
        index,
        file,
        head.charset,
        chosen.dialect,
        hasHeader,
        names,
        width,
        hasHeader ? top.next : top.start,
        hasHeader ? top.nextNumber : top.number,
        skipped + chosen.first,
        top.blanksAbove,
        length(),
        new TextLayout.RowRules(
            options.keepEmptyRows() || (hasHeader && chosen.quotesOnlyNames()),
            chosen.lines.stream().anyMatch(line -> line.hasQuotedField),
            mayBeJoined(top) ? head.part(top.start, top.end) : null,
            doubts.widthRemedy()),
        List.copyOf(notices));
  }

  /** What the user has said about the header, or about a database's export, leaves no guess. */
  private boolean mayBeJoined(HeadLine top) {
    return hasHeader
        && top.width > 1
        && options.header() == null
        && !options.keepEmptyRows()
        && !request.firstRules();
  }

  private int length() {
    boolean asStored = head.charset.equals(UTF_8) && file.seekable() != null;
    return head.isWholeFile
        ? head.length
        : (int) Math.min(asStored ? file.size() : Long.MAX_VALUE, Integer.MAX_VALUE);
  }

  private boolean startsWithNames(DialectCandidate chosen) {
    if (namesExistingColumns(chosen)) {
      return true;
    }
    if (isRenamedWhole(chosen)) {
      // No name of the table would show that a row was taken for the header.
      assumedHeader(chosen)
          .ifPresent(header -> FirstRows.requireSure(header, options.columnNames(), 0, request));
    }
    FirstRows rows = chosen.search.rowsFrom(chosen.first);
    if (table.hasOnlyWords(rows) || chosen.setsNamesApart()) {
      return true;
    }
    FirstRows.Content content = rows.content();
    content.notice(Place.line(file.name(), chosen.top().number)).ifPresent(notices::add);
    return content != FirstRows.Content.DATA;
  }

  private boolean namesExistingColumns(DialectCandidate chosen) {
    return chosen.top().cells().stream().allMatch(cell -> existing.contains(existingName(cell)));
  }

  private boolean isRenamedWhole(DialectCandidate chosen) {
    return options.columnNames().size() >= chosen.top().cellCount();
  }

  /** The header, if it was guessed and the guess has not been checked. */
  Optional<AssumedHeader> assumedHeader() {
    DialectCandidate chosen = readHead();
    return options.header() != null || namesExistingColumns(chosen) || isRenamedWhole(chosen)
        ? Optional.empty()
        : assumedHeader(chosen);
  }

  private Optional<AssumedHeader> assumedHeader(DialectCandidate chosen) {
    Place place = Place.line(file.name(), chosen.top().number);
    FirstRows rows = chosen.search.rowsFrom(chosen.first);
    return chosen.setsNamesApart() && rows.content() != FirstRows.Content.NAMES
        ? Optional.of(new AssumedHeader(place, List.copyOf(rows.top()), List.of()))
        : rows.assumedHeader(place, options);
  }

  /** A header's cell, with any spaces that the table's column has around that name. */
  private String existingName(String cell) {
    return existing.isEmpty() || existing.contains(cell)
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
    if (!delimiter.contains(" ") && occurs(delimiter + " ")) {
      DialectCandidate padded = read(dialect.withPadding(true));
      if (!padded.dialect.padded() || (padded.width() > 1 && isPadded(padded))) {
        return padded;
      }
    }
    return read(dialect);
  }

  private DialectCandidate read(Dialect dialect) {
    return new DialectCandidate(dialect, head, offset, skipped + 1, table);
  }

  private boolean occurs(String text) {
    return head.part(offset, head.length).contains(new String(text.getBytes(UTF_8), ISO_8859_1));
  }

  private static boolean isPadded(DialectCandidate candidate) {
    int width = candidate.rowWidth(candidate.first);
    return candidate.top().hasPad
        && !candidate.top().lacksPad
        && candidate.below(candidate.first).stream()
            .noneMatch(row -> row.lacksPad && row.width == width);
  }

  /**
   * Only a delimiter that splits the header counts, so that a stray one in a row decides nothing.
   */
  private DialectCandidate choose() {
    DialectCandidate unrivalled = unrivalled();
    if (unrivalled != null) {
      return unrivalled;
    }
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
   * Settles the usual file: its first line has one kind of delimiter and no pad, and all fit it.
   */
  private @Nullable DialectCandidate unrivalled() {
    String line = head.part(offset, Bytes.lineEnd(head.bytes, offset, head.length));
    List<String> found = DELIMITERS.stream().filter(line::contains).toList();
    if (found.size() != 1 || line.contains(found.get(0) + " ")) {
      return null;
    }
    DialectCandidate only = read(Dialect.of(found.get(0), options));
    // A header that ends with the first line is that line.
    return only.width() > 1 && only.top().nextNumber == skipped + 2 && only.fitsEveryLine()
        ? only
        : null;
  }

  /**
   * Ranks by, in this order: most rows agreeing with the header, its quotes being sound, the file's
   * name, the number of columns, and how many rows agree. So one ragged row changes no choice.
   */
  private double score(DialectCandidate candidate) {
    String delimiter = candidate.dialect.delimiter();
    boolean hinted = !delimiter.equals(",") && delimiter.equals(hintedDelimiter());
    return (candidate.agreement() >= 0.5 ? 4e6 : 0)
        + (candidate.top().fault == RecordCursor.Fault.NONE ? 2e6 : 0)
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

  private void check(HeadLine top) {
    Place place = Place.line(file.name(), top.number);
    if (top.width > ReadLimits.MOST_COLUMNS) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          place
              + ": "
              + Texts.count(top.width, "field")
              + " are more than the limit of "
              + Texts.count(ReadLimits.MOST_COLUMNS, "column")
              + "; check the delimiter and the line ends, or split the file");
    }
    if (hasHeader && top.fault != RecordCursor.Fault.NONE) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          place
              + ": a quote in the header is not closed where its name ends; correct it, or name the"
              + " dialect with --delimiter, --quote, --escape or --skip");
    }
    if (options.columnNames().size() > top.width) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          place
              + ": "
              + Texts.count(options.columnNames().size(), "column name")
              + " were given for "
              + Texts.count(top.width, "field")
              + "; give no more names than the file has columns");
    }
  }

  private List<String> names(HeadLine top, int count) {
    List<String> names = new ArrayList<>(options.columnNames());
    for (int i = names.size(); i < count; i++) {
      names.add(hasHeader ? existingName(top.cells().get(i)) : "column_" + (i + 1));
    }
    return table.shared(List.copyOf(names.subList(0, count)));
  }
}
