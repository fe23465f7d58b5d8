package dev.waybill.folder.history;

import dev.waybill.files.disk.FolderNames;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name of one load's note in a table's history: {@code _RUN-HASH[-wN|-dN][-cN].waybill}. It
 * tells enough that a load reads only the notes that it needs.
 *
 * @param run the load's own id, which sorts by time
 * @param keyHash of the entry's key, which is the {@code --load-id} if there is one
 * @param stateVersion that of the state in the note; 0 if it has none
 * @param isWholeState whether that is all of the state ({@code w}), or a difference ({@code d})
 * @param columnsVersion counts the loads that have changed the table's columns; 0 unless this did
 */
record NoteName(
    String run, int keyHash, long stateVersion, boolean isWholeState, long columnsVersion) {
  private static final Pattern NAME =
      Pattern.compile(
          "_(\\p{XDigit}{24})-(\\p{XDigit}{8})(?:-([wd])(\\d{1,18}))?(?:-c(\\d{1,18}))?\\.waybill");

  /** Null if it is no note's name. */
  static @Nullable NoteName parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return null;
    }
    return new NoteName(
        parts.group(1),
        HexFormat.fromHexDigits(parts.group(2)),
        number(parts.group(4)),
        "w".equals(parts.group(3)),
        number(parts.group(5)));
  }

  private static long number(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong(digits);
  }

  /** When the load began, in milliseconds. */
  long started() {
    return HexFormat.fromHexDigitsToLong(run, 0, 12);
  }

  String text() {
    StringBuilder name =
        new StringBuilder(FolderNames.notePrefix(run)).append(HexFormat.of().toHexDigits(keyHash));
    if (stateVersion > 0) {
      name.append(isWholeState ? "-w" : "-d").append(stateVersion);
    }
    if (columnsVersion > 0) {
      name.append("-c").append(columnsVersion);
    }
    return name.append(".waybill").toString();
  }
}
