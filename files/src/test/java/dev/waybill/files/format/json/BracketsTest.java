package dev.waybill.files.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.files.format.Bytes;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BracketsTest {
  private static final String[] TEXT = "a,z^_~,1234567,{,},[,],|,\\\",\\\\,é,ۢ,ݛ".split(",");
  private static final String[] SPACES = {"", "", " ", "\t", "\n", "\r\n", "\r "};

  private final Random random = new Random(17);

  @Test
  void findsTheEndAndTheLineBreaksOfAnyValue() {
    Brackets brackets = new Brackets();
    for (int i = 0; i < 5_000; i++) {
      String value = value(3);
      int length = value.getBytes(UTF_8).length;
      byte[] bytes = (value + ",\"}]".repeat(Bytes.SLACK)).getBytes(UTF_8);
      assertThat(brackets.endOfValue(bytes, 0, length + 4)).as(value).isEqualTo(length);
      assertThat(brackets.lineBreaks()).as(value).isEqualTo(value.lines().count() - 1);
      assertThat(brackets.endOfValue(bytes, 0, random.nextInt(length)))
          .as(value)
          .isEqualTo(Brackets.NOT_YET);
    }
  }

  private String value(int depth) {
    int choice = random.nextInt(depth == 0 ? 2 : 4);
    if (choice < 2) {
      return choice == 0 ? "-12.5" : string();
    }
    StringBuilder text = new StringBuilder(choice == 2 ? "[" : "{");
    for (int i = random.nextInt(4); i > 0; i--) {
      text.append(SPACES[random.nextInt(SPACES.length)]).append(choice == 2 ? "" : string() + ":");
      text.append(value(depth - 1)).append(i > 1 ? "," : "");
    }
    return text.append(choice == 2 ? "]" : "}").toString();
  }

  private String string() {
    StringBuilder text = new StringBuilder("\"");
    for (int i = random.nextInt(5); i > 0; i--) {
      text.append(TEXT[random.nextInt(TEXT.length)]);
    }
    return text.append('"').toString();
  }
}
