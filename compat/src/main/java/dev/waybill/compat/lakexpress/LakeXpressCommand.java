package dev.waybill.compat.lakexpress;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.cli.Main;
import dev.waybill.cli.command.ReportedFailure;
import dev.waybill.cli.output.Terminal;
import dev.waybill.compat.ForeignCommand;
import dev.waybill.compat.lakexpress.credentials.Credentials;
import dev.waybill.compat.lakexpress.export.RunMessages;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.flags.LakeXpressFlags;
import dev.waybill.compat.lakexpress.flags.Operation;
import dev.waybill.compat.lakexpress.log.LogDatabase;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** {@code waybill lakexpress}. */
@CommandLine.Command(
    name = "lakexpress",
    description = "Export and publish schemas, with LakeXpress's flags and credentials.",
    preprocessor = ForeignCommand.Unparsed.class)
public final class LakeXpressCommand extends ForeignCommand {
  private static final String HELP =
      """
      Examples:
        waybill lakexpress -a credentials.json --log_db_auth_id log \\
          --source_db_auth_id shop --source_schema_name sales,hr \\
          --target_storage_id s3 --publish_target md --n_jobs 4
        waybill lakexpress config create -a credentials.json --lxdb_auth_id log \\
          --source_db_auth_id shop --output_dir exports --sync_id nightly
        waybill lakexpress sync -a credentials.json --lxdb_auth_id log --sync_id nightly

      Usage: waybill lakexpress [COMMAND] -a FILE --lxdb_auth_id ID [FLAG...]
      Export and publish schemas, with LakeXpress's flags and credentials.

      Commands:
        (none)             Run a job at once: --resume RUN_ID, --sync_id, --init_db,
                             --log_db_mode preserve|truncate|drop
        config create      Store a job: --sync_id, --env_name
        config list        --env_name
        config delete      --sync_id, --confirm
        sync               Export and publish: --sync_id, --resume, --run_id
        sync[export]       Only export
        sync[publish]      Only publish: --sync_id or --run_id
        status             --sync_id or --run_id, -v
        cleanup            --sync_id, --status running|failed, --older-than 7d, --dry-run
        lxdb init|truncate|drop   --confirm

      A job's flags:
        --source_db_auth_id ID          The source's entry in the credentials file.
        --source_db_name NAME           Another database than the entry's.
        --source_schema_name PATTERNS   As for LIKE, with commas between them.
        -i, --include PATTERNS          Tables and views to export. Default: all.
        -e, --exclude PATTERNS          Those to leave out.
        --min_rows N, --max_rows N      Only tables with that many rows.
        --output_dir FOLDER             Where the files go, or else:
        --target_storage_id ID          A store's entry.
        --sub_path PATH                 Folders above those of the schemas.
        --compression_type CODEC        Zstd (the default), Snappy, Gzip, Lz4 or None.
        --n_jobs N                      Tables at once. Default: 1.
        -p, --fastbcp_p N               Streams for each. Default: its share of the cores.
        --large_table_threshold N       A table of fewer rows gets one stream.
        --fastbcp_table_config SPEC     [SCHEMA.]TABLE:METHOD:KEY:DEGREE
        --incremental_table SPEC        SCHEMA.TABLE:COLUMN:TYPE[:i|:e][@START][!STRATEGY]
        --incremental_safety_lag N      Leave the last N seconds for the next run.
        --publish_target ID             MotherDuck, a DuckLake or a DuckDB file.
        --publish_method METHOD         external (views, the default) or internal (tables).
        --publish_schema_pattern TEXT   Default: EXT_{schema}; for internal, {schema}.
        --publish_table_pattern TEXT    Default: {table}.
        --error_action ACTION           fail (the default) or continue.

      Others:
        --print-command                 Print the waybill load commands, and run none.
        --log_level LEVEL               DEBUG, INFO, WARNING, ERROR or CRITICAL.
        --log_dir FOLDER                Also write a run's lines to a file there.
        --fastbcp_dir_path, --license, --license_file, --no_banner, --no_progress,
        --quiet_fbcp                    Accepted and unused.
      """;

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    int status = run(arguments(), System.getenv(), terminal, cancellation);
    if (status != 0) {
      throw new ReportedFailure(status);
    }
  }

  /** Returns LakeXpress's exit status. Throws for a cancellation and for a bug. */
  static int run(
      List<String> words,
      Map<String, String> environment,
      Terminal terminal,
      Cancellation cancellation) {
    if (words.isEmpty() || words.contains("--help") || words.contains("-h")) {
      terminal.print(HELP);
      return 0;
    }
    if (words.contains("--version")) {
      return Main.run(List.of("--version"), terminal, cancellation);
    }
    try {
      List<String> names = words.stream().takeWhile(word -> !word.startsWith("-")).toList();
      Operation command = Operation.of(names);
      LakeXpressFlags flags =
          LakeXpressFlags.parse(words.subList(names.size(), words.size()), command);
      RunMessages report = new RunMessages(terminal, flags);
      String logId = flags.required("lxdb_auth_id");
      Credentials credentials = new Credentials(flags.required("auth_file"), environment);
      try (LogDatabase database = new LogDatabase(credentials.entry(logId))) {
        new OperationRunner(command, flags, credentials, database, report, cancellation).run();
      }
      return 0;
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      cancellation.throwIfCancelled();
      terminal.tell("waybill: " + e.getMessage());
      return Exit.statusOf(e.code());
    } catch (Exit.Failure e) {
      cancellation.throwIfCancelled();
      terminal.tell("waybill: " + e.getMessage());
      return e.status;
    }
  }
}
