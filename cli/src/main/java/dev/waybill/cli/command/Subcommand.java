package dev.waybill.cli.command;

import dev.waybill.api.Cancellation;
import dev.waybill.cli.output.Terminal;

/**
 * A command such as {@code load}, whose options picocli has filled in. Another module adds one as a
 * service of this interface, named by its {@code @Command} annotation.
 */
public interface Subcommand {
  /** Returns normally for exit status 0, and throws a {@code LoadException} otherwise. */
  void run(Terminal terminal, Cancellation cancellation);
}
