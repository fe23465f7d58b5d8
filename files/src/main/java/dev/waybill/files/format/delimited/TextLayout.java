package dev.waybill.files.format.delimited;

import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.TextStream;
import dev.waybill.files.format.UnopenedFile;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one file's rows are and how they are written.
 *
 * @param index the file's position among the table's files
 * @param names the columns as the header spells them, without spaces around; some may be empty
 * @param width the fields of a row. One more than there are names if every row ends in a delimiter
 * @param dataOffset where the first line below the header starts, in the {@link TextStream}
 * @param titleRows the lines above the header, blank ones aside
 * @param length the most bytes of text that it has, or {@link Integer#MAX_VALUE} if there may be
 *     many
 */
record TextLayout(
    int index,
    InputFile file,
    Charset charset,
    Dialect dialect,
    boolean hasHeader,
    List<String> names,
    int width,
    long dataOffset,
    long dataLine,
    int titleRows,
    int blankLines,
    int length,
    RowRules rules,
    List<String> notices)
    implements Serializable {
  /**
   * What the head of the file says about its rows.
   *
   * @param keepsEmptyRows whether a line of bare delimiters is a row of NULLs
   * @param quotesValues whether the file puts values in quotes
   * @param header its text, if a line that repeats it is no row, as where files were joined
   * @param widthRemedy for a row of the wrong width, if the head shows a likely cause
   */
  record RowRules(
      boolean keepsEmptyRows,
      boolean quotesValues,
      @Nullable String header,
      @Nullable String widthRemedy)
      implements Serializable {}

  TextLayout withoutPadding() {
    return new TextLayout(
        index,
        file,
        charset,
        dialect.withPadding(false),
        hasHeader,
        names,
        width,
        dataOffset,
        dataLine,
        titleRows,
        blankLines,
        length,
        rules,
        notices);
  }

  TextLayout of(InputFile other) {
    return new TextLayout(
        index,
        other,
        charset,
        dialect,
        hasHeader,
        names,
        width,
        dataOffset,
        dataLine,
        titleRows,
        blankLines,
        length,
        rules,
        notices);
  }

  /** For another process, which opens the file itself. */
  TextLayout unopened() {
    return of(new UnopenedFile(file.name(), file.size()));
  }

  /** The rows from a later record on. */
  TextLayout startingAt(long offset, long line) {
    return new TextLayout(
        index, file, charset, dialect, hasHeader, names, width, offset, line, 0, 0, length, rules,
        List.of());
  }

  /** The rows of a later split of the file, which start behind its first byte. */
  TextLayout from(PartialFile range, long line) {
    return new TextLayout(
        index, range, charset, dialect, false, names, width, 1, line, 0, 0, length, rules,
        List.of());
  }
}
