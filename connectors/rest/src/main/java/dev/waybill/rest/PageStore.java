package dev.waybill.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.ScratchBudget;
import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.json.value.BadRecordException;
import dev.waybill.files.format.json.value.JsonSpan;
import dev.waybill.files.format.json.value.RecordFeed;
import dev.waybill.files.format.json.value.RecordParser;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the fetched records in scratch space, each after its length, since a sample that misleads
 * has them read again and an API need not give the same pages twice. One feed reads at a time.
 */
final class PageStore implements AutoCloseable {
  /** A chunk of this size waits for no further page, so that a sample costs few requests. */
  private static final int ENOUGH_BYTES = 256 << 10;

  private static final int BUFFER_BYTES = 64 << 10;

  private final PageFetcher pages;
  private final LoadContext context;
  private final ScratchBudget.Claim claim;
  private @Nullable Path file;
  private @Nullable DataOutputStream out;

  /** A sample may read ahead into a failure, and drop it. The next feed must meet it again. */
  private @Nullable RuntimeException failure;

  private long records;
  private long bytes;

  PageStore(PageFetcher pages, LoadContext context) {
    this.pages = pages;
    this.context = context;
    claim = context.budget().claim("the copy of the API's records", "ask for fewer of them");
  }

  boolean isEmpty() {
    return records == 0 && !fetch();
  }

  /** Returns false after the last page. */
  private boolean fetch() {
    if (failure != null) {
      throw failure;
    }
    try {
      List<JsonSpan> page = pages.next();
      if (!page.isEmpty()) {
        append(page);
      }
      return !page.isEmpty();
    } catch (IOException e) {
      failure = failure(e);
    } catch (RuntimeException e) {
      failure = e;
    }
    throw failure;
  }

  private void append(List<JsonSpan> page) throws IOException {
    bytes += page.stream().mapToLong(record -> Integer.BYTES + record.bytes().remaining()).sum();
    claim.resize(bytes);
    if (out == null) {
      file = Files.createTempFile(context.scratch().get(), "rest", ".records");
      out =
          new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES));
    }
    for (JsonSpan record : page) {
      ByteBuffer text = record.bytes();
      out.writeInt(text.remaining());
      out.write(text.array(), text.arrayOffset() + text.position(), text.remaining());
    }
    out.flush();
    records += page.size();
  }

  private static LoadException failure(IOException cause) {
    return LoadException.ofFile(
        ErrorCode.SOURCE_FAILED, "cannot keep the API's records in scratch space", cause);
  }

  /**
   * All records from the first, fetched as they are needed.
   *
   * @param notices told at the end what is amiss with the pages
   */
  RecordFeed feed(Consumer<String> notices) {
    return new Feed(notices);
  }

  private final class Feed implements RecordFeed {
    private final Consumer<String> notices;
    private @Nullable DataInputStream in;
    private long position;

    Feed(Consumer<String> notices) {
      this.notices = notices;
    }

    @Override
    public @Nullable Chunk next(int mostRecords, int mostBytes) {
      long first = position + 1;
      ByteArrayOutputStream text = new ByteArrayOutputStream(BUFFER_BYTES);
      IntStream.Builder ends = IntStream.builder();
      try {
        while (position - first + 1 < mostRecords
            && text.size() < mostBytes
            && (position < records || (text.size() < ENOUGH_BYTES && fetch()))) {
          if (in == null) {
            in =
                new DataInputStream(
                    new BufferedInputStream(
                        Files.newInputStream(requireNonNull(file)), BUFFER_BYTES));
          }
          text.writeBytes(in.readNBytes(in.readInt()));
          ends.add(text.size());
          position++;
        }
      } catch (IOException e) {
        throw failure(e);
      }
      if (position < first) {
        pages.notice().ifPresent(notices);
        return null;
      }
      text.writeBytes(new byte[Bytes.SLACK]);
      byte[] source = text.toByteArray();
      int[] bounds = ends.build().toArray();
      return keepsRawText -> parse(source, bounds, first, keepsRawText);
    }

    private Parsed parse(byte[] source, int[] ends, long first, boolean keepsRawText) {
      RecordParser parsed = new RecordParser(source, source.length);
      List<Rejection> rejections = new ArrayList<>();
      for (int i = 0; i < ends.length; i++) {
        int from = i == 0 ? 0 : ends[i - 1];
        try {
          parsed.add(from, ends[i], first + i);
        } catch (BadRecordException e) {
          rejections.add(
              new Rejection(
                  e.code(),
                  pages.origins().place(first + i),
                  null,
                  e.reason() + "; set such records aside with --rejects",
                  keepsRawText ? new String(source, from, ends[i] - from, UTF_8) : null));
        }
      }
      return new Parsed(parsed.records(), rejections, 0, source.length);
    }

    @Override
    public void close() {
      closeFile(in);
    }
  }

  private static void closeFile(@Nullable Closeable stream) {
    try {
      if (stream != null) {
        stream.close();
      }
    } catch (IOException e) {
      // Nothing is lost: what was written has been flushed, or its failure reported.
    }
  }

  /** The file goes with the load's scratch space. */
  @Override
  public void close() {
    closeFile(out);
  }
}
