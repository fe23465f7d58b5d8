package dev.waybill.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.zonky.test.db.postgres.embedded.PgBinaryResolver;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;
import org.junit.jupiter.api.Assumptions;

/**
 * The latest PostgreSQL that is installed, for tests that need its programs: the embedded server
 * has no pg_dump. Without one they are skipped, unless the variable {@code CI} is set.
 */
public record InstalledPostgres(Path programs) implements PgBinaryResolver {
  private static final int OLDEST = 14;
  private static final int LATEST = 25;

  public static InstalledPostgres find() {
    Optional<Path> found =
        IntStream.iterate(LATEST, version -> version >= OLDEST, version -> version - 1)
            .boxed()
            .flatMap(
                version ->
                    Stream.of(
                        Path.of("/usr/lib/postgresql/" + version, "bin"),
                        Path.of("/opt/homebrew/opt/postgresql@" + version, "bin")))
            .filter(folder -> Files.isExecutable(folder.resolve("postgres")))
            .findFirst();
    String missing =
        "PostgreSQL is not installed; run the tests with ./run-tests, or install postgresql";
    Assumptions.assumeTrue(found.isPresent() || System.getenv("CI") != null, missing);
    return new InstalledPostgres(found.orElseThrow(() -> new IllegalStateException(missing)));
  }

  /**
   * The embedded server takes its programs as an archive only, so this one holds a link to them.
   */
  @Override
  public InputStream getPgBinary(String system, String machine) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(new XZCompressorOutputStream(bytes))) {
      TarArchiveEntry link = new TarArchiveEntry("bin", TarConstants.LF_SYMLINK);
      link.setLinkName(programs.toString());
      link.setModTime(0);
      tar.putArchiveEntry(link);
      tar.closeArchiveEntry();
    }
    return new ByteArrayInputStream(bytes.toByteArray());
  }

  /** What pg_dump writes of a database, without Waybill's own schema. */
  public String dump(PostgresServer.Database database, String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                programs.resolve("pg_dump").toString(),
                "--exclude-schema=_waybill",
                "--dbname=" + database.url()));
    command.addAll(List.of(options));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String dump = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(dump);
    }
    // Each dump has a random key.
    return dump.replaceAll("(?m)^\\\\(un)?restrict .*$", "");
  }
}
