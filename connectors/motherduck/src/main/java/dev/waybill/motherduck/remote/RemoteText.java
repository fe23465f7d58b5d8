package dev.waybill.motherduck.remote;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.motherduck.service.ServiceConnection;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Plans the service's reading of delimited text. Its sniffer drops rows and its casts round, so the
 * dialect is pinned from the first line, every field is read as text, and one pass finds the types.
 */
final class RemoteText {
  private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
  private static final Pattern LIKE_A_VALUE = Pattern.compile("[-+]?\\d[\\d.,:/ T-]*|");

  private final List<RemoteFiles.File> files;
  private final FileOptions options;
  private final ServiceConnection service;
  private final String quote;
  private final String first;

  RemoteText(List<RemoteFiles.File> files, FileOptions options, ServiceConnection service) {
    this.files = files;
    this.options = options;
    this.service = service;
    quote = Objects.requireNonNullElse(options.quote(), "\"");
    first = files.get(0).shown();
  }

  RemoteRows read() {
    String line = firstLine(files.get(0));
    String delimiter = options.delimiter() != null ? options.delimiter() : delimiterOf(line);
    List<String> fields = split(line, delimiter);
    boolean header = !Boolean.FALSE.equals(options.header());
    if (options.header() == null
        && fields.stream().anyMatch(field -> LIKE_A_VALUE.matcher(field).matches())) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          "%s starts with %s, which may not be a header; say --header, --no-header or --skip"
              .formatted(first, Texts.quote(line)));
    }
    // With a pinned dialect, columns are matched by position.
    for (RemoteFiles.File file :
        header ? files.subList(1, files.size()) : List.<RemoteFiles.File>of()) {
      if (!split(firstLine(file), delimiter).equals(fields)) {
        throw RemoteFiles.inexact(file.shown(), "its header differs from that of " + first);
      }
    }
    List<Column> columns =
        names(fields, header).stream().map(name -> Column.of(name, DataType.VARCHAR)).toList();
    String query =
        "FROM read_csv(%s, %s, header = %s, delim = %s, quote = %s, escape = %s, nullstr = %s, allow_quoted_nulls = false, columns = %s)"
            .formatted(
                RemoteRows.arguments(files),
                pinned(),
                header,
                literal(delimiter),
                literal(quote),
                literal(Objects.requireNonNullElse(options.escape(), quote)),
                Stream.concat(Stream.of(""), options.nullTexts().stream())
                    .map(DuckDbSql::literal)
                    .collect(joining(", ", "[", "]")),
                columns.stream()
                    .map(column -> literal(column.name()) + ": 'VARCHAR'")
                    .collect(joining(", ", "{", "}")));
    boolean pointMayGroup = options.decimalComma() == null && delimiter.equals(";");
    return new RemoteRows(
        query,
        columns,
        options.allText()
            ? columns.stream().map(Column::type).toList()
            : TextTypes.of(query, columns, pointMayGroup, service),
        OptionalLong.empty(),
        "UTF-8 text, delimiter %s, %s header"
            .formatted(Texts.quote(delimiter), header ? "with a" : "no"));
  }

  private String pinned() {
    return "auto_detect = false, strict_mode = true, compression = 'none', comment = '', skip = "
        + Objects.requireNonNullElse(options.skip(), 0);
  }

  private String firstLine(RemoteFiles.File file) {
    List<String> lines =
        service.query(
            "SELECT coalesce(line, '') FROM read_csv(%s, %s, header = false, delim = chr(2) || chr(3), quote = '', escape = '', columns = {'line': 'VARCHAR'}) LIMIT 1"
                .formatted(RemoteRows.arguments(List.of(file)), pinned()),
            row -> row.getString(1));
    if (lines.isEmpty()) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT, file.shown() + " is empty; check what wrote it");
    }
    if (lines.get(0).stripLeading().matches("(?is)<(!doctype|html|\\?xml).*")) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          file.shown() + " is a web page, not data; check the URL, and whether it needs a login");
    }
    return lines.get(0);
  }

  private String delimiterOf(String line) {
    List<String> found =
        DELIMITERS.stream().filter(delimiter -> split(line, delimiter).size() > 1).toList();
    if (found.size() > 1) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          "the first line of %s holds several delimiters; name the right one with --delimiter"
              .formatted(first));
    }
    return found.isEmpty() ? "," : found.get(0);
  }

  private List<String> split(String line, String delimiter) {
    List<String> fields = new ArrayList<>();
    boolean quoted = false;
    int start = 0;
    for (int at = 0; at < line.length(); at++) {
      if (!quote.isEmpty() && line.startsWith(quote, at)) {
        quoted = !quoted;
      } else if (!quoted && at >= start && line.startsWith(delimiter, at)) {
        fields.add(unquote(line.substring(start, at)));
        start = at + delimiter.length();
      }
    }
    if (quoted) {
      throw RemoteFiles.inexact(first, "its first line ends inside quotes");
    }
    fields.add(unquote(line.substring(start)));
    return fields;
  }

  private String unquote(String field) {
    String text = field.strip();
    return !quote.isEmpty() && text.startsWith(quote) && text.endsWith(quote)
        ? text.substring(quote.length(), text.length() - quote.length())
            .replace(quote + quote, quote)
        : text;
  }

  private List<String> names(List<String> fields, boolean header) {
    if (options.columnNames().isEmpty()) {
      return UniqueNames.of(header ? fields : Collections.nCopies(fields.size(), ""));
    }
    if (options.columnNames().size() != fields.size()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s has %s; give a name for each".formatted(first, Texts.count(fields.size(), "column")));
    }
    return UniqueNames.of(options.columnNames());
  }
}
