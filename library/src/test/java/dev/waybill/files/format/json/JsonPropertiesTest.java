package dev.waybill.files.format.json;

import static dev.waybill.files.format.Sandbox.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.waybill.files.format.Sandbox;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

class JsonPropertiesTest {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  @Property(tries = 60, seed = "41", shrinking = ShrinkingMode.OFF)
  void recordsComeBackExactly(
      @ForAll("tables") List<Map<String, Object>> records,
      @ForAll JsonLayout layout,
      @ForAll boolean escaped)
      throws IOException {
    Path folder = Files.createTempDirectory("json");
    try {
      Sandbox box = new Sandbox(folder);
      run(box.load(box.file("a.json", spell(records, layout, escaped))));
      List<Object> loaded = new ArrayList<>();
      for (String row : box.query("SELECT to_json(t)::VARCHAR FROM t")) {
        loaded.add(MAPPER.readValue(row, Object.class));
      }
      assertThat(normalize(loaded)).isEqualTo(normalize(records));
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
  }

  private static String spell(List<Map<String, Object>> records, JsonLayout layout, boolean escaped)
      throws IOException {
    ObjectWriter writer =
        layout == JsonLayout.LINES ? MAPPER.writer() : MAPPER.writerWithDefaultPrettyPrinter();
    writer = escaped ? writer.with(JsonWriteFeature.ESCAPE_NON_ASCII) : writer;
    if (layout == JsonLayout.ARRAY) {
      return writer.writeValueAsString(records);
    }
    StringBuilder text = new StringBuilder();
    for (Object record : records) {
      text.append(writer.writeValueAsString(record)).append('\n');
    }
    return text.toString();
  }

  /** A table tells neither a missing key from null, nor 1.5 from 1.50. */
  private static Object normalize(Object value) {
    if (value instanceof Map<?, ?> object) {
      Map<Object, Object> members = new HashMap<>();
      object.forEach((key, member) -> members.put(key, normalize(member)));
      members.values().removeAll(Collections.singleton(null));
      return members;
    }
    if (value instanceof List<?> array) {
      return array.stream().map(JsonPropertiesTest::normalize).toList();
    }
    return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
  }

  @Provide
  Arbitrary<List<Map<String, Object>>> tables() {
    return columns(2)
        .list()
        .ofSize(3)
        .flatMap(kinds -> objects(kinds, 1).list().ofMinSize(1).ofMaxSize(20));
  }

  /** Each result makes values of one shape, so that most columns get a type. */
  private static Arbitrary<Arbitrary<Object>> columns(int depth) {
    Arbitrary<Object> text =
        Arbitraries.of("a", " ", "\"", "\\", "\n", "\0", "é", "😀", "{", "]", ",", "1", "\u2028")
            .list()
            .ofMaxSize(6)
            .map(parts -> String.join("", parts));
    Arbitrary<Object> decimals =
        Arbitraries.longs().map(digits -> BigDecimal.valueOf(digits, (int) (digits & 7)));
    Arbitrary<Object> flags = Arbitraries.of(true, false);
    Arbitrary<Arbitrary<Object>> scalars =
        Arbitraries.of(
            List.of(
                text,
                decimals,
                flags,
                Arbitraries.longs().asGeneric(),
                Arbitraries.oneOf(List.of(text, flags, Arbitraries.longs().asGeneric()))));
    if (depth == 0) {
      return scalars;
    }
    Arbitrary<Arbitrary<Object>> inner = columns(depth - 1);
    return Arbitraries.oneOf(
        List.of(
            scalars,
            inner.map(item -> item.injectNull(0.1).list().ofMaxSize(4).asGeneric()),
            inner.list().ofSize(3).map(kinds -> objects(kinds, 0).asGeneric())));
  }

  private static Arbitrary<Map<String, Object>> objects(
      List<Arbitrary<Object>> kinds, int fewestKeys) {
    List<String> keys = List.of("a", "b \"c\"", "ü😀");
    return Arbitraries.integers()
        .between(0, keys.size() - 1)
        .flatMap(
            i -> kinds.get(i).injectNull(0.1).map(v -> Collections.singletonMap(keys.get(i), v)))
        .list()
        .ofMinSize(fewestKeys)
        .ofMaxSize(5)
        .map(
            members -> {
              Map<String, Object> object = new LinkedHashMap<>();
              members.forEach(object::putAll);
              return object;
            });
  }
}
