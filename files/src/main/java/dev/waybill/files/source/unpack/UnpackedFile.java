package dev.waybill.files.source.unpack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.PortableFile;
import dev.waybill.files.format.Ranges;
import dev.waybill.files.io.LocalFile;
import dev.waybill.files.io.ReadAhead;
import dev.waybill.files.io.Spool;
import dev.waybill.files.io.StoredFile;
import dev.waybill.files.source.listing.ListedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The content of a stored file. */
public final class UnpackedFile implements InputFile {
  /** Enough for every format's mark. */
  private static final int START_BYTES = 512;

  private static final int WORTH_A_THREAD = 1 << 20;
  private static final int JOBS_FED_BY_ONE_READER = 4;

  private final ListedFile listed;
  private final StoredFile stored;
  private final LoadContext context;
  private final Packing packing;
  private final String start;
  private final @Nullable KeptHead head;
  private @Nullable Path copy;

  UnpackedFile(ListedFile listed, LoadContext context) {
    this.listed = listed;
    this.stored = listed.file();
    this.context = context;
    String storedStart = readStart(Packing.NONE);
    packing = Packing.of(storedStart, stored.name());
    try {
      head =
          packing == Packing.BZIP2 ? KeptHead.of(() -> open(packing, bytes -> {}), context) : null;
    } catch (IOException e) {
      throw LocalFile.unreadable(name(), e);
    }
    start = packing == Packing.NONE ? storedStart : readStart(packing);
  }

  private String readStart(Packing assumed) {
    try (InputStream content = head != null ? open(bytes -> {}) : open(assumed, bytes -> {})) {
      return new String(content.readNBytes(START_BYTES), ISO_8859_1);
    } catch (IOException e) {
      throw LocalFile.unreadable(name(), e);
    }
  }

  public ListedFile listed() {
    return listed;
  }

  /** The first bytes of the content, a character each. */
  public String start() {
    return start;
  }

  @Override
  public String name() {
    return stored.name();
  }

  @Override
  public long size() {
    return stored.size();
  }

  @Override
  public InputStream open(LongConsumer progress) throws IOException {
    if (head == null) {
      return openStored(progress);
    }
    if (head.isWholeFile()) {
      progress.accept(size());
    }
    return head.open(() -> openStored(progress));
  }

  private InputStream openStored(LongConsumer progress) throws IOException {
    if (packing == Packing.NONE && isWorthSeveralReaders()) {
      return observed(ReadAhead.inRanges(stored, context), progress);
    }
    InputStream content = open(packing, progress);
    // Unpacking takes as long as all else, and only one thread can do it: it must never wait.
    return (packing != Packing.NONE || isInArchive()) && size() >= WORTH_A_THREAD
        ? ReadAhead.inOrder(content, context)
        : content;
  }

  /** Reading in ranges costs a copy, which pays only if workers would wait for one reader. */
  private boolean isWorthSeveralReaders() {
    return stored instanceof LocalFile
        && size() >= WORTH_A_THREAD
        && context.jobs() > JOBS_FED_BY_ONE_READER;
  }

  private InputStream observed(InputStream storedBytes, LongConsumer progress) {
    return new ObservedStream(storedBytes) {
      @Override
      void passed(int count) {
        if (count < 0) {
          stored.verifyRead();
        } else {
          progress.accept(count);
        }
      }

      @Override
      void failed(IOException failure) {
        throw LocalFile.unreadable(name(), failure);
      }
    };
  }

  private InputStream open(Packing assumed, LongConsumer progress) throws IOException {
    InputStream bytes = observed(stored.openWithReadAhead(), progress);
    if (assumed == Packing.NONE) {
      return bytes;
    }
    try {
      return new ObservedStream(assumed.unpack(bytes, name(), context)) {
        @Override
        void passed(int count) {}

        @Override
        void failed(IOException failure) {
          throw damaged(stored, assumed.name(), failure);
        }
      };
    } catch (IOException e) {
      bytes.close();
      throw damaged(stored, assumed.name(), e);
    }
  }

  /** The refusal of a file that does not unpack. */
  static LoadException damaged(StoredFile file, String packing, IOException cause) {
    file.verifyUnchanged();
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        "%s is damaged or cut short (%s: %s); copy or export it again"
            .formatted(
                Texts.printable(file.name()),
                UniqueNames.fold(packing),
                Texts.printable(requireNonNullElse(cause.getMessage(), "unexpected end"))),
        cause);
  }

  /** Throws if the file has changed or, read to its end, fails its checksum. */
  public void verifyIntact() {
    stored.verifyUnchanged();
    if (packing != Packing.NONE || isInArchive()) {
      try (InputStream content = open(bytes -> context.cancellation().throwIfCancelled())) {
        content.transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        throw LocalFile.unreadable(name(), e);
      }
    }
  }

  @Override
  public boolean isRemote() {
    return stored.isRemote();
  }

  @Override
  public @Nullable Ranges ranges() {
    return isRemote() ? seekable() : null;
  }

  @Override
  public synchronized Path local() {
    Path inPlace = stored.path();
    // DuckDB takes a backslash in a file's name for a separator.
    if (inPlace != null && packing == Packing.NONE && !name().contains("\\")) {
      return inPlace;
    }
    if (copy == null) {
      try (InputStream content = open(bytes -> {})) {
        copy = Spool.copy(name(), content, context);
      } catch (IOException e) {
        throw LocalFile.unreadable(name(), e);
      }
    }
    return copy;
  }

  @Override
  public @Nullable PortableFile portable() {
    Path path = stored.path();
    StoredFile.Portable file =
        path != null && path.startsWith(context.scratch().get()) ? null : stored.portable();
    return file == null ? null : new Address(file);
  }

  private record Address(StoredFile.Portable file) implements PortableFile {
    @Override
    public InputFile open(LoadContext context) {
      return new UnpackedFile(ListedFile.named(file.open(context)), context);
    }
  }

  @Override
  public @Nullable Ranges seekable() {
    return packing == Packing.NONE && stored.readsRanges() ? stored::open : null;
  }

  public boolean isZip() {
    return start.startsWith("PK\003\004") || start.startsWith("PK\005\006");
  }

  public boolean isInArchive() {
    return stored instanceof ZipMember;
  }
}
