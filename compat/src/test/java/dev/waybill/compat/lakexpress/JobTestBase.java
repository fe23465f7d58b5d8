package dev.waybill.compat.lakexpress;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a site of its own. */
abstract class JobTestBase {
  JobFixture site;

  @BeforeEach
  void open(@TempDir Path folder) {
    site = new JobFixture(folder);
  }

  @AfterEach
  void close() {
    site.close();
  }
}
