package dev.waybill.files.format.parquet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.Texts;
import dev.waybill.files.format.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.LongConsumer;

/** A Parquet file in scratch space that is made from part of another. Closing deletes it. */
public record LocalSplit(InputFile whole, long size, Path local, ScratchBudget.Claim claim)
    implements InputFile, AutoCloseable {

  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  static LocalSplit write(
      InputFile whole,
      byte[] ending,
      long contentBytes,
      Content content,
      ScratchBudget.Claim claim,
      LoadContext context) {
    Path path = context.scratch().get().resolve("split-" + UUID.randomUUID());
    LocalSplit split =
        new LocalSplit(whole, Footer.MARK.length + contentBytes + ending.length, path, claim);
    boolean complete = false;
    try {
      claim.resize(split.size());
      try (OutputStream out = Files.newOutputStream(path)) {
        out.write(Footer.MARK);
        content.writeTo(out);
        out.write(ending);
      }
      complete = true;
      return split;
    } catch (IOException e) {
      throw notCopied(whole, e);
    } finally {
      if (!complete) {
        split.close();
      }
    }
  }

  @Override
  public String name() {
    return whole.name();
  }

  ParquetFiles asFiles() {
    return ParquetFiles.of(List.of(this));
  }

  @Override
  public InputStream open(LongConsumer progress) throws IOException {
    return Files.newInputStream(local);
  }

  @Override
  public void close() {
    try {
      Files.deleteIfExists(local);
      claim.close();
    } catch (IOException e) {
      // It keeps its claim, and goes with the scratch folder.
    }
  }

  static LoadException notCopied(InputFile whole, IOException cause) {
    return LoadException.ofFile(
        ErrorCode.SOURCE_FAILED,
        "cannot copy part of %s to the scratch folder (see --temp-dir)"
            .formatted(Texts.printable(whole.name())),
        cause);
  }
}
