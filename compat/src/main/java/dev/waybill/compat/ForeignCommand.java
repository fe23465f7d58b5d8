package dev.waybill.compat;

import dev.waybill.cli.command.Subcommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** A command that reads its own arguments, because picocli cannot express another tool's syntax. */
public abstract class ForeignCommand implements Subcommand {
  private final List<String> arguments = new ArrayList<>();

  /** Takes all arguments before picocli sees them. Each command names it as its preprocessor. */
  public static final class Unparsed implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> stack, CommandSpec command, ArgSpec argument, Map<String, Object> info) {
      while (!stack.isEmpty()) {
        ((ForeignCommand) command.userObject()).arguments.add(stack.pop());
      }
      return true;
    }
  }

  /** What follows the command's name. */
  protected final List<String> arguments() {
    return arguments;
  }
}
