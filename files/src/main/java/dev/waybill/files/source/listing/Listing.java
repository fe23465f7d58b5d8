package dev.waybill.files.source.listing;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.format.json.JsonFormat;
import dev.waybill.files.io.FilePaths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the files of a source, and an account of those that are left out. */
public final class Listing {
  private static final int MOST_NAMES_SHOWN = 5;

  private static final Pattern COMPANION =
      Pattern.compile(
          "(readme|license|licence)(\\.txt)?|thumbs\\.db|desktop\\.ini|~\\$.*"
              + "|.*\\.(md|pdf|png|jpe?g|docx?|crc|md5|sha1|sha256)");

  private final Map<String, ListedFile> files = new LinkedHashMap<>();
  private final Set<String> hidden = new LinkedHashSet<>();
  private final Set<String> hiddenSheets = new LinkedHashSet<>();
  private final Set<String> companions = new LinkedHashSet<>();
  private final Set<String> unfinished = new LinkedHashSet<>();
  private final Set<String> empty = new LinkedHashSet<>();
  private final Set<String> repeated = new LinkedHashSet<>();
  private boolean mayHaveNoFiles;
  private final boolean oneLocation;
  private final Predicate<String> isDataExtension;

  /**
   * An empty listing.
   *
   * @param oneLocation whether the user named only one
   * @param isDataExtension tells the extensions of the formats that can be read
   */
  public Listing(boolean oneLocation, Predicate<String> isDataExtension) {
    this.isDataExtension = isDataExtension;
    this.oneLocation = oneLocation;
  }

  /** Whether a file or folder of this name is, by convention, no part of the data around it. */
  public static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  /** Refuses a folder in which this child shows that not all files are current. */
  static void refuseTable(String folder, String child) {
    if (child.equals("_delta_log")) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "%s is a Delta table, whose files also hold deleted rows; put delta: before its name"
              .formatted(Texts.printable(folder)));
    }
  }

  void add(ListedFile listed) {
    if (admits(listed) && files.putIfAbsent(listed.file().identity().toString(), listed) != null) {
      repeated.add(listed.file().name());
    }
  }

  /** Whether a file's name and size allow that it holds data. If not, it is noted as left out. */
  public boolean admits(ListedFile listed) {
    String name = listed.file().name();
    if (!listed.named() && COMPANION.matcher(UniqueNames.fold(FileNames.last(name))).matches()) {
      companions.add(name);
      return false;
    }
    if (listed.file().size() == 0 && !mayBeEmpty(listed)) {
      skipEmpty(listed);
      return false;
    }
    return true;
  }

  void skipUnfinished(String name) {
    unfinished.add(name);
  }

  /** A table's history is no file that the user might miss. */
  public void skipHidden(String name) {
    if (!FilePaths.lastStep(name).equals(FolderNames.HISTORY)) {
      hidden.add(name);
    }
  }

  public void skipHiddenSheet(String name) {
    hiddenSheets.add(name);
  }

  /** A table without rows is an empty file in JSON Lines. Among others it would go unnoticed. */
  public boolean mayBeEmpty(ListedFile listed) {
    return oneLocation && listed.named() && JsonFormat.isNamedAsLines(listed.file().name());
  }

  /** Leaves out an empty file in a folder, and refuses an empty file that the user named. */
  public void skipEmpty(ListedFile listed) {
    if (listed.named()) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          Texts.printable(listed.file().name())
              + " is empty; check that the export that made it has finished");
    }
    empty.add(listed.file().name());
  }

  /** Lets a folder or a pattern have no file, as an inbox that is empty has. */
  public void allowNoFiles() {
    mayHaveNoFiles = true;
  }

  public boolean mayHaveNoFiles() {
    return mayHaveNoFiles;
  }

  public @Nullable ListedFile withIdentity(String identity) {
    return files.get(identity);
  }

  public List<ListedFile> files() {
    return List.copyOf(files.values());
  }

  /** The refusal of a source in which nothing is left to read. */
  public LoadException nothingIn(String description) {
    String skipped =
        String.join(", and ", Stream.concat(decisions().stream(), notices().stream()).toList());
    return new LoadException(
        empty.isEmpty() ? ErrorCode.SOURCE_NOT_FOUND : ErrorCode.MALFORMED_INPUT,
        "found no file with data in %s%s; check the path"
            .formatted(description, skipped.isEmpty() ? "" : " (" + skipped + ")"));
  }

  public List<String> decisions() {
    List<String> decisions = new ArrayList<>();
    describe(decisions, "skipped %s: %s", "empty file", empty);
    describe(
        decisions,
        "skipped %s that an unfinished load is adding or removing: %s",
        "file",
        unfinished);
    describe(
        decisions,
        "skipped %s, starting with a dot or an underscore: %s",
        "name",
        hidden.stream().filter(name -> !looksLikeData(name)).toList());
    return decisions;
  }

  public List<String> notices() {
    List<String> notices = new ArrayList<>();
    describe(
        notices,
        "skipped %s, starting with an underscore: %s; to load such a file, name it",
        "file",
        hidden.stream().filter(this::looksLikeData).toList());
    describe(notices, "skipped %s of a kind that holds no table: %s", "file", companions);
    describe(
        notices, "skipped %s: %s; to load one, name it with --sheet", "hidden sheet", hiddenSheets);
    describe(notices, "read %s once, though named again: %s", "file", repeated);
    return notices;
  }

  private boolean looksLikeData(String name) {
    return FileNames.last(name).startsWith("_") && isDataExtension.test(FileNames.extension(name));
  }

  private static void describe(
      List<String> sentences, String sentence, String noun, Collection<String> names) {
    if (!names.isEmpty()) {
      sentences.add(
          sentence.formatted(
              Texts.count(names.size(), noun),
              names.stream().limit(MOST_NAMES_SHOWN).map(Texts::printable).collect(joining(", "))
                  + (names.size() > MOST_NAMES_SHOWN ? ", ..." : "")));
    }
  }
}
