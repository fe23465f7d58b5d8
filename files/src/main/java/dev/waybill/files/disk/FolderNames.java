package dev.waybill.files.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.TableName;
import dev.waybill.api.type.UniqueNames;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spells users' names and values as single steps of a path, and reads them back. */
public final class FolderNames {
  /**
   * The folder of a table's history, inside the table's own. Readers skip it for its underscore.
   */
  public static final String HISTORY = "_waybill_history";

  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

  /** What some file system or glob takes for more than text, and what would hide a folder. */
  private static final Pattern SPECIAL_IN_NAME =
      Pattern.compile("[\\p{Cntrl}/\\\\:*?\"<>|%=\\[\\]]|^[._]|[. ]\\z");

  /** Also the first letter of what some reader takes for NULL. */
  private static final Pattern SPECIAL_IN_VALUE =
      Pattern.compile("[^\\w.~-]|\\.\\z|^(?=(?i:null|" + NULL_VALUE + ")\\z).");

  private static final Pattern SPECIAL_IN_KEY = Pattern.compile("[^\\w.~-]|^\\.");

  private static final Pattern RESERVED = Pattern.compile("[^\\w.~-]");

  private FolderNames() {}

  /** The folder of a schema or a table. */
  public static String of(String name) {
    return escape(name, SPECIAL_IN_NAME);
  }

  static String ofPartition(String column, @Nullable String value) {
    return escape(column, SPECIAL_IN_KEY)
        + "="
        + (value == null ? NULL_VALUE : escape(value, SPECIAL_IN_VALUE));
  }

  /** The same as DuckDB spells it, whose folder for the text NULL some readers take for none. */
  public static String asDuckDbSpells(String column, @Nullable String value) {
    return escape(column, RESERVED) + "=" + (value == null ? NULL_VALUE : escape(value, RESERVED));
  }

  /** Load ids sort by time, so files sort as they were loaded. */
  public static String dataFile(String loadId, int number) {
    return numbered(dataFilePrefix(loadId), number);
  }

  public static String numbered(String prefix, int number) {
    return prefix + String.format(Locale.ROOT, "%05d.parquet", number);
  }

  public static String dataFilePrefix(String loadId) {
    return "part-" + loadId + "-";
  }

  /** What the name of a load's note in a table's history starts with. */
  public static String notePrefix(String loadId) {
    return "_" + loadId + "-";
  }

  public static boolean isData(String file) {
    return UniqueNames.fold(file).endsWith(".parquet")
        && !file.startsWith(".")
        && !file.startsWith("_");
  }

  public static boolean isPartition(String folder) {
    return folder.indexOf('=') > 0 && !folder.startsWith(".");
  }

  public static String partitionColumn(String folder) {
    return unescape(folder.substring(0, folder.indexOf('=')));
  }

  /** The values that the last steps of a partition's path spell. */
  public static List<@Nullable String> partitionValues(Path partition, int keys) {
    List<@Nullable String> values = new ArrayList<>();
    for (int step = partition.getNameCount() - keys; step < partition.getNameCount(); step++) {
      values.add(partitionValue(partition.getName(step).toString()));
    }
    return values;
  }

  public static @Nullable String partitionValue(String folder) {
    String value = folder.substring(folder.indexOf('=') + 1);
    return value.equals(NULL_VALUE) ? null : unescape(value);
  }

  private static String escape(String text, Pattern special) {
    HexFormat hex = HexFormat.of().withPrefix("%").withUpperCase();
    return special.matcher(text).replaceAll(match -> hex.formatHex(match.group().getBytes(UTF_8)));
  }

  /**
   * The name or value that one step of a path spells. A plus, and a percent sign that starts no
   * escape, stand for themselves.
   */
  public static String unescape(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  /** The folder of the table to which a data file or a partition belongs, or the table's own. */
  public static Path tableFolder(Path path) {
    Path folder = isData(Disk.name(path)) ? Disk.parent(path) : path;
    while (isPartition(Disk.name(folder))) {
      folder = Disk.parent(folder);
    }
    return folder;
  }

  /** The folders of a partition, such as {@code year=2031/month=7/}; empty without keys. */
  public static String ofPartition(List<String> keys, List<@Nullable String> values) {
    StringBuilder folders = new StringBuilder();
    for (int i = 0; i < keys.size(); i++) {
      folders.append(ofPartition(keys.get(i), values.get(i))).append('/');
    }
    return folders.toString();
  }

  /** The folder of a table's files below a folder that is a target, ending in a slash. */
  public static String of(TableName table) {
    return (table.schema() == null ? "" : of(table.schema()) + "/") + of(table.name()) + "/";
  }
}
