package dev.waybill.folder.file;

import dev.waybill.api.LoadContext;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.ScratchFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A new file that is written and checked in scratch space, within the load's budget. */
abstract class ScratchExchange implements FilePlace.Exchange {
  private final LoadContext context;
  private final Path folder;
  private final ScratchBudget.Claim claim;
  private final AtomicInteger names = new AtomicInteger();

  /** As for {@link ScratchBudget#claim}. */
  ScratchExchange(String what, String remedy, LoadContext context) {
    this.context = context;
    folder = ScratchFiles.newPath(context);
    claim = context.budget().claim(what, remedy);
  }

  @Override
  public final Path newPath() {
    try {
      return Files.createDirectories(folder).resolve(names.incrementAndGet() + ".part");
    } catch (IOException e) {
      throw Disk.failure(ScratchFiles.DESTINATION, e);
    }
  }

  @Override
  public final Pace pace() {
    return context.budget().limit() == ScratchBudget.UNLIMITED ? Pace.ONE_QUERY : Pace.MEASURED;
  }

  @Override
  public final void measure() {
    File[] files = pace() == Pace.MEASURED ? folder.toFile().listFiles() : null;
    if (files != null) {
      claim.resize(Stream.of(files).mapToLong(File::length).sum());
    }
  }

  @Override
  public final void close() {
    ScratchSpace.deleteQuietly(folder);
    claim.close();
  }
}
