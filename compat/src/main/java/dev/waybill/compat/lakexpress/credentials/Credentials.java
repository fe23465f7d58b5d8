package dev.waybill.compat.lakexpress.credentials;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.compat.lakexpress.flags.Exit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** LakeXpress's credentials file: entries by their ids, with {@code $env{NAME}} filled in. */
public final class Credentials {
  private static final Pattern VARIABLE = Pattern.compile("\\$env\\{([^}]*)}");

  private final Map<String, CredentialsEntry> entries = new LinkedHashMap<>();
  private final Set<CredentialsEntry> used = new LinkedHashSet<>();
  private final String file;
  private final Map<String, String> environment;

  public Credentials(String file, Map<String, String> environment) {
    this.file = file;
    this.environment = environment;
    JsonNode root = parse();
    if (!root.isObject()) {
      throw invalid("holds no JSON object; write {\"ID\": {\"ds_type\": ..., \"info\": {...}}}");
    }
    for (Map.Entry<String, JsonNode> entry : root.properties()) {
      String id = entry.getKey();
      entries.put(
          id,
          new CredentialsEntry(
              id, texts(id, entry.getValue()), texts(id, entry.getValue().path("info"))));
    }
  }

  private JsonNode parse() {
    try (InputStream bytes = Files.newInputStream(Path.of(file))) {
      return new ObjectMapper()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(bytes);
    } catch (NoSuchFileException | InvalidPathException e) {
      throw Exit.NO_CREDENTIALS_FILE.because(
          "there is no credentials file %s; check the path after -a".formatted(Texts.quote(file)));
    } catch (JsonProcessingException e) {
      // The parser's own words quote the text, which may be a secret.
      throw invalid(
          "is not valid JSON, or has a key twice%s; mend it there"
              .formatted(
                  e.getLocation() == null ? "" : ", at line " + e.getLocation().getLineNr()));
    } catch (IOException e) {
      throw Exit.CONFIGURATION.because(
          LoadException.ofFile(ErrorCode.SOURCE_FAILED, "cannot read " + Texts.quote(file), e)
              .getMessage());
    }
  }

  private Map<String, String> texts(String id, JsonNode object) {
    Map<String, String> texts = new TreeMap<>();
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (member.getValue().isValueNode() && !member.getValue().isNull()) {
        texts.put(
            member.getKey(),
            VARIABLE
                .matcher(member.getValue().asText())
                .replaceAll(name -> Matcher.quoteReplacement(variable(name.group(1), id))));
      }
    }
    return texts;
  }

  private String variable(String name, String id) {
    String value = environment.get(name);
    if (value == null) {
      throw invalid(
          "needs the variable %s for its entry %s; set it"
              .formatted(Texts.quote(name), Texts.quote(id)));
    }
    return value;
  }

  public CredentialsEntry entry(String id) {
    CredentialsEntry entry = entries.get(id);
    if (entry == null) {
      throw invalid(
          "has no entry %s; it has %s"
              .formatted(
                  Texts.quote(id),
                  entries.keySet().stream().map(Texts::quote).collect(Collectors.joining(", "))));
    }
    used.add(entry);
    return entry;
  }

  /** Names the keys of the entries in use that nothing has read. */
  public List<String> notices() {
    return used.stream().flatMap(entry -> entry.notice().stream()).toList();
  }

  private Exit.Failure invalid(String problem) {
    return Exit.CONFIGURATION.because(Texts.printable(file) + " " + problem);
  }
}
