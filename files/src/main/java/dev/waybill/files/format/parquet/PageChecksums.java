package dev.waybill.files.format.parquet;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.LocalCopy;
import dev.waybill.files.format.Ranges;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.InvalidParquetMetadataException;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/**
 * Verifies the checksums of Parquet pages, which DuckDB ignores: the one in a page's header, or
 * else gzip's. A writer gives them to all data pages or to none, so a file without them costs only
 * a look at its first.
 */
public final class PageChecksums {
  private static final int HEADER_BYTES = 4 << 10;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final byte[] GZIP_MARK = {0x1F, (byte) 0x8B, 8};

  private final InputFile file;
  private final Ranges ranges;
  private final LoadContext context;

  PageChecksums(InputFile file, LoadContext context) {
    this.file = file;
    this.context = context;
    ranges = Ranges.of(file);
  }

  /** Refuses a file that fails a checksum. Remote ones are read where they are. */
  public static void verify(List<? extends InputFile> files, LoadContext context) {
    verify(files, all -> all, context);
  }

  /** The same for local files, which messages call by these names. */
  public static void verify(List<Path> files, List<String> names, LoadContext context) {
    verify(LocalCopy.of(names, files), context);
  }

  /**
   * @param narrowing leaves the columns to verify
   */
  static void verify(
      List<? extends InputFile> files, UnaryOperator<Footer> narrowing, LoadContext context) {
    Threads.forEach(
        "checksum",
        files,
        context.jobs(),
        file ->
            new PageChecksums(file, context)
                .check(narrowing, 0, Math.max(1, context.jobs() / files.size())));
  }

  /**
   * @param firstRow the rows before these, if the file is a split of another
   */
  void check(UnaryOperator<Footer> narrowing, long firstRow, int threads) {
    context.cancellation().throwIfCancelled();
    if (!mayHaveChecksums()) {
      return;
    }
    Footer footer = narrowing.apply(Footer.fetch(file, file.size(), ranges));
    List<Runnable> checks = new ArrayList<>();
    long row = firstRow;
    for (int group = 0; group < footer.rowGroups(); row += footer.rows(group++)) {
      long first = row + 1;
      long last = row + footer.rows(group);
      if (first <= last) {
        footer.chunks(group).forEach(chunk -> checks.add(() -> checkChunk(chunk, first, last)));
      }
    }
    Threads.forEach("checksum", checks, threads, Runnable::run);
  }

  private boolean mayHaveChecksums() {
    try {
      for (long position = Footer.MARK.length; ; ) {
        byte[] start = read(position, HEADER_BYTES);
        ByteArrayInputStream rest = new ByteArrayInputStream(start);
        PageHeader page = readHeader(rest);
        position += start.length - rest.available();
        if (page.isSetCrc()) {
          return true;
        }
        if (!page.isSetDictionary_page_header()) {
          byte[] packed =
              levelBytes(page) == 0 && rest.available() >= GZIP_MARK.length
                  ? rest.readNBytes(GZIP_MARK.length)
                  : read(position + levelBytes(page), GZIP_MARK.length);
          return Arrays.equals(packed, GZIP_MARK);
        }
        position += page.compressed_page_size;
      }
    } catch (IOException e) {
      // No page starts there. The footer tells where they do.
      return true;
    }
  }

  private byte[] read(long position, int most) throws IOException {
    int count = (int) Math.min(most, file.size() - position);
    if (position < 0 || count <= 0) {
      throw new EOFException();
    }
    try (InputStream in = ranges.open(position, count)) {
      return in.readNBytes(count);
    }
  }

  private static PageHeader readHeader(InputStream in) throws IOException {
    try {
      return Util.readPageHeader(in);
    } catch (InvalidParquetMetadataException | StackOverflowError e) {
      throw new IOException(e);
    }
  }

  /** The bytes at the start of a page's body that are never compressed. */
  private static long levelBytes(PageHeader page) {
    DataPageHeaderV2 v2 = page.data_page_header_v2;
    return v2 == null
        ? 0
        : (long) v2.definition_levels_byte_length + v2.repetition_levels_byte_length;
  }

  private void checkChunk(ColumnChunk chunk, long firstRow, long lastRow) {
    Footer.Range range = Footer.range(chunk);
    ColumnMetaData stated = chunk.meta_data;
    try (InputStream in =
        new BufferedInputStream(ranges.open(range.offset(), range.length()), BUFFER_BYTES)) {
      for (long values = 0; values < stated.num_values; ) {
        context.cancellation().throwIfCancelled();
        PageHeader page = readHeader(in);
        checkPage(page, stated.codec, in);
        values +=
            page.isSetData_page_header()
                ? page.data_page_header.num_values
                : page.isSetData_page_header_v2() ? page.data_page_header_v2.num_values : 0;
      }
    } catch (IOException e) {
      throw Footer.damaged(
          file,
          "a page of column %s, in rows %s to %s, fails its checksum or makes no sense"
              .formatted(Texts.quote(String.join(".", stated.path_in_schema)), firstRow, lastRow));
    }
  }

  /** Reads a page's body to its end. */
  private static void checkPage(PageHeader page, CompressionCodec codec, InputStream in)
      throws IOException {
    long levels = levelBytes(page);
    if (page.isSetCrc()) {
      CRC32 checksum = new CRC32();
      new CheckedInputStream(next(page.compressed_page_size, in), checksum)
          .transferTo(OutputStream.nullOutputStream());
      if ((int) checksum.getValue() != page.crc) {
        throw new IOException("wrong checksum");
      }
    } else if (codec == CompressionCodec.GZIP
        && page.compressed_page_size > levels
        && (!page.isSetData_page_header_v2() || page.data_page_header_v2.is_compressed)) {
      in.skipNBytes(levels);
      try (InputStream unpacked =
          GzipCompressorInputStream.builder()
              .setInputStream(next(page.compressed_page_size - levels, in))
              .setDecompressConcatenated(true)
              .get()) {
        unpacked.transferTo(OutputStream.nullOutputStream());
      }
    } else {
      in.skipNBytes(page.compressed_page_size);
    }
  }

  private static InputStream next(long count, InputStream in) throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(in)
        .setMaxCount(count)
        .setPropagateClose(false)
        .get();
  }
}
