package dev.waybill.compat.lakexpress.flags;

import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The flags of a command line, by their long names without the dashes. */
public final class LakeXpressFlags {
  /** What describes a job. These alone are stored, and none holds a secret. */
  static final Set<String> JOB =
      names(
          """
          source_db_auth_id source_db_name source_schema_name include exclude min_rows max_rows
          output_dir target_storage_id sub_path compression_type n_jobs fastbcp_p
          large_table_threshold fastbcp_table_config incremental_table incremental_safety_lag
          publish_target publish_method publish_schema_pattern publish_table_pattern error_action
          no_views unbounded_number_type publish_database_name pk_constraints""");

  /** What every command takes. */
  private static final Set<String> COMMON =
      names(
          """
          auth_file lxdb_auth_id log_level log_dir no_progress no_banner quiet_fbcp license
          license_file fastbcp_dir_path help version""");

  private static final Set<String> SWITCHES =
      names(
          """
          no_progress no_banner quiet_fbcp help version init_db confirm verbose dry-run
          print-command no_views pk_constraints""");

  private static final Map<String, String> ALIASES =
      Map.of(
          "-a", "auth_file",
          "--auth", "auth_file",
          "--log_db_auth_id", "lxdb_auth_id",
          "-i", "include",
          "-e", "exclude",
          "-p", "fastbcp_p",
          "-r", "resume",
          "-v", "verbose",
          "-h", "help");

  private static final Set<String> METADATA =
      names("generate_metadata manifest_name include_entity_files");

  /** Flags for other targets than Waybill's, in LakeXpress too, and what they apply to. */
  private static final Map<String, String> FOR_OTHER_TARGETS =
      Map.of(
          "no_views", "Snowflake",
          "unbounded_number_type", "Snowflake",
          "publish_database_name", "Glue and BigQuery",
          "pk_constraints", "internal tables outside a DuckLake");

  private final Map<String, List<String>> values;

  public LakeXpressFlags(Map<String, List<String>> values) {
    this.values = values;
  }

  public static Set<String> names(String text) {
    return Set.of(text.split("\\s+", -1));
  }

  public static LakeXpressFlags parse(List<String> words, Operation command) {
    Map<String, List<String>> values = new TreeMap<>();
    String last = command.label();
    for (Deque<String> rest = new ArrayDeque<>(words); !rest.isEmpty(); ) {
      String[] parts = rest.remove().split("=", 2);
      if (!parts[0].startsWith("-")) {
        // Not shown: it may be a part of a licence key.
        throw usage("a value without a flag follows " + last);
      }
      last = parts[0];
      String name = ALIASES.getOrDefault(last, last.replaceFirst("^--", ""));
      if (METADATA.contains(name)) {
        throw Exit.USAGE.because(
            "%s is not supported, as Waybill writes no CDM metadata; leave it out".formatted(last));
      }
      if (!COMMON.contains(name) && !command.takes(name)) {
        throw usage("%s has no flag %s".formatted(command.label(), Texts.quote(last)));
      }
      boolean isSwitch =
          SWITCHES.contains(name) || (name.equals("resume") && command != Operation.FLAT);
      if (isSwitch && parts.length == 2) {
        throw usage(last + " takes no value");
      }
      if (!isSwitch && parts.length == 1 && (rest.isEmpty() || rest.element().startsWith("--"))) {
        throw usage(last + " needs a value");
      }
      values
          .computeIfAbsent(name, key -> new ArrayList<>())
          .add(isSwitch ? "" : parts.length == 2 ? parts[1] : rest.remove());
    }
    return new LakeXpressFlags(values);
  }

  /** Those of {@link #JOB}, such that they mean the same in any working folder. */
  public LakeXpressFlags ofJob() {
    Map<String, List<String>> job = new TreeMap<>(values);
    job.keySet().retainAll(JOB);
    String folder = text("output_dir");
    if (folder != null) {
      job.put("output_dir", List.of(absolute(folder)));
    }
    return new LakeXpressFlags(job);
  }

  /** The value of {@code --output_dir} as an absolute path. */
  public static String absolute(String folder) {
    if (!Location.of(folder).scheme().isEmpty()) {
      throw Exit.USAGE.because(
          "--output_dir takes a folder of this machine; name a store with --target_storage_id");
    }
    try {
      return Path.of(folder).toAbsolutePath().normalize().toString();
    } catch (InvalidPathException e) {
      throw Exit.USAGE.because(
          "--output_dir %s cannot name a folder here; choose another"
              .formatted(Texts.quote(folder)));
    }
  }

  /** Names the flags that change nothing in this job. */
  public List<String> notices() {
    return values.keySet().stream()
        .filter(FOR_OTHER_TARGETS::containsKey)
        .map(
            name ->
                "--%s changes nothing here, as it is for %s"
                    .formatted(name, FOR_OTHER_TARGETS.get(name)))
        .toList();
  }

  public Map<String, List<String>> values() {
    return values;
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  public List<String> all(String name) {
    return values.getOrDefault(name, List.of());
  }

  /** The items of all of a flag's values, which a separator joins. */
  public List<String> items(String name, String separator) {
    return all(name).stream()
        .flatMap(value -> Arrays.stream(value.split(separator, -1)))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** The last value given. */
  public @Nullable String text(String name) {
    return has(name) ? all(name).get(all(name).size() - 1) : null;
  }

  public String text(String name, String otherwise) {
    return Objects.requireNonNullElse(text(name), otherwise);
  }

  public String required(String name) {
    String value = text(name);
    if (value == null) {
      throw usage("--%s is missing".formatted(name));
    }
    return value;
  }

  /** One of some words, in lower case. The first is the default. */
  public String choice(String name, String... choices) {
    String value = text(name, choices[0]).toLowerCase(Locale.ROOT);
    if (!List.of(choices).contains(value)) {
      throw Exit.USAGE.because(
          "--%s %s is unknown; choose one of %s"
              .formatted(name, Texts.quote(text(name, "")), String.join(", ", choices)));
    }
    return value;
  }

  public long number(String name, long least, long most, long otherwise) {
    String value = text(name);
    return value == null ? otherwise : number("--" + name, value, least, most);
  }

  public static long number(String subject, String value, long least, long most) {
    if (!value.matches("-?[0-9]{1,18}")
        || Long.parseLong(value) < least
        || Long.parseLong(value) > most) {
      throw Exit.USAGE.because(
          "%s is %s; give a whole number from %s%s"
              .formatted(
                  subject,
                  Texts.quote(value),
                  least,
                  most == Long.MAX_VALUE ? " up" : " to " + most));
    }
    return Long.parseLong(value);
  }

  public static Exit.Failure usage(String cause) {
    return Exit.USAGE.because(cause + "; see waybill lakexpress --help");
  }
}
