package dev.waybill.compat.fasttransfer;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** FastTransfer's flags. The first name of each is the one that messages use. */
enum Flag {
  SOURCE_TYPE("--sourceconnectiontype -c", "TYPE", "Such as pgsql, mssql or duckdbstream."),
  SOURCE_CONNECT_STRING("--sourceconnectstring -g", "TEXT", "ADO.NET's key=value; list."),
  SOURCE_DSN("--sourcedsn -n", "NAME", "Refused: there is no ODBC."),
  SOURCE_PROVIDER("--sourceprovider -p", "NAME", "Only MSOLEDBSQL."),
  SOURCE_SERVER("--sourceserver -i", "SERVER", "A host, a DuckDB file or :memory:."),
  SOURCE_USER("--sourceuser -u", "NAME", ""),
  SOURCE_PASSWORD("--sourcepassword -x", "TEXT", ""),
  SOURCE_TRUSTED("--sourcetrusted -a", "", "Integrated login."),
  SOURCE_DATABASE("--sourcedatabase -d", "NAME", "For Oracle, the service."),
  SOURCE_SCHEMA("--sourceschema -s", "NAME", ""),
  SOURCE_TABLE("--sourcetable -t", "NAME", ""),
  QUERY("--query -q", "SQL", "Read this instead of the table."),
  FILE_INPUT("--fileinput -f", "FILE", "A file that holds the query."),
  TARGET_TYPE("--targetconnectiontype -C", "TYPE", "Such as pgcopy, msbulk or duckdb."),
  TARGET_CONNECT_STRING("--targetconnectstring -G", "TEXT", "ADO.NET's key=value; list."),
  TARGET_SERVER("--targetserver -I", "SERVER", "A host or a DuckDB file."),
  TARGET_USER("--targetuser -U", "NAME", ""),
  TARGET_PASSWORD("--targetpassword -X", "TEXT", ""),
  TARGET_TRUSTED("--targettrusted -A", "", "Integrated login."),
  TARGET_DATABASE("--targetdatabase -D", "NAME", ""),
  TARGET_SCHEMA("--targetschema -S", "NAME", ""),
  TARGET_TABLE("--targettable -T", "NAME", ""),
  METHOD("--parallelmethod --method -M", "NAME", "Default: None, one stream."),
  KEY("--distributekeycolumn -K", "SQL", "The method's column or expression."),
  DATA_DRIVEN_QUERY("--datadrivenquery -Q", "SQL", "Gives the keys whose rows are loaded."),
  DEGREE("--degree -P", "N", "0: all cores; -N: cores / N. Default: -4."),
  LOAD_MODE("--loadmode -L", "MODE", "Append (the default), Truncate or Create."),
  INFER_DATA_TYPE("--inferdatatype", "HOW", "For Create: fast, best or allvarchar."),
  MAP_METHOD("--mapmethod -N", "HOW", "Position (the default) or Name."),
  BATCH_SIZE("--batchsize -B", "ROWS", "Not needed."),
  USE_WORK_TABLES("--useworktables -W", "", "Not needed."),
  RUN_ID("--runid -R", "TEXT", "Stands in each line of the log."),
  SETTINGS_FILE("--settingsfile -O", "FILE", "May only name the console."),
  LOG_LEVEL("--loglevel", "LEVEL", "debug, information, warning or error."),
  LICENSE("--license --licence", "TEXT", "Not needed."),
  NO_BANNER("--nobanner", "", "There is none."),
  PRINT_COMMAND("--print-command", "", "Print the waybill load command, and stop."),
  VERSION("--version", "", "Show the version."),
  HELP("--help -h -?", "", "Show this help.");

  private final String names;
  private final String label;
  private final String description;

  /**
   * @param label stands for the value; empty for a switch
   */
  Flag(String names, String label, String description) {
    this.names = names;
    this.label = label;
    this.description = description;
  }

  /** Long names match in any letter case. Short ones do not: -c is the source, -C the target. */
  static @Nullable Flag named(String name) {
    String wanted = name.startsWith("--") ? name.toLowerCase(Locale.ROOT) : name;
    return Arrays.stream(values())
        .filter(flag -> flag.names().contains(wanted))
        .findFirst()
        .orElse(null);
  }

  List<String> names() {
    return List.of(names.split(" "));
  }

  boolean isSwitch() {
    return label.isEmpty();
  }

  String helpLine() {
    return "  %-35s %s"
        .formatted(String.join(", ", names()) + " " + label, description)
        .stripTrailing();
  }

  @Override
  public String toString() {
    return names().get(0);
  }
}
