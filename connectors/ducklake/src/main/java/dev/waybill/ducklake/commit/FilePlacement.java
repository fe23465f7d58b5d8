package dev.waybill.ducklake.commit;

import java.nio.file.Path;

/** Where a writer's files wait, and where they will go. */
public interface FilePlacement extends AutoCloseable {
  /** An unused name, for a file or a folder. */
  Path newName();

  /** Plans a staged file's move into a folder, and returns the path that it will have. */
  String place(Path staged, String folder, String suffix);

  @Override
  void close();
}
