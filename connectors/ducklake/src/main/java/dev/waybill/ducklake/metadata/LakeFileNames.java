package dev.waybill.ducklake.metadata;

import dev.waybill.api.run.DigestText;
import dev.waybill.files.io.FilePaths;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The names of the files that writers make for a lake. Waybill's end in a mark of the lake and of
 * where its catalog is, which tells them from those of another lake, or of a copy, with the same
 * data path.
 */
public record LakeFileNames(String mark) {
  private static final String START = "ducklake-[0-9a-f-]{36}";
  private static final String MARK = "(?:_([0-9a-f]{8}))?";
  private static final Pattern ANY =
      Pattern.compile(START + MARK + "(?:-[\\w-]+)?\\.(?:parquet|puffin)");
  private static final Pattern OF_TASKS = Pattern.compile(START + MARK + "-");

  static LakeFileNames of(String lake) {
    return new LakeFileNames(DigestText.digest(lake).substring(0, 8));
  }

  public String newDataFile() {
    return newStart() + ".parquet";
  }

  public String newDeleteFile() {
    return newStart() + "-delete.parquet";
  }

  /** What the names of the files of a cluster's tasks start with. */
  public String newTaskPrefix() {
    return newStart() + "-";
  }

  private String newStart() {
    return "ducklake-" + LakeStore.newUuid() + "_" + mark;
  }

  public static boolean isTaskPrefix(String path) {
    return OF_TASKS.matcher(FilePaths.lastStep(path)).matches();
  }

  /** Whether a lake's writer named it, and not a user. */
  public static boolean isOfALake(String path) {
    return ANY.matcher(FilePaths.lastStep(path)).matches();
  }

  /** Null for a file of the extension, of the first release, or of a user. */
  public static @Nullable String markOf(String path) {
    Matcher name = ANY.matcher(FilePaths.lastStep(path));
    return name.matches() ? name.group(1) : null;
  }
}
