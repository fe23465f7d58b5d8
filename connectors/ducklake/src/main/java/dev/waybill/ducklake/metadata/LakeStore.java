package dev.waybill.ducklake.metadata;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.ResolvingFileIo;
import dev.waybill.files.table.TableStore;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A lake's files, by their paths as the catalog has them. */
public final class LakeStore extends TableStore {
  private final ResolvingFileIo io;

  public LakeStore(LoadContext context) {
    this(new ResolvingFileIo(context), context);
  }

  private LakeStore(ResolvingFileIo io, LoadContext context) {
    super(io, context);
    this.io = io;
  }

  @Override
  public ResolvingFileIo io() {
    return io;
  }

  /** Refuses a {@code --data-path} that is not the lake's. */
  public void requireSame(@Nullable String given, String stored, CatalogAddress address) {
    if (given != null
        && !FilePaths.asFolder(io.adopt(given)).equals(FilePaths.asFolder(io.adopt(stored)))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s keeps its files in %s, not in %s; give that as --data-path, or leave the option out"
              .formatted(address, Texts.printable(stored), Texts.printable(io.adopt(given))));
    }
  }

  /** A version 7 UUID, so that names sort by time. */
  public static String newUuid() {
    UUID random = UUID.randomUUID();
    return new UUID(
            System.currentTimeMillis() << 16 | 0x7000 | (random.getMostSignificantBits() & 0xFFF),
            random.getLeastSignificantBits())
        .toString();
  }

  @Override
  protected LoadException missing(String path) {
    return new LoadException(
        ErrorCode.SOURCE_NOT_FOUND,
        "the lake's file %s is missing; %s"
            .formatted(
                Texts.printable(path),
                FilePaths.isRemote(path) || Path.of(path).isAbsolute()
                    ? "if a cleanup has just deleted it, try again; else put it back from a backup, or replace the table"
                    : "its path is relative, so run in the folder where the lake was made"));
  }
}
