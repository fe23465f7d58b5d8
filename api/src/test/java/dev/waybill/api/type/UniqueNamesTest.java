package dev.waybill.api.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class UniqueNamesTest {
  @Test
  void aMadeUpNameNeverDisplacesARealOne() {
    assertThat(UniqueNames.of(List.of("tag", "Tag", "tag_2", "", "tag")))
        .containsExactly("tag", "Tag_3", "tag_2", "column_4", "tag_4");
  }

  @Test
  void longNamesStayApartWhateverTheirNeighbours() {
    String first = "🦆".repeat(20) + "a";
    String second = "🦆".repeat(20) + "b";

    List<String> names = UniqueNames.of(List.of(first, second), 63);

    assertThat(names)
        .doesNotHaveDuplicates()
        .allSatisfy(name -> assertThat(name).startsWith("🦆".repeat(13) + "_"));
    assertThat(UniqueNames.of(List.of(second), 63)).containsExactly(names.get(1));
  }
}
