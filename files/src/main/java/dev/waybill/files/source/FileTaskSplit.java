package dev.waybill.files.source;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.TaskSplit;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.files.format.FileSplit;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.PortableFile;
import dev.waybill.files.source.unpack.UnpackedFile;
import java.util.List;

/** Some of a table's files, for a task to read. */
record FileTaskSplit(List<PortableFile> files, FileSplit split) implements TaskSplit {
  /** Splits a format's scan of these files. */
  static TaskSplits of(
      Scan content,
      List<UnpackedFile> files,
      Format format,
      FileOptions options,
      ReadRequest request,
      int readers) {
    for (UnpackedFile file : files) {
      if (file.portable() == null) {
        return TaskSplits.impossible(
            Texts.printable(file.name()) + " is in an archive, or can be fetched only once");
      }
    }
    if (format == Format.EXCEL) {
      return TaskSplits.impossible("its source is " + format);
    }
    if (!options.widths().isEmpty()) {
      return TaskSplits.impossible("its source is text of fixed widths");
    }
    long bytes = TaskSplits.splitBytes(files.stream().mapToLong(InputFile::size).sum(), readers);
    List<FileSplit> splits =
        content instanceof FileSplit.Decided decided
            ? decided.splitsOfSize(bytes)
            : FileSplit.of(
                List.copyOf(files),
                0,
                files.size(),
                bytes,
                new SchemaReader(
                    format,
                    options,
                    request,
                    content.columns(),
                    requireNonNull(content.origins())));
    return TaskSplits.into(
        splits.stream().map(split -> new FileTaskSplit(split.addresses(files), split)).toList());
  }

  @Override
  public long weight() {
    return split.bytes();
  }

  @Override
  public Scan open(LoadContext context) {

    List<UnpackedFile> opened =
        files.stream().map(file -> (UnpackedFile) file.open(context)).toList();
    Scan content = split.reader().open(split.first(), List.copyOf(opened), context);
    return CheckedScan.of(content, opened, List.of(), List.of());
  }
}
