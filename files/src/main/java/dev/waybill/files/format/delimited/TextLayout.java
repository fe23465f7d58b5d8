package dev.waybill.files.format.delimited;

import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.TextStream;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;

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
 * @param keepsEmptyRows whether a line of bare delimiters is a row of NULLs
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
    boolean keepsEmptyRows,
    List<String> notices)
    implements Serializable {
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
        keepsEmptyRows,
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
        keepsEmptyRows,
        notices);
  }

  /** The rows from a later record on. */
  TextLayout startingAt(long offset, long line) {
    return new TextLayout(
        index,
        file,
        charset,
        dialect,
        hasHeader,
        names,
        width,
        offset,
        line,
        0,
        0,
        length,
        keepsEmptyRows,
        List.of());
  }

  /** The rows of a later split of the file, which start behind its first byte. */
  TextLayout from(PartialFile range, long line) {
    return new TextLayout(
        index,
        range,
        charset,
        dialect,
        false,
        names,
        width,
        1,
        line,
        0,
        0,
        length,
        keepsEmptyRows,
        List.of());
  }
}
