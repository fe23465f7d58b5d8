package dev.waybill.files.io;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies what can be read only once, or only in order, to scratch space. */
public final class Spool {
  private static final int BUFFER_BYTES = 1 << 16;

  private Spool() {}

  /** Reads {@code content} to its end, and leaves it open unless the load is cancelled. */
  public static Path copy(String name, InputStream content, LoadContext context) {
    try (Cancellation.Registration registration =
        context.cancellation().onCancel(() -> wakeReader(content))) {
      Path copy = Files.createTempFile(context.scratch().get(), "spool-", "");
      try (OutputStream out = Files.newOutputStream(copy)) {
        // The copy lasts as long as the load.
        ScratchBudget.Claim claim =
            context
                .budget()
                .claim(
                    "the copy of " + Texts.printable(name),
                    "load it from a plain file on this machine");
        long size = 0;
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
          context.cancellation().throwIfCancelled();
          size += count;
          claim.resize(size);
          out.write(buffer, 0, count);
        }
      }
      // Ctrl-C ends the writer of a pipe too, and what it left is not the whole.
      context.cancellation().throwIfCancelled();
      return copy;
    } catch (IOException e) {
      context.cancellation().throwIfCancelled();
      throw LoadException.ofFile(
          ErrorCode.SOURCE_FAILED,
          "cannot copy " + Texts.printable(name) + " to the scratch folder (see --temp-dir)",
          e);
    }
  }

  /** A read from a silent pipe ends only when the pipe is closed. */
  private static void wakeReader(InputStream content) {
    try {
      content.close();
    } catch (IOException e) {
      // The reader notices the cancellation with its next bytes.
    }
  }
}
