package dev.waybill.compat.fasttransfer;

import static dev.waybill.compat.fasttransfer.FastTransferFlags.usage;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.compat.LoadArguments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The load that a FastTransfer command line stands for. Making it connects to nothing. */
final class TranslatedLoad {
  private enum LoadMode {
    APPEND,
    TRUNCATE,
    CREATE,
    REPLACE
  }

  private enum MapMethod {
    POSITION,
    NAME
  }

  private enum Inference {
    FAST,
    BEST,
    ALL_VARCHAR
  }

  private final FastTransferFlags flags;
  private final LoadArguments arguments = new LoadArguments();
  private final List<String> warnings = new ArrayList<>();
  private final Endpoint source;
  private final Endpoint target;

  TranslatedLoad(FastTransferFlags flags, HostEnvironment machine) {
    this.flags = flags;
    refuseOtherDrivers();
    source = Endpoint.of(Side.SOURCE, flags, machine, warnings);
    target = Endpoint.of(Side.TARGET, flags, machine, warnings);
    SourceArguments reading = new SourceArguments(flags, source, machine, warnings);
    reading.addTo(arguments);
    arguments.option("--to", requireNonNull(target.location()).text()).option("--table", table());
    addMode(reading.choosesFiles());
    arguments.flag(
        switch (flags.choice(Flag.MAP_METHOD, MapMethod.POSITION)) {
          case POSITION -> "--by-position";
          case NAME -> "--skip-extra-columns";
        });
    warnOfUnneeded(machine);
    checkSettings(machine);
  }

  private void refuseOtherDrivers() {
    String provider = flags.get(Flag.SOURCE_PROVIDER);
    if (flags.has(Flag.SOURCE_DSN)) {
      throw usage("--sourcedsn is not supported, as Waybill has no ODBC; name the --sourceserver");
    }
    if (provider != null && !provider.matches("(?i)msoledbsql\\d*")) {
      throw usage(
          "--sourceprovider %s is not supported, as Waybill has no OLE DB; name the database's own --sourceconnectiontype"
              .formatted(Texts.quote(provider)));
    }
  }

  private String table() {
    String name =
        new TableName(flags.get(Flag.TARGET_SCHEMA), flags.require(Flag.TARGET_TABLE)).toString();
    if (name.matches("(?s).*\\{\\w+}.*")) {
      throw usage(
          "the target table %s has a word in braces, which is not supported; rename it"
              .formatted(Texts.quote(name)));
    }
    return name;
  }

  private void addMode(boolean choosesFiles) {
    LoadMode mode = flags.choice(Flag.LOAD_MODE, LoadMode.APPEND);
    Inference inference = flags.choice(Flag.INFER_DATA_TYPE, Inference.FAST);
    if (mode == LoadMode.APPEND) {
      arguments.option("--mode", "append");
    } else {
      arguments.option("--mode", "replace");
      // In the other databases Waybill always empties a table with DELETE.
      if (target.kind() == DatabaseKind.POSTGRESQL) {
        arguments.flag("--truncate");
      }
      // A list that spells its paths otherwise than the query matches no file.
      if (!choosesFiles) {
        arguments.flag("--allow-empty");
      }
    }
    if (mode == LoadMode.APPEND || mode == LoadMode.TRUNCATE) {
      arguments.flag("--no-create");
      warnIfGiven(Flag.INFER_DATA_TYPE, "has no effect without --loadmode Create");
    } else if (inference == Inference.ALL_VARCHAR) {
      if (source.kind() != DatabaseKind.DUCKDB) {
        throw usage(
            "--inferdatatype allvarchar is supported for files and DuckDB only; cast the columns in --query");
      }
      arguments.option("--select", "COLUMNS(*)::VARCHAR");
      if (source.location() == null) {
        arguments.flag("--all-text");
      }
    }
  }

  private void warnOfUnneeded(HostEnvironment machine) {
    flags.number(Flag.BATCH_SIZE, 1, 0, Integer.MAX_VALUE);
    warnIfGiven(Flag.BATCH_SIZE, "is not needed: batches are sized in bytes, and commit together");
    warnIfGiven(Flag.USE_WORK_TABLES, "is not needed: rows stay out of sight until the commit");
    warnIfGiven(Flag.SOURCE_PROVIDER, "is not needed: SQL Server is read through JDBC");
    warnIfGiven(Flag.LICENSE, "is not needed");
    machine.variables().stream()
        .filter(name -> name.startsWith("FASTTRANSFER_"))
        .sorted()
        .forEach(name -> warnings.add("the variable %s has no effect".formatted(name)));
  }

  private void warnIfGiven(Flag flag, String what) {
    if (flags.has(flag)) {
      warnings.add(flag + " " + what);
    }
  }

  private void checkSettings(HostEnvironment machine) {
    String named = flags.get(Flag.SETTINGS_FILE);
    Path file = machine.workingFolder().resolve(named == null ? SettingsFile.DEFAULT_NAME : named);
    List<String> sinks =
        named != null || Files.isRegularFile(file) ? SettingsFile.otherSinks(file) : List.of();
    if (!sinks.isEmpty()) {
      String problem =
          "%s sends the log to %s, but Waybill writes it only to the console"
              .formatted(file, String.join(" and ", sinks));
      if (named != null) {
        throw usage(problem + "; leave --settingsfile out, and redirect the output");
      }
      warnings.add(problem);
    }
  }

  LoadArguments arguments() {
    return arguments;
  }

  /** A sentence for each thing that was asked for and is not done in just that way. */
  List<String> warnings() {
    return warnings;
  }

  /** Removes the passwords from a message. */
  String redact(String message) {
    return target.redact(source.redact(message));
  }
}
