package dev.waybill.engine.files;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.engine.Session;
import dev.waybill.engine.format.FileOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Files of one format that make one table. */
record FileTable(
    SourceName name,
    List<ListedFile> listed,
    Listing listing,
    Unpacker unpacker,
    FileOptions options,
    PathColumns.Choice pathColumns,
    Session session)
    implements SourceTable {

  @Override
  public Scan plan(ReadRequest request) {
    List<UnpackedFile> files =
        listed.stream().flatMap(file -> unpacker.open(file).stream()).toList();
    if (files.isEmpty()) {
      throw listing.nothingIn(name.description());
    }
    return format(files)
        .reader(session)
        .plan(List.copyOf(files), options, request, session.context());
  }

  /** The one format of the files. */
  private Format format(List<UnpackedFile> files) {
    Format chosen = Format.chosen(options);
    Map<String, UnpackedFile> byExtension = new LinkedHashMap<>();
    files.forEach(file -> byExtension.putIfAbsent(FileNames.extension(file.name()), file));
    Format format = null;
    for (UnpackedFile file : files) {
      Format own = Format.stated(file, chosen);
      if (own == null) {
        refuseStray(file, byExtension);
        own = Format.ofText(file);
      }
      if (format != null && own != format) {
        throw new LoadException(
            ErrorCode.MALFORMED_INPUT,
            "%s is %s but %s is %s, and one table takes one format; choose files with a pattern, or put {file} in --table"
                .formatted(
                    Texts.printable(files.get(0).name()),
                    format,
                    Texts.printable(file.name()),
                    own));
      }
      format = own;
    }
    return requireNonNull(format);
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
