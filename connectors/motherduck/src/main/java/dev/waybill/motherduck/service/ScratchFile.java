package dev.waybill.motherduck.service;

import dev.waybill.api.LoadContext;
import dev.waybill.api.ScratchBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A file of rows on their way, which counts towards {@code --temp-limit} until it is closed. */
final class ScratchFile implements AutoCloseable {
  private final Path path;
  private final ScratchBudget.Claim claim;

  ScratchFile(LoadContext context) {
    path = context.scratch().get().resolve("motherduck-" + UUID.randomUUID()).toAbsolutePath();
    claim = context.budget().claim("the copy of MotherDuck's rows", "raise it");
  }

  Path path() {
    return path;
  }

  /** Counts what has been written. */
  void count() {
    claim.resize(path.toFile().length());
  }

  @Override
  public void close() {
    try (claim) {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      // It goes with the scratch folder.
    }
  }
}
