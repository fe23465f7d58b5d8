package dev.waybill.cli.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.Load;
import dev.waybill.SqlScript;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Nearest;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Turns a pipeline's file into steps, or reports its first mistake. It connects to nothing. */
public final class PipelineFile {
  /** What a connection's name looks like. Anything else is a location. */
  static final String NAME = "[A-Za-z_][A-Za-z0-9_-]*";

  static final String FROM = "from";

  /** The commands that move rows, which say what their steps' keys are and what they mean. */
  public interface LoadOptions {
    CommandSpec all(Step.Kind kind);

    /** The options that every kind of step takes. */
    CommandSpec resources();

    /** Throws {@link ParameterException} for a wrong value. */
    Load parse(Step.Kind kind, List<String> arguments);
  }

  private final Path folder;
  private final LoadOptions options;
  private final Variables variables;
  private final Map<Step.Kind, Map<String, Key>> loadKeys = new EnumMap<>(Step.Kind.class);
  private final Map<String, Key> resourceKeys;
  private final Map<String, Yaml> connections;
  private final Map<String, Yaml> names = new LinkedHashMap<>();
  private final Map<String, Yaml> steps = new LinkedHashMap<>();

  /** The step that holds each of those that share a snapshot, by their names. */
  private final Map<String, Yaml> holders = new HashMap<>();

  public PipelineFile(Path file, LoadOptions options, Variables variables) {
    this.options = options;
    this.variables = variables;
    resourceKeys = Key.of(options.resources());
    Yaml root = Yaml.read(file);
    // A load knows the files that it has seen by their paths, wherever it is run from.
    folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
    Map<String, Yaml> top = root.entries(List.of("connections", "steps"));
    connections = top.containsKey("connections") ? top.get("connections").entries() : Map.of();
    for (Yaml connection : connections.values()) {
      variables.protect(Location.of(connection.text()));
      if (!connection.key().matches(NAME)) {
        throw connection.mistake(
            "%s cannot name a connection; use letters, digits, - and _"
                .formatted(Texts.quote(connection.key())));
      }
    }
    stepsOf(root, top).forEach(this::add);
  }

  private static List<Yaml> stepsOf(Yaml parent, Map<String, Yaml> entries) {
    Yaml list = entries.get("steps");
    if (list == null || list.isMapping() || list.items().isEmpty()) {
      throw requireNonNullElse(list, parent)
          .mistake("there is no list of steps; under steps:, start each with - name:");
    }
    return list.items().stream()
        .map(item -> new Yaml(item.file(), "a step", item.line(), item.node()))
        .toList();
  }

  private void addSnapshot(Yaml holder) {
    name(holder, holder.entries(List.of("name", SharedSnapshot.KEY)));
    for (Yaml step : stepsOf(holder, snapshotEntries(holder))) {
      if (step.entries().containsKey(SharedSnapshot.KEY)
          || !Set.of(Step.Kind.LOAD, Step.Kind.SYNC).contains(kindOf(step))) {
        throw step.mistake("a snapshot holds only loads and syncs; move this step out of it");
      }
      add(step);
      for (Yaml entry : loadEntries(step).values()) {
        if (SharedSnapshot.SHARED_KEYS.contains(entry.key())) {
          throw entry.mistake(
              entry.key()
                  + " is the same for all loads of a snapshot; move it up, under snapshot:");
        }
      }
      holders.put(nameOf(step), holder);
    }
    if (!snapshotEntries(holder).containsKey("to")) {
      throw holder.mistake(
          "the snapshot does not say which lake it is in; add to: under snapshot:");
    }
  }

  private static Map<String, Yaml> snapshotEntries(Yaml holder) {
    return requireNonNull(holder.entries().get(SharedSnapshot.KEY))
        .entries(Stream.concat(SharedSnapshot.SHARED_KEYS.stream(), Stream.of("steps")).toList());
  }

  private static String nameOf(Yaml step) {
    return requireNonNull(step.entries().get("name")).text();
  }

  private void name(Yaml step, Map<String, Yaml> entries) {
    Yaml name = entries.get("name");
    if (name == null) {
      throw step.mistake("the step has no name; add name:");
    }
    Yaml earlier = names.put(name.text(), step);
    if (earlier != null) {
      throw name.mistake(
          "the step on line %s is named %s too; rename one"
              .formatted(earlier.line(), Texts.quote(name.text())));
    }
  }

  private void add(Yaml step) {
    if (step.entries().containsKey(SharedSnapshot.KEY)) {
      addSnapshot(step);
      return;
    }
    List<String> valid =
        new ArrayList<>(
            List.of(
                "name",
                "load",
                "sync",
                "migrate",
                "sql",
                "check",
                SharedSnapshot.KEY,
                "connection"));
    Map<String, Yaml> written = step.entries();
    for (Step.Kind kind : Step.Kind.values()) {
      if (kind.loads() && written.containsKey(kind.label())) {
        for (Yaml entry : written.values()) {
          if (keysOf(kind).containsKey(entry.key()) || entry.key().equals(FROM)) {
            throw entry.mistake(
                "%s is a key of the %s; indent it under %2$s:"
                    .formatted(entry.key(), kind.label()));
          }
        }
      }
    }
    valid.addAll(resourceKeys.keySet());
    name(step, step.entries(valid));
    steps.put(nameOf(step), step);
    if (kindOf(step).loads()) {
      loadEntries(step);
    }
  }

  private Map<String, Key> keysOf(Step.Kind kind) {
    return kind.loads()
        ? loadKeys.computeIfAbsent(kind, each -> Key.of(options.all(each)))
        : resourceKeys;
  }

  private static Step.Kind kindOf(Yaml step) {
    Map<String, Yaml> entries = step.entries();
    List<Step.Kind> kinds =
        Arrays.stream(Step.Kind.values())
            .filter(kind -> entries.containsKey(kind.label()))
            .toList();
    if (kinds.size() != 1) {
      throw step.mistake(
          "a step does one thing; give it one of load:, sync:, migrate:, sql:, check: and snapshot:");
    }
    if (kinds.get(0).loads() == entries.containsKey("connection")) {
      throw entries
          .getOrDefault("connection", step)
          .mistake(
              kinds.get(0).loads()
                  ? "a load has no connection; name one in its from: or to:"
                  : "the step does not say where it runs; add connection:");
    }
    return kinds.get(0);
  }

  private Map<String, Yaml> loadEntries(Yaml step) {
    List<String> valid = new ArrayList<>(keysOf(kindOf(step)).keySet());
    valid.add(FROM);
    return requireNonNull(step.entries().get(kindOf(step).label())).entries(valid);
  }

  /**
   * The steps of these names, in the file's order; all if there is none. Only their variables must
   * be set.
   */
  public List<Step> steps(List<String> only) {
    for (String name : only) {
      if (!names.containsKey(name)) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "no step is named %s; the nearest is %s"
                .formatted(Texts.quote(name), Texts.quote(Nearest.to(name, names.keySet()))));
      }
    }
    return steps.entrySet().stream()
        .filter(
            step ->
                only.isEmpty()
                    || only.contains(step.getKey())
                    || (holders.containsKey(step.getKey())
                        && only.contains(nameOf(holders.get(step.getKey())))))
        .map(step -> prepare(step.getKey(), step.getValue()))
        .toList();
  }

  private Step prepare(String name, Yaml step) {
    Place place = Place.line(step.file().toString(), step.line());
    Step.Kind kind = kindOf(step);
    Map<String, Yaml> entries = kind.loads() ? loadEntries(step) : step.entries();
    Yaml holder = holders.get(name);
    SharedSnapshot snapshot = null;
    if (holder != null) {
      entries.putAll(snapshotEntries(holder));
      snapshot =
          new SharedSnapshot(nameOf(holder), Place.line(holder.file().toString(), holder.line()));
    }
    Map<String, Key> keys = keysOf(kind);
    List<String> arguments = new ArrayList<>();
    for (Yaml entry : entries.values()) {
      Key key = keys.get(entry.key());
      if (key != null) {
        List<String> own = arguments(key, entry);
        // Each option is parsed alone, so that an error can name its line.
        at(entry, () -> options.parse(kind, own));
        arguments.addAll(own);
      }
    }
    if (kind.loads()) {
      List<String> sources =
          Stream.ofNullable(entries.get(FROM))
              .flatMap(from -> from.items().stream())
              .map(this::location)
              .toList();
      String target =
          entries.containsKey("to") ? location(entries.get("to")) : path(Load.DEFAULT_TARGET);
      return new Step(
          name,
          place,
          kind,
          load(step, arguments, sources).to(target),
          null,
          sources,
          target,
          snapshot);
    }
    String database = location(requireNonNull(entries.get("connection")));
    Yaml sql = requireNonNull(entries.get(kind.label()));
    List<String> reads = List.of(database);
    if (kind == Step.Kind.CHECK) {
      Load query = load(step, arguments, reads).withQuery(Variables.sql(sql));
      return new Step(name, place, kind, query, null, reads, null, null);
    }
    List<String> texts = sql.items().stream().map(Variables::sql).toList();
    SqlScript script = at(sql, () -> SqlScript.of(texts));
    return new Step(
        name,
        place,
        kind,
        load(step, arguments, reads).to(database),
        script,
        reads,
        database,
        null);
  }

  private Load load(Yaml step, List<String> arguments, List<String> sources) {
    List<String> all = Stream.of(arguments, List.of("--"), sources).flatMap(List::stream).toList();
    return at(
        step,
        () -> {
          Load load = options.parse(kindOf(step), all).queryFolder(folder);
          load.validate();
          return load;
        });
  }

  /** Adds the file's line number to an error from the parser or the library. */
  private static <T> T at(Yaml place, Supplier<T> work) {
    try {
      return work.get();
    } catch (ParameterException e) {
      String cause = String.valueOf(e.getMessage()).replaceFirst("^Invalid value for .*?: ", "");
      throw place.mistake(place.key() + ": " + cause);
    } catch (LoadException e) {
      throw place.mistake(e.getMessage());
    }
  }

  private List<String> arguments(Key key, Yaml entry) {
    if (key.kind() == Key.Kind.FLAG) {
      return key.switched(matching(entry, "true|false", "true or false").equals("true"));
    }
    String option = "--" + key.name() + "=";
    if (key.kind() == Key.Kind.PAIR && entry.isMapping()) {
      return entry.entries().values().stream()
          .map(pair -> option + pair.key() + "=" + variables.expand(pair))
          .toList();
    }
    return (key.option().isMultiValue() ? entry.items() : List.of(entry))
        .stream().map(item -> option + value(key, item)).toList();
  }

  private String value(Key key, Yaml item) {
    return switch (key.kind()) {
      // Some readers of YAML take 010 for eight.
      case COUNT -> matching(item, "0|[1-9][0-9]*", "a whole number without leading zeros");
      case CHOICE ->
          matching(
              item,
              "(?i)" + String.join("|", key.choices()),
              "one of " + String.join(", ", key.choices()));
      case SQL -> Variables.sql(item);
      case LOCATION -> location(item);
      case PATH -> path(variables.expand(item));
      case FLAG, PAIR, TEXT -> variables.expand(item);
    };
  }

  private String matching(Yaml item, String pattern, String what) {
    String value = variables.expand(item);
    if (!value.matches(pattern)) {
      throw item.mistake(
          "%s cannot be %s; write %s".formatted(item.key(), Texts.quote(item.text()), what));
    }
    return value;
  }

  private String location(Yaml item) {
    String text = item.text();
    Yaml connection = connections.get(text);
    if (connection == null && text.matches(NAME)) {
      throw item.mistake(
          "unknown connection %s; %s, or write a path as ./%s"
              .formatted(
                  Texts.quote(text),
                  connections.isEmpty()
                      ? "define it under connections:"
                      : "the nearest is " + Texts.quote(Nearest.to(text, connections.keySet())),
                  text));
    }
    return path(variables.expand(requireNonNullElse(connection, item)));
  }

  private String path(String text) {
    variables.protect(Location.of(text));
    return Location.of(text).from(folder).text();
  }
}
