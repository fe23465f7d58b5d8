package dev.waybill.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FuzzerTest {
  private static final List<byte[]> SEEDS =
      List.of("a valid input, of some length".getBytes(UTF_8));

  @Test
  void aSeedGivesTheSameVariedInputsAndRefusalsPass() {
    List<String> inputs = inputs(1);
    assertThat(inputs).hasSize(100).isEqualTo(inputs(1)).isNotEqualTo(inputs(2));
    assertThat(Set.copyOf(inputs)).hasSizeGreaterThan(90);
  }

  private static List<String> inputs(long seed) {
    List<String> inputs = new ArrayList<>();
    Fuzzer.run(
        SEEDS,
        100,
        seed,
        input -> {
          inputs.add(HexFormat.of().formatHex(input));
          throw new LoadException(ErrorCode.MALFORMED_INPUT, "refused");
        });
    return inputs;
  }

  @Test
  void anyOtherFailureIsAFindingWhoseInputIsSaved() throws Exception {
    for (Throwable bug :
        List.of(
            new IndexOutOfBoundsException(),
            new LoadException(ErrorCode.INTERNAL, "a bug"),
            new LoadException(ErrorCode.OUT_OF_MEMORY, "the heap", new OutOfMemoryError()))) {
      List<byte[]> inputs = new ArrayList<>();
      Throwable finding =
          catchThrowable(
              () ->
                  Fuzzer.run(
                      SEEDS,
                      5,
                      1,
                      input -> {
                        inputs.add(input);
                        throw bug;
                      }));
      assertThat(finding).hasMessageStartingWith("round 0 of seed 1 failed");
      Path saved = Path.of(finding.getMessage().split("is in ", 2)[1]);
      assertThat(saved).hasBinaryContent(inputs.get(0));
      Files.delete(saved);
    }
  }
}
