package dev.waybill.files.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Cancellation;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFileIoTest {
  private final LoadScope scope =
      new LoadScope(Resources.of(2, null, null, null), false, new Cancellation());
  private final FileIo io = new ResolvingFileIo(scope.context());
  @TempDir Path folder;

  @AfterEach
  void close() {
    scope.close();
  }

  private Path written(String content) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "new", ""), content);
  }

  private String path(String name) {
    return FilePaths.of(folder.resolve(name));
  }

  @Test
  void listsAndReadsWhatWasPut() throws IOException {
    Path moved = written("abcdef");
    io.putAll(Map.of(moved, path("t/k=1/a"), written("x"), path("t/b")));

    assertThat(moved).doesNotExist();
    assertThat(io.list(path("t")))
        .map(StoredFile::name)
        .containsExactly(path("t/b"), path("t/k=1/a"));
    assertThat(io.children(path("t")).folders()).containsExactly(path("t/k=1") + "/");
    assertThat(io.list(path("absent"))).isEmpty();
    assertThat(io.stat(path("t"))).isNull();
    assertThat(io.stat(path("t/b/c"))).isNull();

    StoredFile file = io.list(path("t/k=1")).get(0);
    try (InputStream range = file.open(2, 3)) {
      assertThat(range).hasContent("cde");
    }
    io.put(written("new"), file.name());
    assertThatThrownBy(file::open).hasMessageContaining("changed while it was being read");
    io.delete(file.name());
    assertThat(folder.resolve("t/k=1")).isEmptyDirectory();
  }
}
