package dev.waybill.api.options;

import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read files. What is null is worked out from the file.
 *
 * @param format a format's name, for input whose name does not tell
 * @param quote empty for none
 * @param escape what precedes a quote inside quotes; by default another quote
 * @param comment what starts a line that is to be skipped; by default nothing does
 * @param skip the number of lines above the header
 * @param nullTexts unquoted values that mean NULL, besides the empty one
 * @param dateFormat in the notation of {@code strptime}, like {@code timestampFormat}
 * @param decimalComma true if {@code 1,5} is one and a half, false if {@code 1,500} is a whole
 *     number
 * @param keepEmptyRows whether a line of bare delimiters is a row, as it is in a database's export
 * @param columnNames names to use in place of the header's, by position
 * @param sheet a sheet's name or number, or {@link #ALL_SHEETS}
 * @param widths the characters that each field takes, in text without delimiters
 * @param records the path of the records inside a JSON document, such as {@code data.items}
 * @param flatten whether the members of nested objects and structs become columns
 * @param percent what a percentage stands for; null to leave it text
 */
public record FileOptions(
    @Nullable String format,
    @Nullable String delimiter,
    @Nullable String quote,
    @Nullable String escape,
    @Nullable String comment,
    @Nullable Charset encoding,
    @Nullable Integer skip,
    @Nullable Boolean header,
    List<String> nullTexts,
    @Nullable String dateFormat,
    @Nullable String timestampFormat,
    @Nullable Boolean decimalComma,
    boolean padShortRows,
    boolean keepEmptyRows,
    boolean allText,
    List<String> columnNames,
    @Nullable String sheet,
    boolean withFilename,
    List<Integer> widths,
    @Nullable String records,
    boolean flatten,
    @Nullable Percent percent)
    implements Serializable {
  /** In place of a sheet's name: each sheet is a table. */
  public static final String ALL_SHEETS = "*";

  public static final FileOptions DEFAULT = builder().build();

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    return builder()
        .format(format)
        .delimiter(delimiter)
        .quote(quote)
        .escape(escape)
        .comment(comment)
        .encoding(encoding)
        .skip(skip)
        .header(header)
        .nullTexts(nullTexts)
        .dateFormat(dateFormat)
        .timestampFormat(timestampFormat)
        .decimalComma(decimalComma)
        .padShortRows(padShortRows)
        .keepEmptyRows(keepEmptyRows)
        .allText(allText)
        .columnNames(columnNames)
        .sheet(sheet)
        .withFilename(withFilename)
        .widths(widths)
        .records(records)
        .flatten(flatten)
        .percent(percent);
  }

  /** Collects {@link FileOptions}. */
  public static final class Builder {
    private @Nullable String format;
    private @Nullable String delimiter;
    private @Nullable String quote;
    private @Nullable String escape;
    private @Nullable String comment;
    private @Nullable Charset encoding;
    private @Nullable Integer skip;
    private @Nullable Boolean header;
    private List<String> nullTexts = List.of();
    private @Nullable String dateFormat;
    private @Nullable String timestampFormat;
    private @Nullable Boolean decimalComma;
    private boolean padShortRows;
    private boolean keepEmptyRows;
    private boolean allText;
    private List<String> columnNames = List.of();
    private @Nullable String sheet;
    private boolean withFilename;
    private List<Integer> widths = List.of();
    private @Nullable String records;
    private boolean flatten;
    private @Nullable Percent percent;

    private Builder() {}

    public Builder format(@Nullable String format) {
      this.format = format;
      return this;
    }

    public Builder delimiter(@Nullable String delimiter) {
      this.delimiter = delimiter;
      return this;
    }

    public Builder quote(@Nullable String quote) {
      this.quote = quote;
      return this;
    }

    public Builder escape(@Nullable String escape) {
      this.escape = escape;
      return this;
    }

    public Builder comment(@Nullable String comment) {
      this.comment = comment;
      return this;
    }

    public Builder encoding(@Nullable Charset encoding) {
      this.encoding = encoding;
      return this;
    }

    public Builder skip(@Nullable Integer skip) {
      this.skip = skip;
      return this;
    }

    public Builder header(@Nullable Boolean header) {
      this.header = header;
      return this;
    }

    public Builder nullTexts(List<String> nullTexts) {
      this.nullTexts = List.copyOf(nullTexts);
      return this;
    }

    public Builder dateFormat(@Nullable String dateFormat) {
      this.dateFormat = dateFormat;
      return this;
    }

    public Builder timestampFormat(@Nullable String timestampFormat) {
      this.timestampFormat = timestampFormat;
      return this;
    }

    public Builder decimalComma(@Nullable Boolean decimalComma) {
      this.decimalComma = decimalComma;
      return this;
    }

    public Builder padShortRows(boolean padShortRows) {
      this.padShortRows = padShortRows;
      return this;
    }

    public Builder keepEmptyRows(boolean keepEmptyRows) {
      this.keepEmptyRows = keepEmptyRows;
      return this;
    }

    public Builder allText(boolean allText) {
      this.allText = allText;
      return this;
    }

    public Builder columnNames(List<String> columnNames) {
      this.columnNames = List.copyOf(columnNames);
      return this;
    }

    public Builder sheet(@Nullable String sheet) {
      this.sheet = sheet;
      return this;
    }

    public Builder withFilename(boolean withFilename) {
      this.withFilename = withFilename;
      return this;
    }

    public Builder widths(List<Integer> widths) {
      this.widths = List.copyOf(widths);
      return this;
    }

    public Builder records(@Nullable String path) {
      this.records = path;
      return this;
    }

    public Builder flatten(boolean flatten) {
      this.flatten = flatten;
      return this;
    }

    public Builder percent(@Nullable Percent percent) {
      this.percent = percent;
      return this;
    }

    public FileOptions build() {
      return new FileOptions(
          format,
          delimiter,
          quote,
          escape,
          comment,
          encoding,
          skip,
          header,
          nullTexts,
          dateFormat,
          timestampFormat,
          decimalComma,
          padShortRows,
          keepEmptyRows,
          allText,
          columnNames,
          sheet,
          withFilename,
          widths,
          records,
          flatten,
          percent);
    }
  }
}
