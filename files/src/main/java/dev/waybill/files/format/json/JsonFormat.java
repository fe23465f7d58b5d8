package dev.waybill.files.format.json;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.files.format.FileFormat;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.NeededColumns;
import dev.waybill.files.format.json.plan.RecordPlan;
import dev.waybill.files.format.json.plan.RecordProfile;
import dev.waybill.files.format.json.plan.RecordSurvey;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads JSON Lines, arrays of records, and records that follow one another. */
public final class JsonFormat implements FileFormat {

  private static final Pattern LINES_NAME = Pattern.compile("(?i)\\.(jsonl|ndjson)(\\.\\w+)?\\z");

  @Override
  public BatchScan plan(
      List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context) {
    return new Survey(files, options, request, context).plan();
  }

  /** Whether a file's name says that it is JSON Lines, packed or not. */
  public static boolean isNamedAsLines(String name) {
    return LINES_NAME.matcher(name).find();
  }

  /** Profiles as much of the files as the request calls for. */
  private static final class Survey {
    private final List<InputFile> files;
    private final FileOptions options;
    private final Wrapping wrapping;
    private final ReadRequest request;
    private final LoadContext context;
    private final Origins origins;
    private final RecordProfile profile;
    private final Set<String> decisions = new LinkedHashSet<>();
    private final RecordSurvey survey;
    private boolean hasArray;

    Survey(List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context) {
      this.files = files;
      this.options = options;
      wrapping = Wrapping.of(files, options, request);
      this.request = request;
      this.context = context;
      origins = new Origins(files.stream().map(InputFile::name).toList(), "line");
      profile = new RecordProfile(options, request, origins, context);
      profile.allowWholeRecords();
      if (request.mayOmitColumns() && request.select() != null) {
        profile.useOnly(NeededColumns.of(request, DuckDb.of(context)));
      }
      survey = new RecordSurvey(profile, request.evidence(), context);
    }

    BatchScan plan() {
      for (int i = 0; i < files.size() && survey.seen() == Evidence.EVERYTHING; i++) {
        observe(i);
      }
      if (!profile.hasColumns()
          && survey.firstRejection() == null
          && (hasArray || isEmptyLines())) {
        profile.assumeRequestedColumns();
      }
      if (!profile.hasColumns()) {
        throw noColumns();
      }
      if (survey.seen() == Evidence.SAMPLE
          && request.mayLookPastSample()
          && files.stream().noneMatch(InputFile::isRemote)
          && profile.isLikelyToWiden()) {
        new FractionSkim(profile, options, wrapping, context).skim(files);
      }
      RecordPlan plan = profile.decide(survey.seen());
      List<String> all = new ArrayList<>(decisions);
      all.addAll(plan.decisions());
      List<String> notices = new ArrayList<>(wrapping.notices());
      notices.addAll(plan.notices());
      return new JsonScan(0, files, options, wrapping, context, origins, plan, all, notices);
    }

    /** No lines are valid JSON Lines, and what an export without rows has. */
    private boolean isEmptyLines() {
      return survey.records() == 0 && files.stream().allMatch(file -> isNamedAsLines(file.name()));
    }

    private void observe(int index) {
      try (ChunkReader chunks =
          new ChunkReader(
              files.get(index),
              index,
              options,
              wrapping,
              null,
              context.batchBytes() / 4,
              context,
              n -> {})) {
        String path = wrapping.path();
        decisions.add(
            "read as "
                + (path == null
                    ? chunks.layout().description
                    : "JSON, with the records at " + Texts.quote(path)));
        hasArray |= chunks.layout() == JsonLayout.ARRAY;
        survey.observe(chunks);
      }
    }

    private LoadException noColumns() {
      Rejection firstRejection = survey.firstRejection();
      long records = survey.records();
      if (firstRejection != null) {
        String message = firstRejection.message();
        return new LoadException(
            firstRejection.code(),
            message.substring(0, message.lastIndexOf(';'))
                + "; correct it or, if the file is not JSON, name its format with --format");
      }
      String name = files.get(0).name() + (files.size() > 1 ? " and the other files" : "");
      if (records == 0 && !hasArray) {
        return new LoadException(
            ErrorCode.MALFORMED_INPUT, name + ": the input is empty; export it again");
      }
      return new LoadException(
          ErrorCode.NO_ROWS,
          name
              + (records == 0 ? ": the array is empty" : ": no record has a key")
              + ", so the columns are unknown; load a file that has some first");
    }
  }
}
