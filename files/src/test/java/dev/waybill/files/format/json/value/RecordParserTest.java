package dev.waybill.files.format.json.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.files.format.Bytes;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The oracle is a new parser of Jackson's for each text, used the plain way. */
class RecordParserTest {
  private static final List<String> REFUSED = List.of("refused");
  private static final String[] KEYS = {
    "a",
    "b",
    "\\u0061",
    "é",
    "",
    "a rather long key, one",
    "a rather long key, two",
    "\\ud83d\\ude00"
  };
  private static final String[] SCALARS =
      "true false null 0 -0 7 -12 1234567890123456789 0.5 -12.345678901 1e5 1E+05 2.5e-3 NaN Infinity -Infinity +Infinity -INF +INF"
          .split(" ");
  private static final String[] TEXT =
      "a,1234567,/, ,é,東,😀,\u007f,!,#,[,\\n,\\\",\\\\,\\/,\\b\\f\\r\\t,\\u0000,\\u00E9,\\u07ff\\u0800,\\ud83d\\ude00"
          .split(",");
  private static final String[] DAMAGE =
      "|{|}|[|]|,|:|\"|\\|\\u|\\ud83d|\\udc00|\\x|0|9|/|.|e|-|+|t|N|I|_|'|é| |\t|\n|\f|\0|\u001f|\u00a0"
          .split("\\|");

  private final Random random = new Random(17);

  /** Neighbours share a parser, so that each meets the keys that the others made it expect. */
  @Test
  void readsWhatJacksonReadsAndRefusesTheRest() {
    int refused = 0;
    int rounds = Integer.getInteger("rounds", 300);
    JsonRecords spare = new JsonRecords();
    for (int round = 0; round < rounds; round++) {
      String usual = value(3);
      List<String> texts = new ArrayList<>();
      for (int i = 0; i < 40; i++) {
        String text = random.nextInt(4) == 0 ? value(3) : usual;
        texts.add(random.nextBoolean() ? text : damaged(text));
      }
      byte[] source = (String.join("", texts) + "1".repeat(Bytes.SLACK)).getBytes(UTF_8);
      RecordParser parser = new RecordParser(source, random.nextInt(100), spare);
      int from = 0;
      for (String text : texts) {
        int to = from + text.getBytes(UTF_8).length;
        List<String> expected = byJackson(text);
        assertThat(parsed(parser, from, to)).as(text).isEqualTo(expected);
        refused += expected.equals(REFUSED) ? 1 : 0;
        from = to;
      }
    }
    assertThat(refused).isBetween(8 * rounds, 24 * rounds);
  }

  @Test
  void aRepeatedKeyIsFoundAmongKeysThatAreData() throws BadRecordException {
    String many =
        IntStream.range(0, 15_000)
            .mapToObj(i -> "\"k" + i + "\":{\"a\":[{\"a\":1}],\"b\":{\"a\":{\"b\":1},\"b\":1}}")
            .collect(Collectors.joining(",", "{", ""));
    parse(many + "}");
    assertThatThrownBy(() -> parse(many + ",\"z\":{\"a\":{\"a\":1},\"b\":1,\"a\":2}}"))
        .hasMessage("the key \"a\" stands twice in one object");
  }

  private static void parse(String text) throws BadRecordException {
    byte[] source = (text + " ".repeat(Bytes.SLACK)).getBytes(UTF_8);
    new RecordParser(source, 0).add(0, source.length - Bytes.SLACK, 0);
  }

  private String value(int depth) {
    int choice = random.nextInt(depth == 0 ? 2 : 5);
    if (choice == 0) {
      return any(SCALARS);
    }
    List<String> parts = new ArrayList<>();
    int key = random.nextInt(KEYS.length);
    for (int i = random.nextInt(5); i > 0; i--) {
      String name = choice > 2 ? space() + '"' + KEYS[(key + 3 * i) % KEYS.length] + "\":" : "";
      parts.add(choice == 1 ? any(TEXT) : name + space() + value(depth - 1) + space());
    }
    return choice == 1
        ? '"' + String.join("", parts) + '"'
        : (choice == 2 ? "[" : "{") + String.join(",", parts) + space() + (choice == 2 ? "]" : "}");
  }

  private String space() {
    return random.nextInt(4) > 0 ? "" : any(new String[] {" ", "\t", "\r\n", "\n          "});
  }

  private String damaged(String text) {
    int[] points = text.codePoints().toArray();
    int at = random.nextInt(points.length + 1);
    int rest =
        random.nextInt(8) == 0 ? points.length : Math.min(points.length, at + random.nextInt(2));
    return new String(points, 0, at)
        + any(random.nextInt(4) == 0 ? SCALARS : DAMAGE)
        + new String(points, rest, points.length - rest);
  }

  private String any(String[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static List<String> parsed(RecordParser parser, int from, int to) {
    JsonRecords records = parser.records();
    int first = records.size();
    try {
      parser.add(from, to, 0);
    } catch (BadRecordException e) {
      assertThat(records.size()).isEqualTo(first);
      return REFUSED;
    }
    List<String> tokens = new ArrayList<>();
    for (int record = first; record < records.size(); record++) {
      addTokens(records, records.root(record), tokens);
    }
    return tokens;
  }

  private static void addTokens(JsonRecords records, int value, List<String> tokens) {
    ValueKind kind = records.kind(value);
    if (!kind.isNested()) {
      int from = records.from(value);
      String text = new String(records.bytes(value), from, records.to(value) - from, UTF_8);
      tokens.add(kind + " " + text);
      if (kind == ValueKind.NUMBER) {
        assertThat(JsonRecords.hasLetter(records.form(value)))
            .isNotEqualTo(text.matches("[-.0-9]+"));
      }
      return;
    }
    tokens.add(kind == ValueKind.OBJECT ? "{" : "[");
    for (int member = value + 1; member < records.after(value); member = records.after(member)) {
      if (kind == ValueKind.OBJECT) {
        tokens.add("key " + records.key(member));
      }
      addTokens(records, member, tokens);
    }
    tokens.add(kind == ValueKind.OBJECT ? "}" : "]");
  }

  private static List<String> byJackson(String json) {
    List<String> tokens = new ArrayList<>();
    Deque<Set<String>> keys = new ArrayDeque<>();
    try (JsonParser parser = InPlaceParser.JSON.createParser(json.getBytes(UTF_8))) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        String text = parser.getText();
        if (token == JsonToken.START_OBJECT) {
          keys.push(new HashSet<>());
        } else if (token == JsonToken.END_OBJECT) {
          keys.pop();
        }
        if (!UTF_8.newEncoder().canEncode(text)
            || (token == JsonToken.FIELD_NAME && !keys.element().add(text))) {
          return REFUSED;
        }
        tokens.add(prefix(token) + text);
      }
      return tokens;
    } catch (IOException e) {
      return REFUSED;
    }
  }

  private static String prefix(JsonToken token) {
    return switch (token) {
      case FIELD_NAME -> "key ";
      case VALUE_STRING -> "STRING ";
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> "NUMBER ";
      case VALUE_TRUE, VALUE_FALSE -> "BOOLEAN ";
      case VALUE_NULL -> "NULL ";
      default -> "";
    };
  }
}
