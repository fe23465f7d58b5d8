package dev.waybill.files.format.delimited;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.run.Task;
import dev.waybill.api.run.TaskRunner;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.files.format.FileSplit;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.PortableFile;
import dev.waybill.files.format.typing.ColumnProfile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits one table's files among a cluster's tasks, to be profiled and to be read. */
final class ClusterSplitter {
  /** Files of the table, or with a span, some records of one. */
  private record SplitFiles(List<TextLayout> layouts, SplitFinder.@Nullable Span span)
      implements Serializable {
    List<TextLayout> open(int first, List<InputFile> files) {
      return IntStream.range(0, files.size())
          .mapToObj(i -> layouts.get(first + i).of(files.get(i)))
          .map(
              whole ->
                  span == null
                      ? whole
                      : PartialFile.of(whole, span.start(), span.end(), span.line()))
          .toList();
    }
  }

  private interface ReaderFactory {
    FileSplit.Reader reader(SplitFiles split);
  }

  private final TaskRunner cluster;
  private @Nullable Map<Integer, List<SplitFinder.Span>> spans;

  ClusterSplitter(TaskRunner cluster) {
    this.cluster = cluster;
  }

  List<FileSplit> runs(List<TextLayout> layouts, DelimitedPlan table, Origins origins, long bytes) {
    return runs(layouts, bytes, split -> new SplitOpener(split, table, origins));
  }

  private List<FileSplit> runs(List<TextLayout> layouts, long bytes, ReaderFactory readers) {
    if (spans == null) {
      spans =
          SplitFinder.find(
              layouts.stream()
                  .filter(
                      layout ->
                          TaskSplits.ranges(layout.file().size(), bytes) > 1
                              && SplitFinder.suits(layout))
                  .toList(),
              bytes,
              cluster);
    }
    List<InputFile> files = layouts.stream().map(TextLayout::file).toList();
    List<TextLayout> unopened = layouts.stream().map(TextLayout::unopened).toList();
    FileSplit.Reader whole = readers.reader(new SplitFiles(unopened, null));
    List<FileSplit> runs = new ArrayList<>();
    int next = 0;
    for (Map.Entry<Integer, List<SplitFinder.Span>> file : new TreeMap<>(spans).entrySet()) {
      runs.addAll(FileSplit.of(files, next, file.getKey(), bytes, whole));
      for (SplitFinder.Span span : file.getValue()) {
        runs.add(
            new FileSplit(
                file.getKey(),
                1,
                span.end() - span.start(),
                readers.reader(new SplitFiles(unopened, span))));
      }
      next = file.getKey() + 1;
    }
    runs.addAll(FileSplit.of(files, next, files.size(), bytes, whole));
    return runs;
  }

  private record SplitOpener(SplitFiles split, @Nullable DelimitedPlan table, Origins origins)
      implements FileSplit.Reader {
    @Override
    public Scan open(int first, List<InputFile> files, LoadContext context) {
      return new DelimitedScan(
          split.open(first, files),
          requireNonNull(table),
          origins,
          List.of(),
          List.of(),
          List::of,
          at -> false,
          ReadLimits.of(context),
          context,
          null);
    }
  }

  /** Does what {@link Profiler#observeEverything} does. False if tasks cannot read the files. */
  boolean observe(Profiler profiler) {
    List<InputFile> files = profiler.layouts.stream().map(TextLayout::file).toList();
    if (files.stream().anyMatch(file -> file.portable() == null)) {
      return false;
    }
    long bytes =
        TaskSplits.splitBytes(files.stream().mapToLong(InputFile::size).sum(), cluster.slots());
    Origins none = new Origins(List.of(), "");
    List<ProfileTask> tasks =
        runs(profiler.layouts, bytes, split -> new SplitOpener(split, null, none)).stream()
            .map(
                run ->
                    new ProfileTask(
                        ((SplitOpener) run.reader()).split(),
                        run.first(),
                        run.addresses(files),
                        profiler.scope))
            .toList();
    cluster.run(
        tasks,
        (task, seen) -> {
          IntStream.range(0, profiler.profiles.size())
              .forEach(i -> profiler.profiles.get(i).merge(seen.profiles().get(i)));
          seen.unpadded()
              .forEach(i -> profiler.layouts.set(i, profiler.layouts.get(i).withoutPadding()));
        });
    return true;
  }

  /**
   * What some files hold.
   *
   * @param unpadded the indexes of those that have no space behind each delimiter
   */
  private record ProfileResult(List<ColumnProfile> profiles, List<Integer> unpadded)
      implements Serializable {}

  private record ProfileTask(
      SplitFiles split, int first, List<PortableFile> files, Profiler.Scope scope)
      implements Task<ProfileResult> {
    @Override
    public ProfileResult run(LoadContext context) {
      List<TextLayout> layouts =
          split.open(first, files.stream().map(file -> file.open(context)).toList());
      Profiler profiler = new Profiler(layouts, scope, ReadLimits.of(context), context);
      profiler.observeEverything();
      return new ProfileResult(
          profiler.profiles,
          profiler.layouts.stream()
              .filter(layout -> !layout.dialect().padded())
              .map(TextLayout::index)
              .toList());
    }
  }
}
