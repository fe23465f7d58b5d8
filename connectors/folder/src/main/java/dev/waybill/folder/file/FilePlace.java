package dev.waybill.folder.file;

import dev.waybill.api.Location;
import dev.waybill.files.io.StoredFile;
import dev.waybill.kit.file.table.Placement;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a single file is, as the load found it. A disk and a store differ in how it is exchanged.
 */
public interface FilePlace {
  /** One load's new file, from its writing to its commit. */
  interface Exchange extends Placement {
    /** Puts the file in its place, unless another has been put there since the load began. */
    void commit(Path file);

    /** Removes what is left. Never throws. */
    void close();
  }

  /** For messages. */
  String shown();

  /** Without folders. */
  String name();

  Location location();

  /** Null if there is no file yet. */
  @Nullable StoredFile found();

  /** Where the new file is written, for messages. */
  String destination();

  Exchange begin();
}
