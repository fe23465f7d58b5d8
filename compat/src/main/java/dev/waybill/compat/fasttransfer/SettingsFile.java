package dev.waybill.compat.fasttransfer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** FastTransfer's settings, which tell Serilog where to write the log. */
final class SettingsFile {
  static final String DEFAULT_NAME = "FastTransfer_Settings.json";

  private static final String SINK =
      "(?i)/Serilog/WriteTo[^/]*(/[^/]+)?/Name|/Serilog/WriteTo/\\d+";

  private SettingsFile() {}

  /** The quoted names of the file's sinks, other than the console. */
  static List<String> otherSinks(Path file) {
    JsonFactory json =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    List<String> sinks = new ArrayList<>();
    try (InputStream bytes = Files.newInputStream(file);
        JsonParser parser = json.createParser(bytes)) {
      while (parser.nextToken() != null) {
        if (parser.currentToken() == JsonToken.VALUE_STRING
            && parser.getParsingContext().pathAsPointer().toString().matches(SINK)
            && !parser.getText().equalsIgnoreCase("Console")) {
          sinks.add(Texts.quote(parser.getText()));
        }
      }
    } catch (JsonProcessingException e) {
      // The parser's message could quote a connect string.
      throw FastTransferFlags.usage(
          "%s line %s is not JSON; mend it".formatted(file, e.getLocation().getLineNr()));
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.INVALID_OPTION, "cannot read the settings " + file, e);
    }
    return sinks;
  }
}
