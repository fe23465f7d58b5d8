package dev.waybill.folder;

import dev.waybill.api.run.ScratchSpace;
import dev.waybill.testkit.RepeatingSuite;
import dev.waybill.testkit.TestTarget;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

final class FolderRepeatingTest extends RepeatingSuite {
  @TempDir Path parent;

  @Override
  protected TestTarget target() {
    return new FilesTestTarget(parent, "out/");
  }

  @Override
  protected void drop(String table) {
    ScratchSpace.deleteQuietly(parent.resolve("out").resolve(table));
  }
}
