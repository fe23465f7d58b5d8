package dev.waybill.folder;

import static dev.waybill.folder.FilesTestTarget.names;
import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.testkit.ResumeSuite;
import dev.waybill.testkit.TestTarget;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

final class FolderResumeTest extends ResumeSuite {
  @TempDir Path parent;

  @Override
  protected TestTarget target() {
    return new FilesTestTarget(parent, "out/");
  }

  @Override
  protected List<String> leftovers() {
    return names(parent.resolve("out")).stream().filter(name -> name.startsWith("_")).toList();
  }

  @Override
  protected void renameColumn(String from, String to) {
    Path table = parent.resolve("out/t");
    String file = literal(table.resolve(names(table).get(0)).toString());
    target()
        .execute(
            "COPY (SELECT * RENAME (%s AS %s) FROM %3$s) TO %3$s (USE_TMP_FILE true)"
                .formatted(from, to, file));
  }
}
