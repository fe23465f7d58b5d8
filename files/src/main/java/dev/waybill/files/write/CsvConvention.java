package dev.waybill.files.write;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.header.FirstRows;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How Waybill writes CSV so that it reads it back equal. A header with every name in quotes, above
 * values that have quotes only where they need them, tells its reader that the first line is the
 * header and every other line a row. Rows that look blank need that, and so do some names.
 */
public final class CsvConvention {
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][^,;|\\t]*");

  private static final Set<TypeKind> PLAIN_BESIDES_NUMBERS =
      EnumSet.of(
          TypeKind.BOOLEAN, TypeKind.DATE, TypeKind.TIME, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ);

  /** The numbers that Waybill's reader passes on as text, in which "" is no NULL. */
  private static final Set<TypeKind> READ_AS_TEXT =
      EnumSet.of(TypeKind.HUGEINT, TypeKind.UHUGEINT, TypeKind.BIGNUM);

  private CsvConvention() {}

  /** Whether a header of these names is taken for one without quotes. */
  public static boolean hasPlainNames(List<Column> columns, String delimiter) {
    List<String> names = columns.stream().map(Column::name).toList();
    return names.stream()
            .allMatch(name -> PLAIN_NAME.matcher(name.replace(delimiter, " ")).matches())
        && new FirstRows(names, List.of()).hasOnlyNames();
  }

  /** The position of the first column in which even {@code ""} is read as NULL, or -1. */
  public static int firstTyped(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .filter(i -> isPlainlyNoText(columns.get(i).type()))
        .filter(i -> !READ_AS_TEXT.contains(columns.get(i).type().kind()))
        .findFirst()
        .orElse(-1);
  }

  /** Whether a line of only such characters is skipped below a header without quotes. */
  public static boolean looksBlank(int character) {
    return character == ',' || character == '\t' || character == ' ' || character == 0x1A;
  }

  public static String quoted(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  static boolean isPlainlyNoText(DataType type) {
    return type.kind().isNumber() || PLAIN_BESIDES_NUMBERS.contains(type.kind());
  }
}
