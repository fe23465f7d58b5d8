package dev.waybill.engine.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Ability;
import dev.waybill.api.ChangedFiles;
import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.connector.Publishing;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.CallerRows;
import dev.waybill.api.source.TableSelection;
import dev.waybill.engine.request.LoadRequest.Flag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Refuses options that do not go together, whatever the source and the target can do.
 *
 * @param mode the one that the user chose, which a comparison's request does not have
 */
public record OptionRules(LoadRequest request, Mode mode) {
  private static final int LONGEST_LOAD_ID = 200;

  public void check() {
    refuseIf(
        request.has(Flag.KEEP_NAMES) && !request.has(Flag.MIGRATE),
        "--keep-names is for waybill migrate; a load keeps them anyway");
    if (request.has(Flag.MIGRATE)) {
      checkMigration();
    }
    checkSource();
    checkRepeating();
    checkKindOfWrite();
    checkTarget();
    if (request.repeat().log() != null) {
      checkLog(request.repeat().log());
    }
    if (request.has(Flag.REMOTE)) {
      checkRemote();
    }
    Publishing publishing = request.publishing();
    if (publishing != null) {
      checkPublishing(publishing);
    }
  }

  private void checkSource() {
    TableSelection selection = request.selection();
    boolean choosesTables = !selection.patterns().isEmpty() || !selection.exclusions().isEmpty();
    CallerRows rows = request.rows();
    if (rows != null) {
      refuseIf(
          selection.query() != null || selection.splitBy() != null || choosesTables,
          "--query, --from-table, --exclude and --split-by are for a database; choose among %s with --select and --where"
              .formatted(rows.description()));
      refuseIf(
          request.has(Flag.RESUME) || request.has(Flag.REMOTE),
          "--resume and --remote need a source outside this program; leave them out for "
              + rows.description());
    }
    List<Location> sources = request.sources();
    refuseIf(
        sources.isEmpty() && selection.query() == null && rows == null,
        "there is nothing to load; name a source, or give --query");

    refuseIf(
        !request.rest().isDefault() && !Connectors.sourceCan(request, Ability.PAGING),
        "the options for headers and pages are for a web API; name it as rest:https://HOST/PATH");
    FileOptions files = request.fileOptions();
    refuseIf(
        files.widths().stream().anyMatch(width -> width < 1), "--widths takes numbers from 1 up");
    refuseIf(
        !files.widths().isEmpty()
            && Stream.of(files.delimiter(), files.quote(), files.escape())
                .anyMatch(Objects::nonNull),
        "text of fixed --widths has no --delimiter, --quote or --escape; leave those out");

    refuseIf(
        selection.query() != null
            && choosesTables
            && !Connectors.sourceCan(request, Ability.FILTER_QUERY),
        "--query takes the place of --from-table and --exclude; give one or the other");
  }

  private void checkRepeating() {
    RepeatOptions repeat = request.repeat();
    if (repeat.cursor() == null) {
      refuseIf(
          request.rest().cursorParameter() != null,
          "--cursor-parameter belongs to a cursor; name its column with --cursor");
      refuseIf(
          repeat.lookback() != null || repeat.cursorName() != null,
          "--lookback and --cursor-name belong to a cursor; name its column with --cursor");
      refuseIf(
          !repeat.key().isEmpty() && !mode.isKeyed() && !request.has(Flag.COMPARE),
          "--key is for a merge; add --mode merge");
    }
    if (repeat.range() != null) {
      refuseIf(
          repeat.cursor() == null || mode != Mode.APPEND,
          "--cursor-from, --cursor-to and --boundary are for an append by a cursor; add --mode append and --cursor COLUMN");
      refuseIf(
          repeat.lookback() != null || repeat.cursorName() != null || request.has(Flag.RESUME),
          "a load with --cursor-from, --cursor-to or --boundary stores no cursor; leave out --lookback, --cursor-name and --resume");
    }
    refuseIf(
        repeat.absent() != null && !mode.isKeyed(), "--absent is for a merge; add --mode merge");
    String loadId = repeat.loadId();
    refuseIf(
        loadId != null && (loadId.isBlank() || loadId.length() > LONGEST_LOAD_ID),
        "--load-id must have 1 to " + LONGEST_LOAD_ID + " characters");
  }

  private void checkKindOfWrite() {
    RepeatOptions repeat = request.repeat();
    refuseIf(
        request.has(Flag.SYNC) && !mode.isKeyed(),
        "a sync merges, or keeps versions with --mode scd2; for another mode use waybill load");
    refuseIf(
        request.has(Flag.SYNC) && (request.has(Flag.NEW_FILES) || request.has(Flag.INSERT_ONLY)),
        "a sync compares all of a source with its copy; for --new-files or --insert-only use waybill load");
    refuseIf(
        !mode.isKeyed() && (repeat.deletes() != null || repeat.latestBy() != null),
        "--deletes and --latest-by are for a merge; add --mode merge");
    refuseIf(
        request.has(Flag.INSERT_ONLY) && mode != Mode.MERGE,
        "--insert-only is for a merge; add --mode merge");
    refuseIf(
        mode == Mode.SCD2 && repeat.deletes() == Deletes.SOFT,
        "--mode scd2 keeps a deleted row as a version that has ended; give --deletes hard for that");
    refuseIf(
        request.has(Flag.INSERT_ONLY) && repeat.deletes() == Deletes.SOFT,
        "--insert-only changes no stored row, so one that returns would stay deleted; give --deletes hard, or leave one of them out");
    refuseIf(
        request.deletes() != Deletes.KEEP && request.has(Flag.NEW_FILES),
        "--deletes needs all of the source's rows, and --new-files reads only some; for the rows of a file that has changed, use --changed-files replace");
    refuseIf(
        repeat.changedFiles() != null && !request.has(Flag.NEW_FILES),
        "--changed-files belongs to --new-files; add that");
    refuseIf(
        repeat.changedFiles() == ChangedFiles.REPLACE && repeat.cursor() != null,
        "--changed-files replace needs all of a file's rows; leave out --cursor, and settle repeated keys with --latest-by");
    refuseIf(
        request.has(Flag.RESUME)
            && (mode == Mode.SCD2
                || request.has(Flag.SYNC)
                || request.deletes() != Deletes.KEEP
                || (mode.isKeyed() && repeat.changedFiles() == ChangedFiles.REPLACE)),
        "--resume does not work with a sync, --mode scd2 or a merge that deletes, which compare the rows of one moment; leave it out");
    if (repeat.replaceWhere() != null) {
      refuseIf(
          mode != Mode.REPLACE,
          "--replace-where is a way to replace; leave out --mode, or give --mode replace");
      refuseIf(
          request.isIncremental() || request.has(Flag.TRUNCATE),
          "--replace-where needs all rows of its range, and removes no others; leave out --cursor, --new-files and --truncate");
    }
  }

  private void checkLog(LogOptions log) {
    refuseIf(
        request.sources().size() != 1 || !Connectors.sourceCan(request, Ability.LOG),
        "--log needs one PostgreSQL, MySQL or MariaDB database as the source; leave it out");
    refuseIf(
        request.repeat().cursor() != null,
        "--log and --cursor are two ways to find changes; give one");
    refuseIf(
        request.selection().query() != null,
        "the log tells of tables, not of a query's result; name them with --from-table, or leave out --log");
    refuseIf(
        request.table() != null && NameTokens.changesEachRun(request.table()),
        "--log keeps the same tables up to date; leave {date}, {timestamp} and {uuid} out of --table");
    refuseIf(
        log.name() != null && !log.name().matches("[a-z0-9_]{1,40}"),
        "--log-name takes up to 40 lower-case letters, digits and underscores");
  }

  private void checkMigration() {
    refuseIf(
        request.sources().size() != 1 || !Connectors.sourceCan(request, Ability.SCHEMA),
        "a migration needs one database as its source: PostgreSQL, MySQL, MariaDB, DuckDB, SQL Server, Oracle, or SQLite as sqlite:FILE; for any other use waybill load");
    refuseIf(
        request.selection().query() != null
            || Stream.of(
                    request.table(),
                    request.select(),
                    request.where(),
                    request.publishing(),
                    request.repeat().cursor())
                .anyMatch(Objects::nonNull)
            || !request.checks().isEmpty()
            || !request.repeat().key().isEmpty()
            || mode != (request.repeat().log() == null ? Mode.CREATE : Mode.MERGE)
            || Stream.of(Flag.BY_POSITION, Flag.SKIP_EXTRA_COLUMNS, Flag.EVOLVE, Flag.COMPARE)
                .anyMatch(request::has),
        "a migration makes whole tables as the source has them; to choose, change or check their rows, use waybill load");
    refuseIf(
        request.has(Flag.RESUME) && request.repeat().log() != null,
        "--log goes on from its last commit by itself, and its first copy is of one moment; leave out --resume");
  }

  private void checkTarget() {
    refuseIf(
        request.outputOptions().format() != null && !request.target().isStandardStream(),
        "--to-format is for --to -; leave it out, as the end of a file's name decides its format, and a folder holds Parquet");
    refuseIf(
        !request.maxRejects().isValid()
            || (!request.maxRejects().equals(RejectLimit.NONE) && request.rejectsFile() == null),
        "--max-rejects takes a number from 0 up or a percentage, and needs --rejects FILE.jsonl to keep the rows in");
    refuseIf(
        request.has(Flag.TRUNCATE) && mode != Mode.REPLACE,
        "--truncate is a way to replace; add --mode replace");
    refuseIf(
        request.has(Flag.NO_CREATE) && mode == Mode.CREATE,
        "--no-create needs a table that exists; add --mode append, replace or merge");
    refuseIf(
        Stream.of(Flag.BY_POSITION, Flag.SKIP_EXTRA_COLUMNS, Flag.EVOLVE)
                .filter(request::has)
                .count()
            > 1,
        "--by-position, --skip-extra-columns and --evolve exclude each other; give one");
  }

  private void checkPublishing(Publishing publishing) {
    refuseIf(
        (mode != Mode.CREATE && !request.replacesAll()) || request.isIncremental(),
        "--publish takes all rows anew in each run; use --mode create or replace, without --cursor and --new-files");
    refuseIf(
        publishing.inPlace() && touchesRows(),
        "--publish without --via takes files as they are, and no option that changes or tests rows; add --via LOCATION to write new files");
  }

  private boolean touchesRows() {
    return request.select() != null
        || request.where() != null
        || request.rejectsFile() != null
        || !request.declaredTypes().isEmpty()
        || !request.checks().isEmpty()
        || !request.fileOptions().equals(FileOptions.DEFAULT)
        || !request.outputOptions().isDefault()
        || !Set.of(Flag.DRY_RUN, Flag.ALLOW_EMPTY, Flag.SEND_CREDENTIALS)
            .containsAll(request.flags());
  }

  public static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw new LoadException(ErrorCode.INVALID_OPTION, message);
    }
  }

  private void checkRemote() {
    FileOptions files = request.fileOptions();
    Map<String, Boolean> options = new LinkedHashMap<>();
    options.put("--via", request.publishing() != null);
    options.put("--query", request.selection().query() != null);
    options.put("--from-table", !request.selection().patterns().isEmpty());
    options.put("--exclude", !request.selection().exclusions().isEmpty());
    options.put("--rejects", request.rejectsFile() != null);
    options.put("--cursor", request.repeat().cursor() != null);
    options.put("--deletes", request.deletes() != Deletes.KEEP);
    options.put("--mode scd2", mode == Mode.SCD2);
    options.put("--latest-by", request.repeat().latestBy() != null);
    options.put("--new-files", request.has(LoadRequest.Flag.NEW_FILES));
    options.put("--verify values", request.has(LoadRequest.Flag.VERIFY_VALUES));
    options.put("--encoding", files.encoding() != null && !files.encoding().equals(UTF_8));
    options.put("--comment", files.comment() != null);
    options.put("--date-format", files.dateFormat() != null);
    options.put("--timestamp-format", files.timestampFormat() != null);
    options.put("--decimal-comma", Boolean.TRUE.equals(files.decimalComma()));
    options.put("--pad-short-rows", files.padShortRows());
    options.put("--keep-empty-rows", files.keepEmptyRows());
    options.put("--with-filename", files.withFilename());
    options.put("--widths", !files.widths().isEmpty());
    options.put("--records", files.records() != null);
    options.put("--flatten", files.flatten());
    options.put("--percent", files.percent() != null);
    options.forEach(
        (option, given) ->
            refuseIf(given, option + " needs the rows on this machine; leave it out, or --remote"));
  }
}
