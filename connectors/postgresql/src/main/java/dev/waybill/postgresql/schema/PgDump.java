package dev.waybill.postgresql.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.TableSelection;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.ServerErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A run of the program pg_dump, for a schema as an exported snapshot has it. */
public final class PgDump implements AutoCloseable {

  /** Names the program, where it is not found by itself. */
  static final String VARIABLE = "WAYBILL_PG_DUMP";

  /** Where Debian, Red Hat and Homebrew keep each version. */
  private static final List<String> FOLDERS =
      List.of(
          "/usr/lib/postgresql/%s/bin", "/usr/pgsql-%s/bin", "/opt/homebrew/opt/postgresql@%s/bin");

  private static final int LATER_VERSIONS_TRIED = 8;

  private final ConnectionSettings settings;
  private final int version;
  private final Cancellation cancellation;
  private final Path archive;
  private final Path errors;
  private final Process process;
  private final Cancellation.Registration cancelling;

  /**
   * Starts the program.
   *
   * @param version the server's
   * @param unreadable tables, as SQL, that it is not to lock
   */
  public PgDump(
      ConnectionSettings settings,
      int version,
      String snapshot,
      List<String> unreadable,
      LoadContext context) {
    this.settings = settings;
    this.version = version;
    cancellation = context.cancellation();
    archive = context.scratch().get().resolve("schema.dump");
    errors = archive.resolveSibling("schema.errors");
    List<String> command =
        new ArrayList<>(
            List.of(
                program(version),
                "--schema-only",
                "--format=custom",
                "--compress=0",
                "--encoding=UTF8",
                "--no-password",
                "--no-subscriptions",
                // DDL that waits for the source's locks would hold it up for ever.
                "--lock-wait-timeout=10000",
                "--snapshot=" + snapshot,
                "--exclude-schema=" + TableSelection.OWN_SCHEMA,
                "--exclude-schema=_waybill_stage_*",
                "--exclude-table=*._waybill_stage_*"));
    unreadable.forEach(table -> command.add("--exclude-table=" + table));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(archive.toFile()).redirectError(errors.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("PG") && !name.equals("PGPASSFILE"));
    builder.environment().putAll(settings.libpqEnvironment());
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "a migration between PostgreSQL servers needs pg_dump, and %s cannot be run; %s"
              .formatted(Texts.quote(command.get(0)), installation()),
          e);
    }
    cancelling = cancellation.onCancel(process::destroy);
  }

  /**
   * The server's own version if it is here, as a later one may write SQL that only later servers
   * take.
   */
  private static String program(int version) {
    String named = System.getenv(VARIABLE);
    return named != null
        ? named
        : IntStream.rangeClosed(version, version + LATER_VERSIONS_TRIED)
            .boxed()
            .flatMap(
                each -> FOLDERS.stream().map(folder -> Path.of(folder.formatted(each), "pg_dump")))
            .filter(Files::isExecutable)
            .map(Path::toString)
            .findFirst()
            .orElse("pg_dump");
  }

  private String installation() {
    return "install that of version %s or later (on Debian, postgresql-client-%<s), or name it in %s"
        .formatted(version, VARIABLE);
  }

  /** Waits for the program. */
  List<DumpEntry> entries() {
    try {
      if (process.waitFor() == 0) {
        return new DumpArchive(Files.readAllBytes(archive)).entries();
      }
      cancellation.throwIfCancelled();
      String words = new String(Files.readAllBytes(errors), UTF_8).strip().replaceAll("\\s+", " ");
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "cannot read the schema of %s: %s; %s"
              .formatted(
                  settings,
                  Texts.printable(Texts.shorten(settings.redact(words), 400)),
                  words.contains("pg_dump version")
                      ? installation()
                      : "see that pg_dump --schema-only works for this user, and migrate again"));
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.SOURCE_FAILED, "cannot read what pg_dump wrote", e);
    } catch (InterruptedException e) {
      throw ServerErrors.interrupted(e);
    }
  }

  @Override
  public void close() {
    cancelling.close();
    process.destroy();
  }
}
