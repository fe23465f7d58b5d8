package dev.waybill.compat.lakexpress.flags;

import dev.waybill.api.Texts;
import java.util.List;

/** What a command line asks for, and the flags that are its own. */
public enum Operation {
  FLAT("", "JOB sync_id env_name resume log_db_mode init_db print-command"),
  CONFIG_CREATE("config create", "JOB sync_id env_name"),
  CONFIG_LIST("config list", "env_name"),
  CONFIG_DELETE("config delete", "sync_id confirm"),
  SYNC("sync", "sync_id resume run_id print-command"),
  EXPORT("sync[export]", "sync_id resume run_id print-command"),
  PUBLISH("sync[publish]", "sync_id run_id print-command"),
  STATUS("status", "sync_id run_id verbose"),
  CLEANUP("cleanup", "sync_id older-than status dry-run"),
  LOG_INIT("lxdb init", "confirm"),
  LOG_TRUNCATE("lxdb truncate", "confirm"),
  LOG_DROP("lxdb drop", "confirm");

  private final String spelling;
  private final String flags;

  Operation(String spelling, String flags) {
    this.spelling = spelling;
    this.flags = flags;
  }

  /** The command that the words before the first flag name. */
  public static Operation of(List<String> words) {
    String given = String.join(" ", words).replaceFirst("^logdb", "lxdb");
    for (Operation command : values()) {
      if (command.spelling.equals(given)) {
        return command;
      }
    }
    throw switch (given) {
      case "run" ->
          Exit.USAGE.because(
              "the command run and its YAML file are not supported; give the same settings as flags");
      case "lxdb locks", "lxdb release-locks" ->
          Exit.USAGE.because(
              "the command %s is not supported; status shows a run that holds its job, and cleanup --status running releases it"
                  .formatted(given));
      default -> LakeXpressFlags.usage("unknown command " + Texts.quote(given));
    };
  }

  boolean takes(String flag) {
    return LakeXpressFlags.names(flags).contains(LakeXpressFlags.JOB.contains(flag) ? "JOB" : flag);
  }

  String label() {
    return ("lakexpress " + spelling).strip();
  }
}
