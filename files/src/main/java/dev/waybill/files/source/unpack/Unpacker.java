package dev.waybill.files.source.unpack;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.source.listing.ListedFile;
import dev.waybill.files.source.listing.Listing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens listed files, once each: an archive gives its members, and an empty file nothing. */
public final class Unpacker {
  private static final int DEEPEST_ARCHIVE = 3;

  private final Listing listing;
  private final LoadContext context;
  private final Map<ListedFile, List<UnpackedFile>> opened = new HashMap<>();

  /**
   * @param listing is told of what is left out
   */
  public Unpacker(Listing listing, LoadContext context) {
    this.listing = listing;
    this.context = context;
  }

  public List<UnpackedFile> open(ListedFile listed) {
    return opened.computeIfAbsent(listed, file -> open(file, 0));
  }

  private List<UnpackedFile> open(ListedFile listed, int depth) {
    context.cancellation().throwIfCancelled();
    UnpackedFile file = new UnpackedFile(listed, context);
    if (file.start().isEmpty() && !listing.mayBeEmpty(listed)) {
      listing.skipEmpty(listed);
      return List.of();
    }
    return file.isZip() ? openArchive(file, depth) : List.of(file);
  }

  private List<UnpackedFile> openArchive(UnpackedFile archive, int depth) {
    List<ZipMember> members = ZipMember.list(archive);
    List<String> names = members.stream().map(member -> String.join("/", member.steps())).toList();
    String name = Texts.printable(archive.name());
    if (names.contains("[Content_Types].xml") || names.contains("xl/workbook.xml")) {
      return List.of(archive);
    }
    if (names.contains("mimetype") && names.contains("content.xml")) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          name + " is an OpenDocument file, which cannot be read; save it as .xlsx or CSV");
    }
    if (depth == DEEPEST_ARCHIVE) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s is an archive inside %s others; unpack it first".formatted(name, depth));
    }
    List<UnpackedFile> files = new ArrayList<>();
    for (ZipMember member : members) {
      List<String> steps = member.steps();

      ListedFile listed =
          new ListedFile(
              member,
              archive.listed().named()
                  ? archive.listed().folders().size() + 1
                  : archive.listed().givenFolders(),
              false);
      if (steps.stream().anyMatch(Listing::isHidden)) {
        listing.skipHidden(member.name());
      } else if (listing.admits(listed)) {
        files.addAll(open(listed, depth + 1));
      }
    }
    if (files.isEmpty() && archive.listed().named()) {
      throw listing.nothingIn(name);
    }
    return files;
  }
}
