package dev.waybill.files.source.unpack;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.io.StoredFile;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;
import org.jspecify.annotations.Nullable;

/** A file in a zip archive. It is opened by its offset, so no archive stays open between reads. */
record ZipMember(StoredFile archive, Path archivePath, ZipArchiveEntry entry)
    implements StoredFile {
  private static final int BUFFER_BYTES = 1 << 16;

  /** The files in an archive, in the order of their names. */
  static List<ZipMember> list(UnpackedFile archive) {
    StoredFile stored = archive.listed().file();
    try (ZipFile zip = ZipFile.builder().setPath(archive.local()).get()) {
      return Collections.list(zip.getEntries()).stream()
          .filter(entry -> !entry.isDirectory())
          .sorted(Comparator.comparing(ZipArchiveEntry::getName))
          .map(entry -> new ZipMember(stored, archive.local(), entry))
          .toList();
    } catch (IOException e) {
      throw UnpackedFile.damaged(stored, "zip", new IOException("no valid list of files", e));
    }
  }

  /** The names on the way to this file inside the archive, its own included. */
  List<String> steps() {
    return Arrays.stream(entry.getName().split("/", -1)).filter(step -> !step.equals(".")).toList();
  }

  @Override
  public String name() {
    return archive.name() + "/" + entry.getName();
  }

  @Override
  public long size() {
    return entry.getSize();
  }

  @Override
  public Object identity() {
    return List.of(archivePath, entry.getDataOffset());
  }

  @Override
  public String version() {
    return entry.getSize() + " " + entry.getCrc();
  }

  @Override
  public InputStream open() throws IOException {
    verifyRead();
    ZipMethod method = ZipMethod.getMethodByCode(entry.getMethod());
    if (entry.getGeneralPurposeBit().usesEncryption()) {
      throw unsupported("has a password");
    }
    if (method != ZipMethod.STORED
        && method != ZipMethod.DEFLATED
        && method != ZipMethod.ENHANCED_DEFLATED) {
      throw unsupported("is packed with method " + entry.getMethod() + ", which is not deflate");
    }
    InputStream packed =
        Channels.newInputStream(FileChannel.open(archivePath).position(entry.getDataOffset()));
    CRC32 checksum = new CRC32();
    return new ObservedStream(new CheckedInputStream(inflate(packed, method), checksum)) {
      private long remaining = entry.getSize();

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return remaining == 0 ? -1 : super.read(buffer, offset, (int) Math.min(length, remaining));
      }

      @Override
      void passed(int count) throws IOException {
        if (count < 0) {
          throw new EOFException();
        }
        remaining -= count;
        if (remaining == 0 && checksum.getValue() != entry.getCrc()) {
          throw new ZipException("wrong checksum");
        }
      }

      @Override
      void failed(IOException failure) {
        throw UnpackedFile.damaged(ZipMember.this, "zip", failure);
      }
    };
  }

  private static InputStream inflate(InputStream packed, ZipMethod method) {
    if (method == ZipMethod.STORED) {
      return packed;
    }
    InputStream buffered = new BufferedInputStream(packed, BUFFER_BYTES);
    if (method == ZipMethod.ENHANCED_DEFLATED) {
      return new Deflate64CompressorInputStream(buffered);
    }
    DeflateParameters raw = new DeflateParameters();
    raw.setWithZlibHeader(false);
    return new DeflateCompressorInputStream(buffered, raw);
  }

  private LoadException unsupported(String fault) {
    return new LoadException(
        ErrorCode.MALFORMED_INPUT, Texts.printable(name()) + " " + fault + "; unpack it first");
  }

  @Override
  public @Nullable Path path() {
    return null;
  }

  @Override
  public void verifyUnchanged() {
    archive.verifyUnchanged();
  }

  @Override
  public void verifyRead() {
    archive.verifyRead();
  }

  @Override
  public @Nullable Instant modified() {
    return archive.modified();
  }
}
