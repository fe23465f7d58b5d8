package dev.waybill.cli.options;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.Percent;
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
      names = "--widths",
      paramLabel = "[NAME=]N",
      split = ",",
      hideParamSyntax = true,
      description = "Fixed-width fields: 5,20,8 or id=5,name=20.")
  List<String> widths = new ArrayList<>();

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

  @Option(
      names = "--percent",
      paramLabel = "AS",
      converter = Converters.ToPercent.class,
      completionCandidates = Converters.ToPercent.class,
      description = "Read 37%% as a fraction (0.37) or number (37).")
  @Nullable Percent percent;

  @Option(names = "--pad-short-rows", description = "Fill rows that end early with NULL.")
  boolean padShortRows;

  @Option(names = "--keep-empty-rows", description = "Load rows of bare delimiters as NULLs.")
  boolean keepEmptyRows;

  @Option(names = "--all-text", description = "Infer no types: every column is text.")
  boolean allText;

  @Option(
      names = "--sheet",
      paramLabel = "NAME",
      description = "A workbook's sheet; '*' makes a table of each.")
  @Nullable String sheet;

  @Option(
      names = "--records",
      paramLabel = "PATH",
      description = "Where JSON has its records, such as data.items.")
  @Nullable String records;

  @Option(names = "--flatten", description = "Make columns of nested objects' members.")
  boolean flatten;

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
        .records(records)
        .flatten(flatten)
        .percent(percent)
        .widths(widths.stream().map(TextFileOptions::width).toList())
        .columnNames(fieldNames())
        .withFilename(withFilename);
  }

  private static int width(String field) {
    String digits = field.substring(field.lastIndexOf('=') + 1).strip();
    if (!digits.matches("\\d{1,6}")) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s is no width; write it as in --widths 5,20,8 or --widths id=5,name=20"
              .formatted(Texts.quote(field)));
    }
    return Integer.parseInt(digits);
  }

  private List<String> fieldNames() {
    return widths.stream().noneMatch(field -> field.contains("="))
        ? List.of()
        : widths.stream()
            .map(field -> field.substring(0, Math.max(0, field.lastIndexOf('='))).strip())
            .toList();
  }
}
