package dev.waybill.files.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.CommonType;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.ShiftedScan;
import dev.waybill.files.format.union.AbsentMarks;
import dev.waybill.files.format.union.FileGroup;
import dev.waybill.files.format.union.UnionScan;
import dev.waybill.files.source.listing.FileNames;
import dev.waybill.files.source.unpack.UnpackedFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table's files by their formats, each of which has a reader of its own. */
record FileFormats(Map<Format, List<UnpackedFile>> byFormat) {
  static FileFormats of(List<UnpackedFile> files, FileOptions options) {
    Format chosen = Format.chosen(options);
    Map<String, UnpackedFile> byExtension = new LinkedHashMap<>();
    files.forEach(file -> byExtension.putIfAbsent(FileNames.extension(file.name()), file));
    Map<Format, List<UnpackedFile>> byFormat = new LinkedHashMap<>();
    for (UnpackedFile file : files) {
      Format own = Format.stated(file, chosen);
      if (own == null) {
        refuseStray(file, byExtension);
        own = Format.ofText(file);
      }
      byFormat.computeIfAbsent(own, format -> new ArrayList<>()).add(file);
    }
    return new FileFormats(byFormat);
  }

  /** In the order in which they are read. */
  List<UnpackedFile> files() {
    return byFormat.values().stream().flatMap(List::stream).toList();
  }

  /** Null if there are several. */
  @Nullable Format only() {
    return byFormat.size() == 1 ? byFormat.keySet().iterator().next() : null;
  }

  /**
   * @param reading the context for the readers
   */
  Scan plan(FileOptions options, ReadRequest request, LoadContext reading, LoadContext context) {
    Function<ReadRequest, List<Scan>> planner =
        asked ->
            byFormat.entrySet().stream()
                .map(
                    each ->
                        each.getKey()
                            .reader(context)
                            .plan(List.copyOf(each.getValue()), options, asked, reading))
                .toList();
    List<Scan> scans = planner.apply(request);
    if (scans.size() == 1) {
      return scans.get(0);
    }
    ReadRequest agreed = agreeing(scans, request);
    return union(agreed.equals(request) ? scans : planner.apply(agreed), agreed);
  }

  /**
   * Where formats give a column types of different kinds, it is text in all, as it would be in the
   * files of one. A file that states a type for it has the others read theirs as that.
   */
  private ReadRequest agreeing(List<Scan> scans, ReadRequest request) {
    Map<String, DataType> common = new HashMap<>();
    Map<String, DataType> stated = new HashMap<>();
    Set<String> torn = new HashSet<>();
    Iterator<Format> formats = byFormat.keySet().iterator();
    for (Scan scan : scans) {
      boolean infers = formats.next().infersTypes();
      for (Column column : scan.columns()) {
        String name = UniqueNames.fold(column.name());
        DataType both = CommonType.of(common.getOrDefault(name, column.type()), column.type());
        if (both == null && request.declaredType(name) == null) {
          torn.add(name);
        }
        common.put(name, requireNonNullElse(both, DataType.VARCHAR));
        if (!infers) {
          stated.put(name, column.type());
        }
      }
    }
    Map<String, DataType> targets = new HashMap<>(request.targetTypes());
    for (String name : torn) {
      if (request.targetType(name) == null) {
        targets.put(name, stated.getOrDefault(name, DataType.VARCHAR));
      }
    }
    return request.withTypes(request.declaredTypes(), targets);
  }

  private Scan union(List<Scan> scans, ReadRequest request) {
    List<String> names = scans.stream().flatMap(scan -> scan.fileNames().stream()).toList();
    boolean allRows =
        scans.stream().allMatch(scan -> requireNonNull(scan.origins()).unit().equals("row"));
    Origins origins = new Origins(names, allRows ? "row" : "line");
    List<FileGroup> groups = new ArrayList<>();
    int first = 0;
    for (Scan scan : scans) {
      List<Column> own =
          request.marksAbsent() ? AbsentMarks.removeFrom(scan.columns()) : scan.columns();
      groups.add(new FileGroup(names.get(first), own, new ShiftedScan(scan, first, origins)));
      first += scan.fileNames().size();
    }
    return UnionScan.of(groups, request);
  }

  /** A file of unknown kind is read as text only if it was named, or is like its neighbours. */
  private static void refuseStray(UnpackedFile file, Map<String, UnpackedFile> byExtension) {
    String own = FileNames.extension(file.name());
    byExtension.forEach(
        (extension, other) -> {
          if (!file.listed().named() && !extension.equals(own)) {
            throw new LoadException(
                ErrorCode.MALFORMED_INPUT,
                "cannot tell whether %s belongs with %s; choose files with a pattern, or name their --format"
                    .formatted(Texts.printable(file.name()), Texts.printable(other.name())));
          }
        });
  }
}
