package dev.waybill.files.source;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.ColumnWriter;
import dev.waybill.files.format.typing.TypingRules;
import dev.waybill.files.source.listing.ListedFile;
import dev.waybill.sql.DuckDbSql;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** The values that files' paths give: their partition folders, and their names. */
final class PathColumns {
  private static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

  /**
   * A column's values, a file each.
   *
   * @param texts as DuckDB casts them to the column's type
   */
  record Typed(
      Column column, List<@Nullable String> texts, List<String> decisions, List<String> notices)
      implements Serializable {
    /** SQL for the value of the file at an index, which is below {@code files}. */
    String lookUp(String index, int files) {
      String list =
          texts.stream()
              .limit(files)
              .map(text -> text == null ? "NULL" : literal(text))
              .collect(joining(", ", "[", "]"));
      return "CAST(%s AS %s[])[%s + 1]".formatted(list, DuckDbSql.type(column.type()), index);
    }
  }

  /**
   * @param values by the file's index; a file that is not in such a folder has no entry
   */
  private record Key(String name, boolean typed, Map<Integer, String> values) {}

  private final List<ListedFile> files;
  private final List<Column> written;
  private final ReadRequest request;
  private final LoadContext context;
  private final List<Key> keys = new ArrayList<>();
  private final List<String> decisions = new ArrayList<>();

  /**
   * @param written the columns that the files were written from, if known
   */
  PathColumns(
      List<ListedFile> files,
      PathChoice choice,
      List<Column> written,
      ReadRequest request,
      LoadContext context) {
    this.written = written;
    this.files = files;
    this.request = request;
    this.context = context;
    if (choice.partitions() != PathChoice.Partitions.NONE) {
      addPartitions(choice);
    }
    if (choice.filename() != null) {
      Key key = new Key(choice.filename(), false, new HashMap<>());
      IntStream.range(0, files.size())
          .forEach(i -> key.values().put(i, choice.nameOf(files.get(i))));
      keys.add(key);
    }
  }

  private void addPartitions(PathChoice choice) {
    boolean all = choice.partitions() == PathChoice.Partitions.ALL;
    int shared = sharedFolders();
    Map<String, Key> found = new LinkedHashMap<>();
    for (int index = 0; index < files.size(); index++) {
      List<String> folders = files.get(index).folders();
      int start = all ? 0 : Math.min(shared, files.get(index).givenFolders());
      while (start > 0 && isPartition(folders.get(start - 1))) {
        start--;
      }
      List<String[]> pairs =
          folders.stream()
              .skip(start)
              .filter(PathColumns::isPartition)
              .map(folder -> folder.split("=", 2))
              .toList();
      List<String> names = UniqueNames.of(pairs.stream().map(pair -> decode(pair[0])).toList());
      for (int i = 0; i < names.size(); i++) {
        String name = names.get(i);
        found
            .computeIfAbsent(
                UniqueNames.fold(name), folded -> new Key(name, choice.typed(), new HashMap<>()))
            .values()
            .put(index, decode(pairs.get(i)[1]));
      }
    }
    // One file is taken for what it holds, unless the load has a use for its folder.
    boolean alone = !all && files.size() == 1 && files.get(0).named();
    for (Key key : found.values()) {
      if (!alone
          || request.targetType(key.name()) != null
          || request.declaredType(key.name()) != null) {
        keys.add(key);
      } else {
        decisions.add(
            "the file was named alone, so its folder gives no column %s"
                .formatted(Texts.quote(key.name())));
      }
    }
  }

  /** How many folders all files have in common. A shell may have expanded a pattern below them. */
  private int sharedFolders() {
    Object[] first = files.get(0).folders().toArray();
    int shared = first.length;
    for (ListedFile file : files) {
      int mismatch = Arrays.mismatch(first, file.folders().toArray());
      shared = mismatch < 0 ? shared : Math.min(shared, mismatch);
    }
    return shared;
  }

  private static boolean isPartition(String folder) {
    return folder.indexOf('=') > 0;
  }

  /** Escapes that spell no UTF-8 stay as they are. */
  private static String decode(String text) {
    String decoded = FolderNames.unescape(text);
    return decoded.indexOf(0xFFFD) < 0 ? decoded : text;
  }

  List<String> names() {
    return keys.stream().map(Key::name).toList();
  }

  List<String> decisions() {
    return decisions;
  }

  /** Whether a file's path says anything about a column. */
  boolean has(int column, int file) {
    return keys.get(column).values().containsKey(file);
  }

  /** Decides a column's type under the name that it has in the table. */
  Typed typed(int column, String name) {
    Key key = keys.get(column);
    Map<Integer, byte[]> values = new TreeMap<>();
    key.values()
        .forEach(
            (file, value) -> {
              if (!value.equals(NULL_PARTITION)) {
                values.put(file, value.getBytes(UTF_8));
              }
            });
    Column known =
        written.stream().filter(each -> each.name().equals(key.name())).findFirst().orElse(null);
    if (known != null && key.typed() && request.declaredType(name) == null) {
      // DuckDB made these names from values of this very type.
      List<@Nullable String> texts = new ArrayList<>();
      for (int file = 0; file < files.size(); file++) {
        texts.add(values.containsKey(file) ? key.values().get(file) : null);
      }
      return new Typed(
          new Column(name, known.type(), true, known.comment()), texts, List.of(), List.of());
    }
    FileOptions options = FileOptions.builder().allText(!key.typed()).build();
    ColumnProfile profile =
        new TypingRules(options, request, context.timeZone(), TypingRules.DecimalMark.UNKNOWN)
            .profile(name);
    values.forEach((file, value) -> profile.observe(value, 0, value.length, Origins.of(file, 0)));
    Origins origins = new Origins(files.stream().map(file -> file.file().name()).toList(), "");
    ColumnPlan plan = profile.decide(ReadRequest.Evidence.EVERYTHING, origins);
    try (FieldVector vector =
        plan.newVector(context.allocator(), files.size(), Integer.MAX_VALUE)) {
      ColumnWriter writer = plan.writer(vector);
      values.forEach(
          (file, value) -> {
            if (writer.write(file, value, 0, value.length) != ColumnWriter.Outcome.WRITTEN) {
              Rejection refused =
                  new Rejection(
                      ErrorCode.VALUE_REFUSED,
                      origins.place(Origins.of(file, 0)),
                      name,
                      writer.reason(),
                      null);
              throw LoadException.of(refused);
            }
          });
      writer.finish(files.size());
      ValueText text = ValueText.of(vector, plan.type());
      List<@Nullable String> texts = new ArrayList<>();
      for (int file = 0; file < files.size(); file++) {
        texts.add(text.text(file));
      }
      return new Typed(plan.column(), texts, plan.decisions(), plan.notices());
    }
  }
}
