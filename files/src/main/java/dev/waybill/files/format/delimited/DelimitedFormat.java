package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.run.TaskRunner;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.Scan;
import dev.waybill.files.format.FileFormat;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.NeededColumns;
import dev.waybill.files.format.fixed.FixedWidthFile;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.TypingRules;
import dev.waybill.files.format.typing.TypingRules.DecimalMark;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.convert.ColumnNames;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** CSV, TSV and other delimited text, in whatever dialect each file has. */
public final class DelimitedFormat implements FileFormat {
  /** Notices about single files beyond this many would bury the others. */
  private static final int MOST_FILE_NOTICES = 20;

  /** The surveys that misled an attempt of a load, by what they were asked, for its next one. */
  private static final class Misled {
    final Map<Object, Survey> surveys = new ConcurrentHashMap<>();
  }

  private final Function<LoadContext, ReadLimits> limitsOfLoad;
  private final @Nullable TaskRunner cluster;

  public DelimitedFormat() {
    this(ReadLimits::of);
  }

  /** A format that leaves the reading of all values to a cluster, if there is one. */
  public DelimitedFormat(@Nullable TaskRunner cluster) {
    limitsOfLoad = ReadLimits::of;
    this.cluster = cluster;
  }

  DelimitedFormat(Function<LoadContext, ReadLimits> limitsOfLoad) {
    this.limitsOfLoad = limitsOfLoad;
    cluster = null;
  }

  @Override
  public Scan plan(
      List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context) {
    if (!options.widths().isEmpty()) {
      return plan(
          FixedWidthFile.of(files, options), FixedWidthFile.optionsFor(options), request, context);
    }
    ReadLimits limits = limitsOfLoad.apply(context);
    ClusterSplitter splitter = cluster == null ? null : new ClusterSplitter(cluster);
    Layouts sniffer = new Layouts(files, options, request, context);
    Map<Object, Survey> misled = context.shared(Misled.class, Misled.class, Misled::new).surveys;
    Object key = List.of(files, options, request, context.keepsRawText());
    // The first hashing of a large record takes longer than a small load's rows.
    Survey earlier = misled.isEmpty() ? null : misled.get(key);
    Survey survey = earlier != null ? earlier : newSurvey(sniffer, limits, splitter, context);
    if (earlier != null) {
      survey.mend();
    } else if (request.evidence() == Evidence.EVERYTHING) {
      survey.observeEverything();
    } else {
      survey.sample(request.mayLookPastSample());
    }

    List<TextLayout> layouts = survey.layouts();
    TableColumns columns = survey.scope.columns();
    BitSet unused = survey.scope.unused();
    List<ColumnPlan> plans = new ArrayList<>();
    BitSet kept = new BitSet();
    for (int column = 0; column < columns.size(); column++) {
      plans.add(survey.plan(column));
      kept.set(column, columns.isTrailing(column) ? survey.hasValues(column) : !unused.get(column));
    }
    List<String> decisions = dialects(layouts);
    if (kept.cardinality() + unused.cardinality() < columns.size()) {
      decisions.add("the empty column that a delimiter at the end of each line makes is left out");
    }
    List<String> notices = fileNotices(layouts);
    notices.addAll(columns.notices(kept, request.marksAbsent()));
    for (ColumnPlan plan : plans) {
      decisions.addAll(plan.decisions());
      notices.addAll(plan.notices());
    }
    boolean marksAbsent =
        request.marksAbsent()
            && layouts.stream().anyMatch(layout -> columns.absentMarks(layout, kept) != null);
    return new DelimitedScan(
        layouts,
        new DelimitedPlan(
            columns,
            plans,
            kept,
            unused,
            survey.scope.rules(),
            options,
            survey.seen(),
            marksAbsent,
            survey.rowBytes()),
        survey.origins,
        decisions,
        notices,
        () -> new Layouts(files, options, request, context).assumedHeaders(),
        position -> {
          misled.put(key, survey);
          return survey.noteLateValue(position);
        },
        limits,
        context,
        splitter);
  }

  private static Survey newSurvey(
      Layouts sniffer, ReadLimits limits, @Nullable ClusterSplitter splitter, LoadContext context) {
    ReadRequest request = sniffer.request;
    List<TextLayout> layouts = sniffer.sniff();
    boolean commas = layouts.stream().allMatch(layout -> layout.dialect().delimiter().equals(","));
    DecimalMark mark = commas ? DecimalMark.POINT : DecimalMark.UNKNOWN;
    TypingRules rules = new TypingRules(sniffer.options, request, context.timeZone(), mark);
    TableColumns columns = new TableColumns(layouts, new ColumnNames(request.targetTypes()));
    BitSet unused =
        request.mayOmitColumns() && request.select() != null
            ? columns.unusedBy(
                NeededColumns.of(request, DuckDb.of(context)), request.declaredTypes().keySet())
            : new BitSet();
    Profiler.Scope scope = new Profiler.Scope(columns, unused, rules, sniffer.options);
    return new Survey(layouts, scope, limits, splitter, context);
  }

  /** A sentence for each way in which some of the files are written. */
  private static List<String> dialects(List<TextLayout> layouts) {
    Map<String, List<TextLayout>> alike = new LinkedHashMap<>();
    for (TextLayout layout : layouts) {
      alike.computeIfAbsent(describe(layout), key -> new ArrayList<>()).add(layout);
    }
    List<String> sentences = new ArrayList<>();
    for (Map.Entry<String, List<TextLayout>> group : alike.entrySet()) {
      List<TextLayout> members = group.getValue();
      String others = members.size() > 1 ? " and " + Texts.count(members.size() - 1, "other") : "";
      String subject = alike.size() > 1 ? members.get(0).file().name() + others + ": " : "";
      sentences.add(subject + group.getKey());
    }
    return sentences;
  }

  private static String describe(TextLayout layout) {
    Dialect dialect = layout.dialect();
    return (layout.file() instanceof FixedWidthFile
            ? "text of fixed widths"
            : layout.width() == 1
                ? "text in one column"
                : "text separated by " + dialect.delimiterName())
        + (dialect.padded() ? " and a space" : "")
        + (layout.width() > layout.names().size() ? ", with one at the end of each row" : "")
        + (layout.charset().equals(UTF_8) ? "" : ", in " + layout.charset().name())
        + (layout.hasHeader() ? ", with a header" : ", without a header")
        + (layout.titleRows() > 0 ? ", below " + Texts.count(layout.titleRows(), "title row") : "");
  }

  private static List<String> fileNotices(List<TextLayout> layouts) {
    List<String> notices = new ArrayList<>();
    int untold = 0;
    for (TextLayout layout : layouts) {
      if (notices.size() < MOST_FILE_NOTICES) {
        notices.addAll(layout.notices());
      } else if (!layout.notices().isEmpty()) {
        untold++;
      }
    }
    if (untold > 0) {
      notices.add("there are such notices about " + Texts.count(untold, "more file"));
    }
    return notices;
  }
}
