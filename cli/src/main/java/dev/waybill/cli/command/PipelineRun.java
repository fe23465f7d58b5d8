package dev.waybill.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.Load;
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
import dev.waybill.cli.pipeline.Step;
import dev.waybill.cli.pipeline.StepResult;
import dev.waybill.cli.pipeline.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private @Nullable Step current;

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
      for (Step step : steps) {
        current = step;
        if (step.script() != null) {
          step.script().requireRunnableIn(step.load());
        }
      }
      for (Step step : steps) {
        current = step;
        cancellation.throwIfCancelled();
        StepResult result = command.choice.dryRun ? plan(step) : perform(step);
        results.add(result);
        show(result);
      }
    } catch (RuntimeException | Error e) {
      throw report(e);
    }
    if (command.output.json) {
      print(json(command.choice.dryRun ? "dry_run" : "done", null));
    }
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
    try (ProgressBar bar = new ProgressBar(terminal)) {
      if (terminal.isInteractive() && !command.output.quiet) {
        load.onProgress(bar);
      }
      return load.run();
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
    String message = failure.getMessage();
    if (current != null) {
      String committed =
          results.stream()
              .filter(result -> result.status() == StepResult.Status.COMMITTED)
              .map(result -> Texts.quote(result.step().name()))
              .collect(joining(", "));
      message =
          "%s, step %s: %s (%s)"
              .formatted(
                  current.place(),
                  Texts.quote(current.name()),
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
        results.add(StepResult.of(step, step.equals(current) ? status : StepResult.Status.NOT_RUN));
      }
      print(json(status.label(), new LoadException(code, message)));
    }
    return new ReportedFailure(code);
  }

  private String json(String status, @Nullable LoadException failure) {
    return StepResult.json(status, results, failure, variables);
  }
}
