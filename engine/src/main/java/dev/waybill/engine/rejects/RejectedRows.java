package dev.waybill.engine.rejects;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.batch.JsonSyntax;
import dev.waybill.api.run.DigestText;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a rejects file, written out again as the files that they came from. */
public final class RejectedRows {
  private static final ObjectMapper JSON =
      new ObjectMapper(JsonSyntax.factory().build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** The fields of {@link ReplayHints} that may differ from row to row. */
  private static final List<String> LAYOUT =
      List.of("columns", "delimiter", "quote", "escape", "path");

  /** One of the files, with the line of the rejects file from which each of its lines comes. */
  private record Part(Path file, List<Long> lines) {}

  private final Path rejects;
  private final @Nullable String wanted;
  private final Path folder;
  private final Map<String, Part> parts = new LinkedHashMap<>();
  private final Set<String> tables = new TreeSet<>();
  private final Set<JsonNode> dialects = new HashSet<>();
  private String digest = "";
  private @Nullable ObjectNode options;
  private boolean hasJson;

  /**
   * @param wanted the table whose rows to take; null if the file must have only one's
   * @param folder an empty one for the files
   */
  public RejectedRows(Path rejects, @Nullable String wanted, Path folder) {
    this.rejects = rejects;
    this.wanted = wanted;
    this.folder = folder;
    try (BufferedReader lines = Files.newBufferedReader(rejects)) {
      long number = 0;
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        number++;
        String text = number == 1 ? line.replaceFirst("^\uFEFF", "") : line;
        if (!text.isBlank()) {
          add(text, number);
        }
      }
    } catch (CharacterCodingException e) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT, "%s is not UTF-8 text; save it as that".formatted(rejects), e);
    } catch (IOException e) {
      throw LoadException.ofFile(
          e instanceof NoSuchFileException ? ErrorCode.SOURCE_NOT_FOUND : ErrorCode.SOURCE_FAILED,
          "cannot replay " + rejects,
          e);
    }
    if (wanted == null ? tables.size() > 1 : options == null && !tables.isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s has rows of table %s; choose one with --from-table"
              .formatted(rejects, String.join(", ", tables)));
    }
    if (options == null) {
      throw new LoadException(
          ErrorCode.NO_ROWS,
          "%s has no row to replay; a file that was set aside whole is loaded once it is mended"
              .formatted(rejects));
    }
  }

  private void add(String text, long number) throws IOException {
    JsonNode line = parse(text);
    if (line == null || !line.path("table").isTextual() || !line.has("raw")) {
      throw refusal(
          number,
          "this is no line of a rejects file; keep each as one JSON object, and mend only its \"raw\", in which a quote is written \\\"");
    }
    String table = line.path("table").asText();
    if (line.path("raw").isNull()) {
      return;
    }
    tables.add(table);
    if (wanted == null ? tables.size() > 1 : !wanted.equalsIgnoreCase(table)) {
      return;
    }
    ObjectNode hints =
        line.path("replay").isObject() ? line.path("replay").deepCopy() : JSON.createObjectNode();
    if (hints.path("format").asInt(ReplayHints.FORMAT) != ReplayHints.FORMAT) {
      throw refusal(number, "a newer Waybill wrote this row; upgrade");
    }
    String raw =
        line.path("raw").isTextual() ? line.path("raw").asText() : line.path("raw").toString();
    write(raw, hints, number);
    hints.remove(LAYOUT).put("table", table);
    if (options != null && !options.equals(hints)) {
      throw refusal(
          number,
          "this row's load had other options than that of the first row; replay them from two files");
    }
    options = hints;
    // A row is known by where it came from, so that mending it once more does not repeat the
    // others.
    digest =
        DigestText.digest(
            digest
                + table
                + "\0"
                + (line.has("load_id")
                    ? Stream.of("load_id", "file", line.hasNonNull("line") ? "line" : "reason")
                        .map(line::path)
                        .toList()
                    : raw));
  }

  private static @Nullable JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      return null;
    }
  }

  private void write(String raw, JsonNode hints, long number) throws IOException {
    JsonNode object = raw.stripLeading().startsWith("{") ? parse(raw) : null;
    Map<String, String> path = new LinkedHashMap<>();
    hints.path("path").forEachEntry((column, value) -> path.put(column, value.asText()));
    if (object == null && hints.has("columns")) {
      writeDelimited(raw, path, hints, number);
      return;
    }
    if (object == null) {
      throw refusal(
          number,
          raw.stripLeading().startsWith("{")
              ? "its \"raw\" is no JSON object; mend it, or take the line out"
              : "the line does not say which columns its \"raw\" has; write that as a JSON object");
    }
    hasJson = true;
    // The text is kept as it is, since parsing may change a number.
    StringJoiner members = new StringJoiner(",", "{", "");
    path.keySet().removeIf(object::has);
    path.forEach((column, value) -> members.add(new TextNode(column) + ":" + new TextNode(value)));
    String rest = raw.strip().substring(1).replaceAll("[\r\n]", " ");
    append(
        part("", ".jsonl"),
        object.isEmpty() ? members + rest : members.add(rest).toString(),
        number);
  }

  private void writeDelimited(String raw, Map<String, String> path, JsonNode hints, long number)
      throws IOException {
    dialects.add(hints.<ObjectNode>deepCopy().retain("delimiter", "quote", "escape"));
    String delimiter = hints.path("delimiter").asText();
    String quote = hints.path("quote").asText("\"");
    String escape = hints.path("escape").asText(quote);
    UnaryOperator<String> field =
        value ->
            quote.isEmpty()
                ? value
                : quote
                    + (escape.equals(quote) ? value : value.replace(escape, escape + escape))
                        .replace(quote, escape + quote)
                    + quote;
    String header =
        Stream.concat(
                path.keySet().stream(), hints.path("columns").valueStream().map(JsonNode::asText))
            .map(field)
            .collect(joining(delimiter));
    Part part = part(header, ".csv");
    if (part.lines().isEmpty()) {
      append(part, header, number);
    }
    append(
        part,
        Stream.concat(path.values().stream().map(field), Stream.of(raw))
            .collect(joining(delimiter)),
        number);
  }

  private Part part(String header, String extension) {
    return parts.computeIfAbsent(
        header, key -> new Part(folder.resolve(parts.size() + extension), new ArrayList<>()));
  }

  private static void append(Part part, String text, long number) throws IOException {
    Files.writeString(
        part.file(), text + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    part.lines().addAll(Collections.nCopies((int) Math.max(1, text.lines().count()), number));
  }

  private LoadException refusal(long number, String reason) {
    return new LoadException(
        ErrorCode.MALFORMED_INPUT, Place.line(rejects.toString(), number) + ": " + reason);
  }

  /** The fields of {@link ReplayHints} that all rows share, and their {@code table}. */
  public JsonNode options() {
    ObjectNode shared = requireNonNull(options).deepCopy();
    return dialects.size() == 1 ? shared.setAll((ObjectNode) dialects.iterator().next()) : shared;
  }

  /** Whether each row is sure to be as its source had it, before any select list. */
  public boolean areAsRead() {
    return !hasJson || requireNonNull(options).has("as_read");
  }

  /** Stands for the rows as they now are. */
  public String digest() {
    return digest;
  }

  /** A message about the files, with the rejects file's lines in place of theirs. */
  public String relocate(String message) {
    String result = message;
    for (Part part : parts.values()) {
      result =
          Pattern.compile(Pattern.quote(part.file().toString()) + "(?: line (\\d+))?")
              .matcher(result)
              .replaceAll(
                  place ->
                      Matcher.quoteReplacement(
                          place.group(1) == null
                              ? rejects.toString()
                              : rejects
                                  + " line "
                                  + part.lines()
                                      .get(
                                          Math.min(
                                                  part.lines().size(),
                                                  Integer.parseInt(place.group(1)))
                                              - 1)));
    }
    return result.replace(folder.toString(), rejects.toString());
  }
}
