package dev.waybill.files.format.delimited;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.run.Task;
import dev.waybill.api.run.TaskRunner;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.files.format.FileRun;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.PortableFile;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.TypingRules;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shares one table's files out among a cluster's tasks, to be profiled and to be read. */
final class Spread {
  /** Files of the table, or with a span, a part of one. */
  private record Share(List<Layout> layouts, Cuts.@Nullable Span span) implements Serializable {
    List<Layout> open(int first, List<InputFile> files) {
      return IntStream.range(0, files.size())
          .mapToObj(i -> layouts.get(first + i).of(files.get(i)))
          .map(
              whole ->
                  span == null ? whole : Slice.of(whole, span.start(), span.end(), span.line()))
          .toList();
    }
  }

  private interface Purpose {
    FileRun.Reader reader(Share share);
  }

  private final TaskRunner cluster;
  private @Nullable Map<Integer, List<Cuts.Span>> cuts;

  Spread(TaskRunner cluster) {
    this.cluster = cluster;
  }

  List<FileRun> runs(List<Layout> layouts, TablePlan table, Origins origins, long bytes) {
    return runs(layouts, bytes, share -> new Reading(share, table, origins));
  }

  private List<FileRun> runs(List<Layout> layouts, long bytes, Purpose purpose) {
    if (cuts == null) {
      cuts =
          Cuts.find(
              layouts.stream()
                  .filter(
                      layout ->
                          TaskSplits.ranges(layout.file().size(), bytes) > 1 && Cuts.suits(layout))
                  .toList(),
              bytes,
              cluster);
    }
    List<InputFile> files = layouts.stream().map(Layout::file).toList();
    List<Layout> detached = layouts.stream().map(Detached::of).toList();
    FileRun.Reader whole = purpose.reader(new Share(detached, null));
    List<FileRun> runs = new ArrayList<>();
    int next = 0;
    for (Map.Entry<Integer, List<Cuts.Span>> file : new TreeMap<>(cuts).entrySet()) {
      runs.addAll(FileRun.of(files, next, file.getKey(), bytes, whole));
      for (Cuts.Span span : file.getValue()) {
        runs.add(
            new FileRun(
                file.getKey(),
                1,
                span.end() - span.start(),
                purpose.reader(new Share(detached, span))));
      }
      next = file.getKey() + 1;
    }
    runs.addAll(FileRun.of(files, next, files.size(), bytes, whole));
    return runs;
  }

  private record Reading(Share share, @Nullable TablePlan table, Origins origins)
      implements FileRun.Reader {
    @Override
    public Scan open(int first, List<InputFile> files, LoadContext context) {
      return new DelimitedScan(
          share.open(first, files),
          requireNonNull(table),
          origins,
          List.of(),
          List.of(),
          Limits.of(context),
          context,
          null);
    }
  }

  /** Does what {@link Profiler#observeEverything} does. False if tasks cannot read the files. */
  boolean observe(Profiler profiler, TableColumns columns, TypingRules rules, FileOptions options) {
    List<InputFile> files = profiler.layouts.stream().map(Layout::file).toList();
    if (files.stream().anyMatch(file -> file.portable() == null)) {
      return false;
    }
    long bytes =
        TaskSplits.splitBytes(files.stream().mapToLong(InputFile::size).sum(), cluster.slots());
    Origins none = new Origins(List.of(), "");
    List<Observing> tasks =
        runs(profiler.layouts, bytes, share -> new Reading(share, null, none)).stream()
            .map(
                run ->
                    new Observing(
                        ((Reading) run.reader()).share(),
                        run.first(),
                        run.addresses(files),
                        columns,
                        rules,
                        options))
            .toList();
    cluster.run(
        tasks,
        (task, seen) -> {
          IntStream.range(0, columns.size())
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
  private record Seen(List<ColumnProfile> profiles, List<Integer> unpadded)
      implements Serializable {}

  private record Observing(
      Share share,
      int first,
      List<PortableFile> files,
      TableColumns columns,
      TypingRules rules,
      FileOptions options)
      implements Task<Seen> {
    @Override
    public Seen run(LoadContext context) {
      List<Layout> layouts =
          share.open(first, files.stream().map(file -> file.open(context)).toList());
      Profiler profiler =
          new Profiler(layouts, columns, rules, options, Limits.of(context), context);
      profiler.observeEverything();
      return new Seen(
          profiler.profiles,
          profiler.layouts.stream()
              .filter(layout -> !layout.dialect().padded())
              .map(Layout::index)
              .toList());
    }
  }
}
