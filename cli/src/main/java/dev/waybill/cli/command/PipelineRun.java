package dev.waybill.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.waybill.Load;
import dev.waybill.Loads;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.Waybill;
import dev.waybill.cli.output.ProgressBar;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.pipeline.Check;
import dev.waybill.cli.pipeline.PipelineFile;
import dev.waybill.cli.pipeline.SharedSnapshot;
import dev.waybill.cli.pipeline.Step;
import dev.waybill.cli.pipeline.StepResult;
import dev.waybill.cli.pipeline.Variables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a pipeline's steps in order, up to the first that fails. */
public final class PipelineRun {
  /** The errors of a dry run that an earlier step, once it really runs, may remove. */
  private static final Set<ErrorCode> TOO_EARLY =
      Set.of(
          ErrorCode.SOURCE_NOT_FOUND,
          ErrorCode.INVALID_SQL,
          ErrorCode.TABLE_EXISTS,
          ErrorCode.COLUMN_MISMATCH);

  private final RunCommand command;
  private final Terminal terminal;
  private final Cancellation cancellation;
  private final Variables variables;
  private final List<StepResult> results = new ArrayList<>();
  private List<Step> steps = List.of();
  private List<Step> current = List.of();

  public PipelineRun(
      RunCommand command,
      Map<String, String> environment,
      Terminal terminal,
      Cancellation cancellation) {
    this.command = command;
    this.terminal = terminal;
    this.cancellation = cancellation;
    variables = new Variables(environment);
  }

  public void run() {
    try {
      steps =
          new PipelineFile(command.file, new PipelineOptions(cancellation), variables)
              .steps(command.choice.only);
      giveOutputToItsStep();
      List<List<Step>> commits = commits();
      for (List<Step> commit : commits) {
        current = commit;
        Step first = commit.get(0);
        if (first.script() != null) {
          first.script().requireRunnableIn(first.load());
        } else if (first.snapshot() != null) {
          Loads.validate(commit.stream().map(Step::load).toList());
        }
      }
      for (List<Step> commit :
          command.choice.dryRun ? steps.stream().map(List::of).toList() : commits) {
        current = commit;
        cancellation.throwIfCancelled();
        for (StepResult result : run(commit)) {
          results.add(result);
          show(result);
        }
      }
    } catch (RuntimeException | Error e) {
      throw report(e);
    }
    if (command.output.json) {
      print(json(command.choice.dryRun ? "dry_run" : "done", null));
    }
  }

  private void giveOutputToItsStep() {
    List<Step> writers =
        steps.stream().filter(step -> step.kind().loads() && "-".equals(step.writes())).toList();
    writers.forEach(step -> step.load().to(terminal.takeOutputForRows(cancellation)));
    if (writers.size() > 1) {
      current = List.of(writers.get(1));
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "standard output holds one table, and step %s writes to it too; give one of them a file, or choose one with --only"
              .formatted(Texts.quote(writers.get(0).name())));
    }
  }

  /** The steps, with those that share a snapshot in one list. */
  private List<List<Step>> commits() {
    return List.copyOf(
        steps.stream()
            .collect(
                groupingBy(
                    step -> step.snapshot() == null ? step.name() : step.snapshot().name(),
                    LinkedHashMap::new,
                    toList()))
            .values());
  }

  private List<StepResult> run(List<Step> commit) {
    if (commit.size() == 1) {
      return List.of(command.choice.dryRun ? plan(commit.get(0)) : perform(commit.get(0)));
    }
    List<Load> loads = commit.stream().map(Step::load).toList();
    List<Waybill> waybills = watching(loads, () -> Loads.inOneSnapshot(loads));
    return IntStream.range(0, commit.size())
        .mapToObj(i -> StepResult.of(commit.get(i), waybills.get(i)))
        .toList();
  }

  private StepResult perform(Step step) {
    return switch (step.kind()) {
      case LOAD, SYNC, MIGRATE -> StepResult.of(step, load(step.load()));
      case SQL -> {
        requireNonNull(step.script()).runIn(step.load());
        yield StepResult.of(step, StepResult.Status.COMMITTED);
      }
      case CHECK -> {
        Check.require(step.load());
        yield StepResult.of(step, StepResult.Status.PASSED);
      }
    };
  }

  private StepResult plan(Step step) {
    if (!step.kind().loads()) {
      return StepResult.of(step, StepResult.Status.NOT_RUN);
    }
    try {
      return StepResult.of(step, load(step.load().dryRun()));
    } catch (LoadException e) {
      if (!TOO_EARLY.contains(e.code())
          || results.stream().noneMatch(earlier -> step.mayNeed(earlier.step()))) {
        throw e;
      }
      return new StepResult(step, StepResult.Status.DEFERRED, null, e.getMessage());
    }
  }

  private Waybill load(Load load) {
    return watching(List.of(load), load::run);
  }

  private <T> T watching(List<Load> loads, Supplier<T> work) {
    try (ProgressBar bar = new ProgressBar(terminal)) {
      if (terminal.isInteractive() && !command.output.quiet) {
        loads.forEach(load -> load.onProgress(bar));
      }
      return work.get();
    }
  }

  private void show(StepResult result) {
    if (!command.output.json && (!command.output.quiet || command.choice.dryRun)) {
      print(variables.hide((results.size() > 1 ? "\n" : "") + result.text()));
    }
    Waybill waybill = result.waybill();
    if (waybill != null && !command.output.quiet) {
      for (TableReport table : waybill.tables()) {
        terminal.tellNotices(
            variables.hide(table.name() + ": "),
            table.notices().stream().map(variables::hide).toList());
      }
    }
  }

  /** A closed standard output neither stops the steps nor changes the exit status. */
  private void print(String text) {
    try {
      terminal.print(text);
    } catch (Terminal.ReaderGoneException e) {
      // As after "| head".
    } catch (LoadException e) {
      terminal.tell("waybill: " + e.getMessage());
    }
  }

  private ReportedFailure report(Throwable thrown) {
    LoadException failure = CommandErrors.explain(thrown, cancellation);
    ErrorCode code = failure.code();
    // After "| head" there is something to say only if steps were left out.
    if (terminal.isReaderOfRowsGone() && results.size() == steps.size() - 1) {
      return new ReportedFailure(code);
    }
    String message = failure.getMessage();
    if (!current.isEmpty()) {
      Step first = current.get(0);
      SharedSnapshot snapshot = current.size() > 1 ? first.snapshot() : null;
      String committed =
          results.stream()
              .filter(result -> result.status() == StepResult.Status.COMMITTED)
              .map(result -> Texts.quote(result.step().name()))
              .collect(joining(", "));
      message =
          "%s, step %s: %s (%s)"
              .formatted(
                  snapshot == null ? first.place() : snapshot.place(),
                  Texts.quote(snapshot == null ? first.name() : snapshot.name()),
                  message,
                  committed.isEmpty()
                      ? "no earlier step had committed"
                      : "committed before it: " + committed);
    }
    terminal.tell("waybill: " + variables.hide(message));
    if (command.output.debug) {
      variables.hide(CommandErrors.trace(thrown)).lines().forEach(terminal::tell);
    }
    if (command.output.json) {
      StepResult.Status status =
          code == ErrorCode.COMMIT_UNKNOWN ? StepResult.Status.UNKNOWN : StepResult.Status.FAILED;
      for (Step step : steps.subList(results.size(), steps.size())) {
        results.add(
            StepResult.of(step, current.contains(step) ? status : StepResult.Status.NOT_RUN));
      }
      print(json(status.label(), new LoadException(code, message)));
    }
    return new ReportedFailure(code);
  }

  private String json(String status, @Nullable LoadException failure) {
    return StepResult.json(status, results, failure, variables);
  }
}
