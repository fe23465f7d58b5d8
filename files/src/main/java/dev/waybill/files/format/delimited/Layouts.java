package dev.waybill.files.format.delimited;

import dev.waybill.api.LoadContext;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.files.format.EachFile;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.header.FirstRows;
import dev.waybill.files.format.notation.MissingMarks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Sniffs all files of a table, side by side. What a header shows is worked out only once. */
final class Layouts {
  final FileOptions options;
  final ReadRequest request;
  private final List<InputFile> files;
  private final LoadContext context;
  private final Map<Dialect, HeadLine> firstLines = new ConcurrentHashMap<>();
  private final Set<List<String>> rowsOfWords = ConcurrentHashMap.newKeySet();
  private final Map<List<String>, List<String>> names = new ConcurrentHashMap<>();

  Layouts(List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context) {
    this.files = files;
    this.options = options;
    this.request = request;
    this.context = context;
  }

  List<TextLayout> sniff() {
    return EachFile.map(
        files.size(), index -> new LayoutSniffer(files.get(index), this).sniff(index), context);
  }

  /** Looks at the files again, as few loads ask for this and it takes their first rows' values. */
  List<AssumedHeader> assumedHeaders() {
    return EachFile.map(
            files.size(),
            index -> new LayoutSniffer(files.get(index), this).assumedHeader(),
            context)
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** Gives a file's first line its values, which are mostly those of the last file's. */
  void shareValues(HeadLine first) {
    HeadLine last = firstLines.get(first.dialect);
    if (last == null || !first.takeValuesOf(last)) {
      first.values();
      firstLines.put(first.dialect, first);
    }
  }

  /** As {@link FirstRows#hasOnlyWords}, which depends on the rows below only for marks. */
  boolean hasOnlyWords(FirstRows rows) {
    if (rowsOfWords.contains(rows.top())) {
      return true;
    }
    boolean onlyWords = rows.hasOnlyWords();
    if (onlyWords && rows.top().stream().noneMatch(MissingMarks::isMark)) {
      rowsOfWords.add(List.copyOf(rows.top()));
    }
    return onlyWords;
  }

  /** One list for all the files that have these names. */
  List<String> shared(List<String> own) {
    return names.computeIfAbsent(own, first -> first);
  }
}
