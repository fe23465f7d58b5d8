package dev.waybill.files.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.LoadContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Files that wait in a load's scratch folder for their upload. */
public final class ScratchFiles {
  /** Follows "cannot write" in a message. */
  public static final String DESTINATION = "to the scratch folder (see --temp-dir)";

  private ScratchFiles() {}

  /** An unused name. */
  public static Path newPath(LoadContext context) {
    return context.scratch().get().resolve(UUID.randomUUID() + ".part");
  }

  public static Path write(String text, LoadContext context) {
    try {
      return Files.write(newPath(context), text.getBytes(UTF_8));
    } catch (IOException e) {
      throw Disk.failure(DESTINATION, e);
    }
  }
}
