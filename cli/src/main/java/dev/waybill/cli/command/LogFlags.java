package dev.waybill.cli.command;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for following a database's log. */
class LogFlags {

  @Option(names = "--log", description = "Take the changes from the database's log.")
  boolean on;

  @Option(
      names = "--log-name",
      paramLabel = "NAME",
      description = "Name PostgreSQL's slot and publication waybill_NAME.")
  @Nullable String name;

  @Option(names = "--drop-log", description = "Only remove what --log has made in the source.")
  boolean drop;

  /**
   * @param implied whether another option stands for {@code --log}
   */
  void applyTo(Load load, boolean implied) {
    if (on || drop || implied) {
      if (name == null) {
        load.log();
      } else {
        load.log(name);
      }
    } else if (name != null) {
      throw new LoadException(ErrorCode.INVALID_OPTION, "--log-name belongs to --log; add that");
    }
  }
}
