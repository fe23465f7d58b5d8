package dev.waybill.kit.file.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.TableName;
import dev.waybill.api.target.TableState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StateChainTest {
  private static final TableName TABLE = new TableName(null, "t");

  private static String text(long cursor, Collection<String> seen) {
    return "{\"value\":\"%s\",\"seen\":\"%s\"}".formatted(cursor, String.join("\\n", seen));
  }

  private static String row(Random random) {
    return "%016x 1 +7;=é🦆,".formatted(random.nextLong());
  }

  @Test
  void whatIsStoredGrowsWithWhatIsNewAndGivesEachEarlierState() {
    Random random = new Random(1);
    TreeSet<String> seen = new TreeSet<>();
    Stream.generate(() -> row(random)).limit(2000).forEach(seen::add);
    List<String> records = new ArrayList<>(List.of("1 " + text(1, seen)));
    List<TableState> states = new ArrayList<>(List.of(new TableState(TABLE, 1, text(1, seen))));
    for (int version = 2; version <= 30; version++) {
      seen.add(row(random));
      seen.pollFirst();
      TableState state = new TableState(TABLE, version, text(version, seen));
      StateChain.Link link = StateChain.next(records, state);
      assertThat(link.startsChain()).isFalse();
      assertThat(link.text().length()).isLessThan(200);
      records.add(link.text());
      states.add(state);
    }

    for (int count = 1; count <= records.size(); count++) {
      List<String> shuffled = new ArrayList<>(records.subList(0, count));
      Collections.shuffle(shuffled, random);
      assertThat(StateChain.read(TABLE, shuffled)).isEqualTo(states.get(count - 1));
    }
    StateChain.Link small = StateChain.next(records, new TableState(TABLE, 31, "{}"));
    assertThat(small).isEqualTo(new StateChain.Link("31 {}", true));
    records.remove(5);
    assertThatThrownBy(() -> StateChain.read(TABLE, records)).hasMessageContaining("damaged");
    records.add(small.text());
    assertThat(StateChain.read(TABLE, records)).isEqualTo(new TableState(TABLE, 31, "{}"));
  }
}
