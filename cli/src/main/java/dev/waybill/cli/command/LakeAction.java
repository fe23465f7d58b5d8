package dev.waybill.cli.command;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The actions of {@code waybill lake}, each with the options that only some of them take. */
enum LakeAction {
  SNAPSHOTS(""),
  TABLES("--table --at"),
  FILES("--table --at"),
  CHANGES("--table --from --to --format"),
  REGISTER("--table --from-table --create --author --message"),
  RESTORE("--table --at --author --message"),
  DROP("--table --dry-run --author --message"),
  PARTITION("--table --partition-by --author --message"),
  COMPACT("--table --dry-run --author --message"),
  EXPIRE("--table --older-than --dry-run"),
  CLEANUP("--table --older-than --delete-registered --dry-run"),
  MAINTAIN("--table --older-than --delete-registered --dry-run --author --message");

  private final String options;

  LakeAction(String options) {
    this.options = options;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean takes(String option) {
    return List.of(options.split(" ", -1)).contains(option);
  }

  /** Those that take an option; none if all do. */
  static List<String> taking(String option) {
    return Stream.of(values())
        .filter(action -> action.takes(option))
        .map(LakeAction::word)
        .toList();
  }
}
