package dev.waybill.engine.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Ability;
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
    checkSource();
    checkRepeating();
    checkTarget();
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
        "--records and the options for headers and pages are for a web API; name it as rest:https://HOST/PATH");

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
          !repeat.key().isEmpty() && mode != Mode.MERGE, "--key is for a merge; add --mode merge");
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
        repeat.absent() != null && mode != Mode.MERGE, "--absent is for a merge; add --mode merge");
    String loadId = repeat.loadId();
    refuseIf(
        loadId != null && (loadId.isBlank() || loadId.length() > LONGEST_LOAD_ID),
        "--load-id must have 1 to " + LONGEST_LOAD_ID + " characters");
  }

  private void checkTarget() {
    refuseIf(
        request.maxRejects() < 0
            || (request.maxRejects() < Long.MAX_VALUE && request.rejectsFile() == null),
        "--max-rejects takes a number from 0 up, and needs --rejects FILE.jsonl to keep the rows in");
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
        mode == Mode.APPEND || mode == Mode.MERGE || request.isIncremental(),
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

  static void refuseIf(boolean wrong, String message) {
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
    options.forEach(
        (option, given) ->
            refuseIf(given, option + " needs the rows on this machine; leave it out, or --remote"));
  }
}
