package dev.waybill.cli.command;

import static java.util.Objects.requireNonNull;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Nearest;
import dev.waybill.api.Texts;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.options.Converters;
import dev.waybill.cli.options.FileTargetOptions;
import dev.waybill.cli.options.LakeFlags;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.output.LakeListings;
import dev.waybill.cli.output.ResultFormat;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.output.UpkeepOutput;
import dev.waybill.ducklake.Lake;
import dev.waybill.kit.file.upkeep.UpkeepOptions;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import dev.waybill.kit.file.upkeep.UpkeepRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code waybill lake}. */
@Command(
    name = "lake",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill lake maintain ducklake:shop.ducklake --older-than 30d --dry-run",
      "  waybill lake changes ducklake:shop.ducklake --table orders --from 3 --to 7",
      "  waybill lake register ducklake:shop.ducklake exports/ --table orders --create",
      "",
      "Usage: waybill lake ACTION LAKE [OPTION...]",
      "  snapshots, tables, files   List them.",
      "  changes                    Print what snapshots did to a table's rows.",
      "  register                   Add the files, or iceberg: tables, after LAKE.",
      "  restore                    Put tables back as they were --at a snapshot.",
      "  drop, partition            Drop tables, or change their partition keys.",
      "  compact, expire, cleanup   Merge files, drop snapshots, delete unused files.",
      "  maintain                   Do those three. All four take iceberg: too."
    },
    description = "Look into a DuckLake, change it, or keep it small.")
public final class LakeCommand implements Subcommand {
  @Parameters(paramLabel = "ACTION", hidden = true)
  List<String> words = new ArrayList<>();

  @Spec @Nullable CommandSpec spec;

  @Mixin(name = "Options")
  final Own own = new Own();

  @Mixin(name = "The lake")
  final LakeFlags flags = new LakeFlags();

  @Mixin(name = "Running")
  final RunOptions running = new RunOptions();

  @Mixin(name = "Output")
  final Output output = new Output();

  static final class Own {
    @Option(
        names = "--table",
        paramLabel = "NAME",
        description = "Repeatable; a* or s.* for many. Default: all.")
    List<String> tables = new ArrayList<>();

    @Option(
        names = "--from",
        paramLabel = "SNAPSHOT",
        description = "The first snapshot whose changes to print.")
    @Nullable String from;

    @Option(
        names = "--to",
        paramLabel = "SNAPSHOT",
        description = "The last one. Default: the latest.")
    @Nullable String to;

    @Option(
        names = "--format",
        paramLabel = "NAME",
        converter = Converters.ToResultFormat.class,
        completionCandidates = Converters.ToResultFormat.class,
        description = "Of changes: table (the default), csv or jsonl.")
    ResultFormat format = ResultFormat.TABLE;

    @Option(
        names = "--from-table",
        paramLabel = "PATTERN",
        description = "The Iceberg tables to register. Default: all.")
    List<String> patterns = new ArrayList<>();

    @Option(names = "--create", description = "Make a missing table from the files.")
    boolean create;

    @Option(
        names = "--partition-by",
        paramLabel = "KEY",
        split = FileTargetOptions.BETWEEN_KEYS,
        hideParamSyntax = true,
        description = "Such as 'year(sold),bucket(16,id)'; '' for none.")
    @Nullable List<String> partitionBy;

    @Option(
        names = "--older-than",
        paramLabel = "TIME",
        converter = Converters.ToAge.class,
        description = "How long the past is kept. Default: 7d.")
    @Nullable Duration olderThan;

    @Option(
        names = "--delete-registered",
        paramLabel = "PATH",
        description = "Let cleanup delete these files of yours.")
    List<String> deleteRegistered = new ArrayList<>();

    @Option(names = "--dry-run", description = "Say what would be done; change nothing.")
    boolean dryRun;
  }

  static final class Output extends ConsoleOptions {
    @Option(names = "--json", description = "Print the result, or the failure, as JSON.")
    boolean json;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    LakeAction action = action();
    Lake lake =
        Lake.at(words.get(1))
            .options(flags.options())
            .resources(running.resources())
            .cancellation(cancellation);
    UpkeepOptions upkeep =
        new UpkeepOptions(own.tables, own.olderThan, own.deleteRegistered, own.dryRun);
    switch (action) {
      case SNAPSHOTS -> terminal.print(LakeListings.snapshots(lake.snapshots(), output.json));
      case TABLES -> terminal.print(LakeListings.tables(lake.tables(own.tables), output.json));
      case FILES -> terminal.print(LakeListings.files(lake.files(own.tables), output.json));
      case CHANGES -> printChanges(terminal, cancellation);
      case REGISTER -> report(register(lake), LakeListings::joined, terminal);
      case RESTORE -> report(lake.restore(own.tables), LakeListings::joined, terminal);
      case DROP ->
          report(
              lake.drop(own.tables, own.dryRun),
              change -> LakeListings.dropped(change, own.dryRun),
              terminal);
      case PARTITION ->
          report(lake.partition(own.tables, partitionKeys()), LakeListings::partitioned, terminal);
      case COMPACT ->
          report(lake.compact(upkeep), EnumSet.of(UpkeepRequest.Step.COMPACT), terminal);
      case EXPIRE -> report(lake.expire(upkeep), EnumSet.of(UpkeepRequest.Step.EXPIRE), terminal);
      case CLEANUP ->
          report(lake.cleanup(upkeep), EnumSet.of(UpkeepRequest.Step.CLEANUP), terminal);
      case MAINTAIN ->
          report(lake.maintain(upkeep), EnumSet.allOf(UpkeepRequest.Step.class), terminal);
    }
  }

  private LakeAction action() {
    List<String> all = Stream.of(LakeAction.values()).map(LakeAction::word).toList();
    String word = words.isEmpty() ? "" : words.get(0);
    require(
        all.contains(word) && words.size() >= 2,
        "name one of %s%s, and then the lake"
            .formatted(listed(all), all.contains(word) ? "" : Nearest.hint(word, all)));
    LakeAction action = LakeAction.valueOf(word.toUpperCase(Locale.ROOT));
    require(
        (action == LakeAction.REGISTER) == (words.size() > 2),
        "register, and only it, takes files after the lake");
    for (OptionSpec option : requireNonNull(spec).commandLine().getParseResult().matchedOptions()) {
      List<String> takers = LakeAction.taking(option.longestName());
      require(
          takers.isEmpty() || takers.contains(word),
          "%s is for %s".formatted(option.longestName(), listed(takers)));
    }
    return action;
  }

  private static String listed(List<String> names) {
    return String.join(", ", names).replaceFirst(", (?=\\w+$)", " and ");
  }

  private Lake.Change register(Lake lake) {
    boolean adopts = Location.of(words.get(2)).scheme().equals("iceberg");
    require(
        adopts ? words.size() == 3 : own.patterns.isEmpty(),
        "register takes one iceberg: location, and only that takes --from-table");
    require(
        own.tables.size() == 1 || (adopts && own.tables.isEmpty()), "register takes one --table");
    return adopts
        ? lake.registerTables(
            words.get(2), own.patterns, own.tables.isEmpty() ? null : own.tables.get(0))
        : lake.register(words.subList(2, words.size()), own.tables.get(0), own.create);
  }

  private List<String> partitionKeys() {
    require(
        own.partitionBy != null,
        "partition needs the keys; give them with --partition-by, or '' for none");
    return requireNonNull(own.partitionBy).stream()
        .map(String::strip)
        .filter(key -> !key.isEmpty())
        .toList();
  }

  private void printChanges(Terminal terminal, Cancellation cancellation) {
    require(
        own.tables.size() == 1 && own.from != null,
        "changes takes one --table, and the first snapshot as --from");
    String changes = Lake.changes(own.tables.get(0), requireNonNull(own.from), own.to);
    // By position, as the table may have columns of these names too.
    Load load =
        Load.from(words.get(1))
            .withQuery(changes + " ORDER BY 1, 2, 3 DESC")
            .lakeOptions(flags.options());
    running.applyTo(load);
    QueryCommand.print(
        load, output.json ? ResultFormat.JSONL : own.format, output.quiet, terminal, cancellation);
  }

  private void report(Lake.Change change, Function<Lake.Change, String> text, Terminal terminal) {
    report(
        output.json
            ? LakeListings.json(change, own.dryRun)
            : Texts.printable(text.apply(change)) + "\n",
        change.notices(),
        terminal);
  }

  private void report(UpkeepReport done, Set<UpkeepRequest.Step> steps, Terminal terminal) {
    report(
        output.json
            ? UpkeepOutput.json(done, own.dryRun)
            : UpkeepOutput.text(done, steps, own.dryRun),
        done.notices(),
        terminal);
  }

  private void report(String result, List<String> notices, Terminal terminal) {
    try {
      if (output.json || own.dryRun || !output.quiet) {
        terminal.print(result);
      }
    } catch (LoadException e) {
      if (own.dryRun) {
        throw e;
      }
      // A failing exit status would make a script try again.
      terminal.tell("waybill: the change is committed, but could not be printed");
    }
    if (!output.quiet) {
      terminal.tellNotices("", notices);
    }
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new LoadException(ErrorCode.INVALID_OPTION, message + "; see waybill lake --help");
    }
  }
}
