package dev.waybill;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.Absent;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Texts;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.Percent;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.engine.rejects.RejectedRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * {@code waybill replay}: loads the rows of a rejects file, once their {@code raw} is mended, as
 * their load would have. The same rows are replayed only once.
 *
 * <pre>{@code
 * Replay.of(Path.of("bad.jsonl")).run(load -> load.to("shop.duckdb"));
 * }</pre>
 */
public final class Replay {
  private final Path rejects;
  private @Nullable String table;

  private Replay(Path rejects) {
    this.rejects = rejects;
  }

  public static Replay of(Path rejects) {
    return new Replay(rejects);
  }

  /** Chooses among the tables whose rows the file has. */
  public Replay fromTable(String name) {
    table = name;
    return this;
  }

  /**
   * Runs the load.
   *
   * @param adjust names its target, and may change any option that the rows came with
   */
  public Waybill run(Consumer<Load> adjust) {
    try (LoadScope scope =
        new LoadScope(Resources.of(null, null, null, null), false, new Cancellation())) {
      Path folder =
          Files.createDirectory(
              scope
                  .context()
                  .scratch()
                  .get()
                  .resolve(requireNonNull(rejects.getFileName()).toString()));
      RejectedRows rows = new RejectedRows(rejects, table, folder);
      Load load = load(rows, folder);
      adjust.accept(load);
      if (rows.options().has("select") && load.request(Mode.APPEND).select() == null) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "the rows in %s were loaded with --select %s, and may stand there as they were before it or after it; give that again, or --select '*'"
                .formatted(rejects, Texts.quote(rows.options().path("select").asText())));
      }
      try {
        return load.run();
      } catch (LoadException e) {
        throw new LoadException(e.code(), rows.relocate(e.getMessage()), e);
      }
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.SOURCE_FAILED, "cannot replay " + rejects, e);
    }
  }

  private static Load load(RejectedRows rows, Path folder) {
    JsonNode options = rows.options();
    Load load =
        Load.from(folder)
            .table(options.path("table").asText().replace("{", "{{"))
            .mode(Mode.valueOf(options.path("mode").asText("append").toUpperCase(Locale.ROOT)))
            .key(options.path("key").valueStream().map(JsonNode::asText).toArray(String[]::new))
            .loadId("replay-" + rows.digest())
            .fileOptions(fileOptions(options));
    BiConsumer<String, Consumer<String>> given =
        (name, setter) ->
            Optional.ofNullable(options.get(name)).map(JsonNode::asText).ifPresent(setter);
    if (rows.areAsRead()) {
      given.accept("select", load::select);
      given.accept("where", load::where);
      options.path("types").forEachEntry((column, type) -> load.type(column, type.asText()));
    }
    given.accept("latest_by", load::latestBy);
    given.accept("absent", rule -> load.absent(Absent.NULL));
    given.accept("insert_only", on -> load.insertOnly());
    given.accept("by_position", on -> load.byPosition());
    given.accept("skip_extra_columns", on -> load.skipExtraColumns());
    given.accept("time_zone", zone -> load.timeZone(ZoneId.of(zone)));
    return load;
  }

  private static FileOptions fileOptions(JsonNode options) {
    return FileOptions.builder()
        .header(true)
        .skip(0)
        .delimiter(options.path("delimiter").textValue())
        .quote(options.path("quote").textValue())
        .escape(options.path("escape").textValue())
        .nullTexts(options.path("nulls").valueStream().map(JsonNode::asText).toList())
        .dateFormat(options.path("date_format").textValue())
        .timestampFormat(options.path("timestamp_format").textValue())
        .decimalComma(
            options.has("decimal_comma") ? options.path("decimal_comma").asBoolean() : null)
        .padShortRows(options.has("pad_short_rows"))
        .flatten(options.has("flatten"))
        .percent(options.has("percent") ? Percent.valueOf(options.path("percent").asText()) : null)
        .build();
  }
}
