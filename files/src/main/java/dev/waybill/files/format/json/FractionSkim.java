package dev.waybill.files.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.EachFile;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.Ranges;
import dev.waybill.files.format.json.plan.RecordProfile;
import dev.waybill.files.format.json.value.JsonRecords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * Shows a profile the records with the {@link LongFractions}, which costs far less than a load that
 * the sample misleads. It may miss a record, but shows none that the load will not read.
 */
final class FractionSkim {
  /** Small enough to stay in the processor's cache. */
  private static final int BUFFER_BYTES = 256 << 10;

  static final int PART_BYTES = 8 << 20;

  /** Some bytes of a file. */
  private record Part(InputFile file, Ranges ranges, long offset, long size) implements InputFile {
    @Override
    public String name() {
      return file.name();
    }

    @Override
    public InputStream open(LongConsumer progress) throws IOException {
      return ranges.open(offset, size);
    }

    @Override
    public Path local() {
      throw new UnsupportedOperationException("a part is only streamed");
    }
  }

  private final LongFractions fractions = new LongFractions();
  private final RecordProfile profile;
  private final FileOptions options;
  private final Wrapping wrapping;
  private final LoadContext context;

  FractionSkim(RecordProfile profile, FileOptions options, Wrapping wrapping, LoadContext context) {
    this.wrapping = wrapping;
    this.profile = profile;
    this.options = options;
    this.context = context;
  }

  /** Small files are skimmed side by side, and the others in turn. */
  void skim(List<InputFile> files) {
    EachFile.map(
        files.size(),
        index -> {
          if (ChunkReader.isSmall(files.get(index))) {
            skim(files.get(index), index);
          }
          return index;
        },
        context);
    for (int index = 0; index < files.size(); index++) {
      if (!ChunkReader.isSmall(files.get(index))) {
        skim(files.get(index), index);
      }
    }
  }

  private void skim(InputFile file, int index) {
    try {
      Ranges ranges = file.size() > PART_BYTES ? file.seekable() : null;
      try (ChunkReader chunks =
          new ChunkReader(file, index, options, wrapping, null, BUFFER_BYTES, context, n -> {})) {
        if (ranges == null
            || chunks.layout() != JsonLayout.LINES
            || !chunks.charset().equals(UTF_8)
            || requireNonNullElse(options.skip(), 0) > 0) {
          skim(chunks, false);
          return;
        }
      }
      int parts = (int) ((file.size() - 1) / PART_BYTES + 1);
      EachFile.map(parts, part -> skimPart(file, index, ranges, (long) part * PART_BYTES), context);
    } catch (LoadException e) {
      // The load will meet this fault itself, after any that come before it.
      context.cancellation().throwIfCancelled();
    }
  }

  /** Leaves out the lines that the part's ends cut. No message names the lines of the others. */
  private Part skimPart(InputFile file, int index, Ranges ranges, long offset) {
    Part part = new Part(file, ranges, offset, Math.min(PART_BYTES, file.size() - offset));
    FileOptions lines = options.toBuilder().encoding(UTF_8).skip(offset == 0 ? 0 : 1).build();
    try (ChunkReader chunks =
        new ChunkReader(
            part, index, lines, Wrapping.NONE, JsonLayout.LINES, BUFFER_BYTES, context, n -> {})) {
      skim(chunks, offset + part.size() < file.size());
    }
    return part;
  }

  private void skim(ChunkReader chunks, boolean isCut) {
    for (JsonChunk chunk; (chunk = chunks.next(Integer.MAX_VALUE, BUFFER_BYTES)) != null; ) {
      context.cancellation().throwIfCancelled();
      JsonRecords records = chunk.parseLongest(fractions, isCut);
      if (records != null) {
        synchronized (this) {
          profile.observeNumbers(records);
        }
      }
      chunk.release();
    }
  }
}
