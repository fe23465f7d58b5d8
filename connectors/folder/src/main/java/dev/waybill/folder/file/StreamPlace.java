package dev.waybill.folder.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.connector.TerminalOutput;
import dev.waybill.api.options.OutputFormat;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.disk.ScratchFiles;
import dev.waybill.files.io.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Standard output, or a stream of the calling program. Bytes cannot be taken back from it, so the
 * file is written and checked in scratch space, and sending it is the commit.
 */
public final class StreamPlace implements FilePlace {
  private static final String SHOWN = "the output";

  /** What a pipe holds. */
  private static final int BUFFER_BYTES = 1 << 16;

  private final OutputStream out;
  private final String name;
  private final LoadContext context;

  /** Refuses bytes that are no text, if the stream is a terminal. */
  public StreamPlace(TargetRequest request, LoadContext context) {
    this.context = context;
    OutputStream stream = request.stream();
    if (stream == null) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "only waybill load and a pipeline's load take - as the target; name a file, or in a program give Load.to an OutputStream");
    }
    out = stream;
    OutputOptions options = request.outputOptions();
    OutputFormat format = requireNonNullElse(options.format(), OutputFormat.CSV);
    String packing = format.isText() ? packing(options.compression()) : "";
    if (out instanceof TerminalOutput && (!format.isText() || !packing.isEmpty())) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "standard output is a terminal, which cannot show %s; send it to a pipe, or to a file with >"
              .formatted(format.isText() ? "compressed text" : "a binary format"));
    }
    name = "output." + format.extension() + packing;
  }

  /** What ends the name of a text file that is so compressed. */
  private static String packing(@Nullable String compression) {
    return switch (compression == null ? "none" : UniqueNames.fold(compression)) {
      case "none" -> "";
      case "gzip" -> ".gz";
      case "zstd" -> ".zst";
      default ->
          throw new LoadException(
              ErrorCode.INVALID_OPTION,
              "--compression %s is not for text; choose gzip, zstd or none"
                  .formatted(Texts.quote(requireNonNull(compression))));
    };
  }

  @Override
  public String shown() {
    return SHOWN;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Location location() {
    throw new LoadException(
        ErrorCode.INVALID_OPTION, "standard output cannot be read back; name a file");
  }

  @Override
  public @Nullable StoredFile found() {
    return null;
  }

  @Override
  public String destination() {
    return ScratchFiles.DESTINATION;
  }

  @Override
  public Exchange begin() {
    return new ScratchExchange(SHOWN, "load into a file", context) {
      @Override
      public void commit(Path file) {
        send(file);
      }
    };
  }

  private void send(Path file) {
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream in = Files.newInputStream(file)) {
      for (int length; (length = in.read(buffer)) >= 0; ) {
        if (context.cancellation().isCancelled()) {
          throw new IOException("cancelled");
        }
        out.write(buffer, 0, length);
        // A print stream, such as System.out, keeps its failures to itself.
        if (out instanceof PrintStream printer && printer.checkError()) {
          throw new IOException("the stream failed");
        }
      }
      out.flush();
    } catch (IOException e) {
      throw new LoadException(
          ErrorCode.COMMIT_UNKNOWN,
          "the output may have only a part of the rows (%s); discard it, and load again"
              .formatted(context.cancellation().isCancelled() ? "cancelled" : e.getMessage()),
          e);
    }
  }
}
