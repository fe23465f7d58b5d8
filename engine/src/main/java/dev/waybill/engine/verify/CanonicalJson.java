package dev.waybill.engine.verify;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One spelling for all JSON texts of a value: servers reorder keys and respell numbers. */
final class CanonicalJson {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private CanonicalJson() {}

  /** Text for comparing, not for reading. What is not JSON stays as it is. */
  static String of(String json) {
    try (JsonParser parser = JSON.createParser(json)) {
      return parser.nextToken() == null ? json : value(parser);
    } catch (IOException | NumberFormatException e) {
      return json;
    }
  }

  private static String value(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isNumeric()) {
      return parser.getDecimalValue().stripTrailingZeros().toString();
    }
    if (!token.isStructStart()) {
      return token == JsonToken.VALUE_STRING ? string(parser.getText()) : parser.getText();
    }
    List<String> items = new ArrayList<>();
    while (!parser.nextToken().isStructEnd()) {
      String key = "";
      if (token == JsonToken.START_OBJECT) {
        key = string(parser.getText());
        parser.nextToken();
      }
      items.add(key + value(parser));
    }
    if (token == JsonToken.START_OBJECT) {
      Collections.sort(items);
    }
    return token.asString() + String.join(",", items) + ";";
  }

  private static String string(String text) {
    return "'" + text.length() + ":" + text;
  }
}
