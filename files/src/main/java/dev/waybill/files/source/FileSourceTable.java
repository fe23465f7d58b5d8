package dev.waybill.files.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.commit.TableFooter;
import dev.waybill.files.format.parquet.ParquetFile;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.source.listing.ListedFile;
import dev.waybill.files.source.listing.Listing;
import dev.waybill.files.source.unpack.UnpackedFile;
import dev.waybill.files.source.unpack.Unpacker;
import dev.waybill.sql.scan.ImportedScan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files that make one table.
 *
 * @param reading the context for their format
 */
record FileSourceTable(
    SourceName name,
    List<ListedFile> listed,
    Listing listing,
    Unpacker unpacker,
    FileOptions options,
    PathChoice pathColumns,
    LoadContext reading,
    LoadContext context)
    implements FileSet {
  /** A sample of so little would save next to nothing. */
  private static final long FEW_BYTES = 1 << 20;

  @Override
  public Map<String, String> versions() {
    // One that is still to be written must not be remembered as loaded.
    listed.stream().filter(file -> file.file().size() == 0).forEach(listing::skipEmpty);
    return listed.stream()
        .collect(
            Collectors.toMap(
                file -> file.file().identity().toString(), file -> file.file().version()));
  }

  private ListedFile find(String identity) {
    return requireNonNull(listing.withIdentity(identity));
  }

  @Override
  public String digest(String file) {
    ListedFile found = find(file);
    Stream<String> partitions = found.folders().stream().filter(folder -> folder.indexOf('=') > 0);
    return DigestText.digest(
        Stream.concat(partitions, Stream.of(found.file().contentDigest())).collect(joining("/")));
  }

  @Override
  public String nameOf(String file) {
    return find(file).file().name();
  }

  @Override
  public List<String> filenamesOf(String file) {
    return unpacker.open(find(file)).stream()
        .map(each -> pathColumns.nameOf(each.listed()))
        .toList();
  }

  @Override
  public SourceTable only(Set<String> files) {
    return with(file -> files.contains(file.file().identity().toString()), pathColumns);
  }

  @Nullable SourceTable chosenByName(UnaryOperator<List<String>> choice) {
    List<String> names = listed.stream().map(pathColumns::nameOf).toList();
    ListedFile.prefetch(listed);
    List<String> unpacked =
        unpacked().stream().map(file -> pathColumns.nameOf(file.listed())).toList();
    Set<String> chosen = unpacked.equals(names) ? Set.copyOf(choice.apply(names)) : Set.of();
    return chosen.isEmpty()
        ? null
        : with(
            file -> chosen.contains(pathColumns.nameOf(file)),
            new PathChoice(pathColumns.partitions(), pathColumns.typed(), null, false));
  }

  private FileSourceTable with(Predicate<ListedFile> kept, PathChoice paths) {
    List<ListedFile> files = listed.stream().filter(kept).toList();
    return new FileSourceTable(name, files, listing, unpacker, options, paths, reading, context);
  }

  /** Its files, with those of an archive in its place. */
  List<UnpackedFile> unpacked() {
    return listed.stream().flatMap(file -> unpacker.open(file).stream()).toList();
  }

  /** Another table, of some of its files. */
  FileSourceTable part(SourceName own, List<ListedFile> files, FileOptions reader) {
    return new FileSourceTable(
        own, files, listing, unpacker, reader, pathColumns, reading, context);
  }

  @Override
  public Scan plan(ReadRequest request) {
    Set<String> ownColumns = new HashSet<>();
    List<Column> written = writtenColumns();
    while (true) {
      PathPruning pruning =
          PathPruning.of(
              listed, pathColumns(listed, written, request), ownColumns, request, context);
      List<UnpackedFile> opened = open(pruning);
      FileFormats formats = blamingDamage(opened, () -> FileFormats.of(opened, options));
      List<UnpackedFile> files = formats.files();
      Format format = formats.only();
      boolean onTrial = maySampleInstead(request, format, files);
      ReadRequest asked = onTrial ? request.withEvidence(Evidence.SAMPLE) : request;
      Scan scan = blamingDamage(files, () -> formats.plan(options, asked, reading, context));
      // In the condition, a name means the files' own column, if they have one.
      scan.columns().forEach(column -> ownColumns.add(UniqueNames.fold(column.name())));
      if (Collections.disjoint(pruning.columns(), ownColumns)) {
        Runnable onEnd = onTrial ? UnconfirmedScans.of(context).add() : () -> {};
        return complete(scan, format, files, pruning, written, request, onEnd);
      }
    }
  }

  private boolean maySampleInstead(
      ReadRequest request, @Nullable Format format, List<UnpackedFile> files) {
    return request.evidence() == Evidence.EVERYTHING
        && format != null
        && format.infersTypes()
        && UnconfirmedScans.of(context).areAllowed()
        && files.stream().mapToLong(UnpackedFile::size).sum() > FEW_BYTES;
  }

  /** The columns as they were written, if the files are partitions that loads wrote. */
  private List<Column> writtenColumns() {
    boolean written =
        listed.stream()
            .map(file -> file.file().name())
            .allMatch(path -> path.contains("=") && TableFooter.isExpectedIn(path));
    // Only within one table's folder do all files agree on the types.
    long tables =
        listed.stream()
            .map(
                file -> file.folders().stream().takeWhile(folder -> !folder.contains("=")).toList())
            .distinct()
            .count();
    // The newest file's, as --evolve may have widened a column. Its name holds its load's time.
    return listed.stream()
        .filter(file -> written && tables == 1)
        .max(Comparator.comparing(file -> FilePaths.lastStep(file.file().name())))
        .stream()
        .flatMap(file -> unpacker.open(file).stream())
        .map(file -> TableFooter.parse(ParquetFile.of(file, context).entry(TableFooter.KEY)))
        .flatMap(footer -> footer.columns().stream())
        .toList();
  }

  private PathColumns pathColumns(
      List<ListedFile> files, List<Column> written, ReadRequest request) {
    return new PathColumns(files, pathColumns, written, request, context);
  }

  /** If no file can match, one is opened all the same, for its columns. */
  private List<UnpackedFile> open(PathPruning pruning) {
    ListedFile.prefetch(pruning.kept());
    List<UnpackedFile> files =
        pruning.kept().stream().flatMap(file -> unpacker.open(file).stream()).toList();
    for (int i = 0; files.isEmpty() && i < pruning.pruned().size(); i++) {
      files = unpacker.open(pruning.pruned().get(i));
    }
    if (files.isEmpty()) {
      throw listing.nothingIn(name.description());
    }
    return files;
  }

  private static <T> T blamingDamage(List<UnpackedFile> files, Supplier<T> step) {
    try {
      return step.get();
    } catch (LoadException e) {
      CheckedScan.blameDamage(files, e);
      throw e;
    }
  }

  private Scan complete(
      Scan content,
      @Nullable Format format,
      List<UnpackedFile> files,
      PathPruning pruning,
      List<Column> written,
      ReadRequest request,
      Runnable onEnd) {
    // Pruned files count for the types too, so that the condition does not change a type.
    PathColumns paths =
        pathColumns(
            Stream.concat(files.stream().map(UnpackedFile::listed), pruning.pruned().stream())
                .toList(),
            written,
            request);
    List<String> decisions = new ArrayList<>(listing.decisions());
    if (files.size() > 1) {
      decisions.add(
          "read %s, matching columns by name".formatted(Texts.count(files.size(), "file")));
    }
    if (!pruning.pruned().isEmpty()) {
      decisions.add(
          "--where rules out %s of %s by their paths"
              .formatted(pruning.pruned().size(), Texts.count(listed.size(), "file")));
    }
    decisions.addAll(paths.decisions());
    Scan scan =
        CheckedScan.of(content, files, decisions, listing.notices())
            .whenReadWhole(onEnd)
            .splitForTasksBy(
                readers ->
                    format == null
                        ? TaskSplits.impossible("its files are of several formats")
                        : FileTaskSplit.of(content, files, format, options, request, readers));
    return paths.names().isEmpty()
        ? scan
        : new PathScan(ImportedScan.of(scan), paths, files.size());
  }
}
