package dev.waybill.api.legacy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TablePlan;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A stage that tasks fill. Each attempt at a task writes files under names of its own, and only the
 * adopted ones count. {@link #seal} sees that those are there, and removes all others.
 */
public interface SharedStage extends OldStage {
  /** Where and how tasks write, as plain data. */
  interface Opener extends Serializable {
    /**
     * Starts an attempt.
     *
     * @param name digits that no other attempt has, and that sort as the tasks do
     */
    Attempt open(TablePlan plan, String name, LoadContext context);
  }

  /** One attempt's files. */
  interface Attempt extends AutoCloseable {
    /** Takes the rows, and can read them back. */
    OldStage stage();

    /** Stores the sealed files where the driver finds them, and describes them. */
    List<? extends Serializable> handOver();

    /** Never throws. What it leaves, the driver removes. */
    @Override
    void close();
  }

  Opener opener();

  /** Takes what one attempt handed over. Called for each task in their order, before the seal. */
  void adopt(List<? extends Serializable> files);

  /** The failure of a seal that misses an adopted file, or finds it with another size. */
  static LoadException lost(String file) {
    return new LoadException(
        ErrorCode.TARGET_FAILED,
        "%s is not as a task wrote it, so nothing was loaded; see that all machines reach the same folder, and what else changes it"
            .formatted(Texts.printable(file)));
  }

  /** Refuses a folder that the driver has made, and that this process does not see or own. */
  static Path requireShared(String folder) {
    Path path = Path.of(folder);
    if (!Files.isDirectory(path) || !Files.isWritable(path)) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "cannot write to %s; load into an object store, or into a folder that all machines reach by the same path and as the same user"
              .formatted(Texts.printable(folder)));
    }
    return path;
  }
}
