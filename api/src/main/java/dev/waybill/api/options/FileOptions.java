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
    boolean withFilename)
    implements Serializable {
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
        .withFilename(withFilename);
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
          withFilename);
    }
  }
}
