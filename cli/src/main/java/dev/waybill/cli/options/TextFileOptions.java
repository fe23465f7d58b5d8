package dev.waybill.cli.options;

import dev.waybill.api.options.FileOptions;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to read files, where it is not to be worked out from them. */
public final class TextFileOptions {
  @Option(
      names = "--delimiter",
      paramLabel = "TEXT",
      converter = Converters.ToDelimiter.class,
      description = "What separates values; tab or \\t for a tab.")
  @Nullable String delimiter;

  @Option(
      names = "--quote",
      paramLabel = "CHAR",
      description = "What encloses values; '' for nothing.")
  @Nullable String quote;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description = "What precedes a quote inside quotes.")
  @Nullable String escape;

  @Option(
      names = "--comment",
      paramLabel = "CHAR",
      description = "Skip the lines that start with this.")
  @Nullable String comment;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      converter = Converters.ToCharset.class,
      description = "Such as windows-1252. Default: UTF-8.")
  @Nullable Charset encoding;

  @Option(
      names = "--skip",
      paramLabel = "N",
      converter = Converters.ToCount.class,
      description = "The number of lines above the header.")
  @Nullable Integer skip;

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether the first row names the columns.")
  @Nullable Boolean header;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A value that means NULL. Repeatable.")
  List<String> nullTexts = new ArrayList<>();

  @Option(names = "--date-format", paramLabel = "FORMAT", description = "Such as %%d/%%m/%%Y.")
  @Nullable String dateFormat;

  @Option(
      names = "--timestamp-format",
      paramLabel = "FORMAT",
      description = "Such as '%%d/%%m/%%Y %%H:%%M'.")
  @Nullable String timestampFormat;

  @Option(
      names = "--decimal-comma",
      negatable = true,
      description = "Whether 1,500 is one and a half.")
  @Nullable Boolean decimalComma;

  @Option(names = "--pad-short-rows", description = "Fill rows that end early with NULL.")
  boolean padShortRows;

  @Option(names = "--keep-empty-rows", description = "Load rows of bare delimiters as NULLs.")
  boolean keepEmptyRows;

  @Option(names = "--all-text", description = "Infer no types: every column is text.")
  boolean allText;

  @Option(names = "--sheet", paramLabel = "NAME", description = "The sheet of a workbook.")
  @Nullable String sheet;

  @Option(names = "--with-filename", description = "Add a column with each row's file.")
  boolean withFilename;

  public FileOptions.Builder builder() {
    return FileOptions.builder()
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
        .sheet(sheet)
        .withFilename(withFilename);
  }
}
