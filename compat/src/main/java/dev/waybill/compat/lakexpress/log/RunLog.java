package dev.waybill.compat.lakexpress.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.run.Machine;
import dev.waybill.compat.lakexpress.credentials.Storage;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.flags.LakeXpressFlags;
import dev.waybill.compat.lakexpress.job.JobRun;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Jobs, runs and watermarks, in Waybill's own tables of the log database. */
public final class RunLog {
  private static final int FORMAT = 1;
  private static final String PREFIX = "_waybill_lx_";
  private static final String RUN_COLUMNS = "run_id, sync_id, settings, started_at, status";
  private static final Map<String, String> TABLES =
      Map.of(
          "syncs",
          "sync_id VARCHAR(64) PRIMARY KEY, env_name TEXT, settings TEXT, created_at VARCHAR(32)",
          "runs",
          "run_id VARCHAR(64) PRIMARY KEY, sync_id VARCHAR(64), settings TEXT, started_at VARCHAR(32), ended_at VARCHAR(32), status VARCHAR(16)",
          "tables",
          "run_id VARCHAR(64), table_number INTEGER, schema_name TEXT, table_name TEXT, status VARCHAR(16), row_count BIGINT, detail TEXT, PRIMARY KEY (run_id, table_number)",
          "watermarks",
          "folder_id VARCHAR(64) PRIMARY KEY, folder TEXT, sync_id VARCHAR(64), column_name TEXT, watermark VARCHAR(128), first_run VARCHAR(64), published_as TEXT",
          "locks",
          "sync_id VARCHAR(64) PRIMARY KEY, run_id VARCHAR(64), machine VARCHAR(128), process_id BIGINT");

  /** A stored job. */
  public record Sync(String id, String environment, LakeXpressFlags settings) {}

  private record Holder(String run, String machine, long process) {}

  private final LogDatabase database;

  /** Makes the tables on first use, and refuses those of another version. */
  public RunLog(LogDatabase database) {
    this.database = database;
    List<Integer> formats;
    try {
      formats = formats();
    } catch (Exit.Failure missing) {
      formats = List.of();
    }
    if (formats.isEmpty()) {
      database.createUnpublished(this::create);
    } else if (formats.stream().anyMatch(format -> format != FORMAT)) {
      throw Exit.LOG_FAILED.because(
          "the log in %s is from another version of Waybill; use the version that wrote it"
              .formatted(database));
    }
  }

  private List<Integer> formats() {
    return database.query(row -> row.getInt(1), "SELECT version FROM _waybill_lx_format");
  }

  private void create() {
    TABLES.forEach((name, columns) -> database.create(PREFIX + name, columns));
    database.create(PREFIX + "format", "version INTEGER");
    database.update("INSERT INTO _waybill_lx_format VALUES (?)", FORMAT);
  }

  public void truncate() {
    database.atomically(
        () -> TABLES.keySet().forEach(name -> database.update("DELETE FROM " + PREFIX + name)));
  }

  public void drop() {
    database.update("DROP TABLE _waybill_lx_format");
    TABLES.keySet().forEach(name -> database.update("DROP TABLE " + PREFIX + name));
  }

  public List<Sync> syncs() {
    return database.query(
        row -> new Sync(row.getString(1), row.getString(2), settings(row.getString(3))),
        "SELECT sync_id, env_name, settings FROM _waybill_lx_syncs ORDER BY created_at, sync_id");
  }

  public Optional<Sync> sync(String id) {
    return syncs().stream().filter(sync -> sync.id().equals(id)).findFirst();
  }

  public void add(Sync sync) {
    database.update(
        "INSERT INTO _waybill_lx_syncs VALUES (?, ?, ?, ?)",
        sync.id(),
        sync.environment(),
        json(sync.settings()),
        Instant.now().toString());
  }

  /** Removes a job with its runs and its watermarks. */
  public void deleteSync(String id) {
    database.atomically(
        () -> {
          for (String table : List.of("tables", "locks")) {
            database.update(
                "DELETE FROM %s%s WHERE run_id IN (SELECT run_id FROM _waybill_lx_runs WHERE sync_id = ?)"
                    .formatted(PREFIX, table),
                id);
          }
          for (String table : List.of("runs", "watermarks", "syncs")) {
            database.update("DELETE FROM %s%s WHERE sync_id = ?".formatted(PREFIX, table), id);
          }
        });
  }

  /** Newest first; of all jobs if the id is null. */
  public List<JobRun> runs(@Nullable String syncId) {
    return (syncId == null ? runsWhere("1 = ?", 1) : runsWhere("sync_id = ?", syncId))
        .stream().sorted(Comparator.comparing(JobRun::started).reversed()).toList();
  }

  public JobRun run(String id) {
    return runsWhere("run_id = ?", id).stream()
        .findFirst()
        .orElseThrow(
            () ->
                Exit.NO_SUCH_RUN.because(
                    "the log has no run %s; status lists those that it has"
                        .formatted(Texts.quote(id))));
  }

  private List<JobRun> runsWhere(String condition, Object value) {
    return database.query(
        row ->
            new JobRun(
                row.getString(1),
                row.getString(2),
                settings(row.getString(3)),
                Instant.parse(row.getString(4)),
                JobRun.Status.valueOf(row.getString(5).toUpperCase(Locale.ROOT))),
        "SELECT %s FROM _waybill_lx_runs WHERE %s".formatted(RUN_COLUMNS, condition),
        value);
  }

  /** Call it inside {@link LogDatabase#atomically}. */
  public void add(JobRun run, List<JobRun.Table> tables) {
    database.update(
        "INSERT INTO _waybill_lx_runs (%s) VALUES (?, ?, ?, ?, ?)".formatted(RUN_COLUMNS),
        run.id(),
        run.syncId(),
        json(run.settings()),
        run.started().toString(),
        JobRun.label(run.status()));
    for (JobRun.Table table : tables) {
      database.update(
          "INSERT INTO _waybill_lx_tables VALUES (?, ?, ?, ?, ?, 0, '')",
          run.id(),
          table.number(),
          Objects.requireNonNullElse(table.name().schema(), ""),
          table.name().name(),
          JobRun.label(table.step()));
    }
  }

  public void update(JobRun run, JobRun.Status status) {
    database.update(
        "UPDATE _waybill_lx_runs SET status = ?, ended_at = NULLIF(?, '') WHERE run_id = ?",
        JobRun.label(status),
        status == JobRun.Status.RUNNING ? "" : Instant.now().toString(),
        run.id());
  }

  /** Removes a run, and releases its job if it holds that. */
  public void delete(JobRun run) {
    database.atomically(
        () -> {
          for (String table : List.of("tables", "locks", "runs")) {
            database.update("DELETE FROM %s%s WHERE run_id = ?".formatted(PREFIX, table), run.id());
          }
        });
  }

  public List<JobRun.Table> tables(JobRun run) {
    return database.query(
        row ->
            new JobRun.Table(
                row.getInt(1),
                new TableName(
                    row.getString(2).isEmpty() ? null : row.getString(2), row.getString(3)),
                JobRun.Step.valueOf(row.getString(4).toUpperCase(Locale.ROOT)),
                row.getLong(5),
                row.getString(6)),
        "SELECT table_number, schema_name, table_name, status, row_count, detail FROM _waybill_lx_tables WHERE run_id = ? ORDER BY table_number",
        run.id());
  }

  public void update(JobRun run, JobRun.Table table) {
    database.update(
        "UPDATE _waybill_lx_tables SET status = ?, row_count = ?, detail = ? WHERE run_id = ? AND table_number = ?",
        JobRun.label(table.step()),
        table.rows(),
        table.detail(),
        run.id(),
        table.number());
  }

  /** A watermark belongs to a folder, so jobs that share one never repeat each other's rows. */
  public Optional<Watermark> watermark(Storage folder) {
    return database
        .query(
            row ->
                new Watermark(
                    row.getString(1), row.getString(2), row.getString(3), row.getString(4)),
            "SELECT column_name, watermark, first_run, published_as FROM _waybill_lx_watermarks WHERE folder_id = ?",
            folderId(folder))
        .stream()
        .findFirst();
  }

  public void save(Storage folder, JobRun run, Watermark mark) {
    Object[] values = {
      folder.path(),
      run.syncId(),
      mark.column(),
      Objects.requireNonNullElse(mark.value(), ""),
      mark.firstRun(),
      mark.publishedAs(),
      folderId(folder)
    };
    database.update(
        watermark(folder).isPresent()
            ? "UPDATE _waybill_lx_watermarks SET folder = ?, sync_id = ?, column_name = ?, watermark = NULLIF(?, ''), first_run = ?, published_as = ? WHERE folder_id = ?"
            : "INSERT INTO _waybill_lx_watermarks (folder, sync_id, column_name, watermark, first_run, published_as, folder_id) VALUES (?, ?, ?, NULLIF(?, ''), ?, ?, ?)",
        values);
  }

  public void forget(Storage folder) {
    database.update("DELETE FROM _waybill_lx_watermarks WHERE folder_id = ?", folderId(folder));
  }

  private static String folderId(Storage folder) {
    return digest(folder.id() + "\n" + folder.path());
  }

  public static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
  }

  /**
   * Lets one run at a time work on a job, and on a folder: two would export the same new rows. Call
   * it inside {@link LogDatabase#atomically}.
   */
  public void lock(JobRun run, List<Storage> folders) {
    lock(run, run.syncId(), "this job");
    // No job's id has a colon.
    folders.forEach(folder -> lock(run, "folder:" + digest(folder.path()), "the folder " + folder));
  }

  /** Takes over from a run whose process is known to be gone. */
  private void lock(JobRun run, String id, String subject) {
    String machine = Machine.identity();
    for (Holder holder :
        database.query(
            row -> new Holder(row.getString(1), row.getString(2), row.getLong(3)),
            "SELECT run_id, machine, process_id FROM _waybill_lx_locks WHERE sync_id = ?",
            id)) {
      if (machine.isEmpty()
          || !machine.equals(holder.machine())
          || ProcessHandle.of(holder.process()).isPresent()) {
        throw Exit.LOG_FAILED.because(
            "run %s holds %s; wait for it, or if it has crashed run cleanup --sync_id %s --status running"
                .formatted(
                    holder.run(),
                    subject,
                    runsWhere("run_id = ?", holder.run()).stream()
                        .findFirst()
                        .orElse(run)
                        .syncId()));
      }
      database.update(
          "UPDATE _waybill_lx_runs SET status = 'failed' WHERE run_id = ? AND status = 'running'",
          holder.run());
      database.update(
          "DELETE FROM _waybill_lx_locks WHERE run_id = ? AND process_id = ?",
          holder.run(),
          holder.process());
    }
    database.update(
        "INSERT INTO _waybill_lx_locks VALUES (?, ?, ?, ?)",
        id,
        run.id(),
        machine,
        ProcessHandle.current().pid());
  }

  public void unlock(JobRun run) {
    database.update("DELETE FROM _waybill_lx_locks WHERE run_id = ?", run.id());
  }

  public static String json(LakeXpressFlags settings) {
    return new ObjectMapper().valueToTree(settings.values()).toString();
  }

  private LakeXpressFlags settings(String json) {
    try {
      return new LakeXpressFlags(
          new ObjectMapper().readValue(json, new TypeReference<Map<String, List<String>>>() {}));
    } catch (JsonProcessingException e) {
      throw Exit.LOG_FAILED.because(
          "a job's settings in %s are damaged; delete its row, and create the job again"
              .formatted(database));
    }
  }
}
