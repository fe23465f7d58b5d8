package dev.waybill.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The checkout's own script, with a Maven that builds a small script in Waybill's place. */
@DisabledOnOs(OS.WINDOWS)
class CheckoutLauncherIT extends ShellTestBase {
  /** What it builds reads a file of its installation late, as a JVM opens a jar. */
  private static final String MAVEN =
      """
      #!/bin/sh
      home=dist/target/dist
      for option; do case $option in -Ddist.parent=*) home=${option#*=}/dist ;; esac; done
      mkdir -p "$home/bin" && cp pom.xml "$home/version"
      printf '#!/bin/sh\\ntouch "$1.started"; until [ -f "$1" ]; do sleep 0.05; done; cat "${0%%/*}/../version"' > "$home/bin/waybill"
      chmod +x "$home/bin/waybill"
      """;

  @Test
  void theCallersDescriptorsStayItsOwn() throws Exception {
    Files.copy(Path.of("../waybill"), shell.work().resolve("waybill"));
    String script =
        """
        mkdir -p .builds/current/dist/bin && touch .builds/current/started
        echo 'cat "$@"' > .builds/current/dist/bin/waybill && chmod +x .builds/current/dist/bin/waybill
        printf six > six; printf eight > eight
        sh ./waybill /dev/fd/6 /dev/fd/8 6<six 8<eight
        """;

    assertThat(shell.run(script).succeeded().out()).isEqualTo("sixeight");
  }

  @Test
  void aRebuildLeavesTheBuildOfARunningLoadAndRemovesItLater() throws Exception {
    Path work = shell.work();
    Files.copy(Path.of("../waybill"), work.resolve("waybill"));
    Files.writeString(work.resolve("mvn"), MAVEN);
    shell.run("chmod +x waybill mvn && touch now").succeeded();
    // The pause makes the change newer than the last build.
    String changeAndRun = "sleep 0.05; printf %s > pom.xml; PATH=$PWD:$PATH exec ./waybill %s";

    Shell.Running slow =
        shell
            .start(changeAndRun.formatted("one", "later"))
            .until(() -> Files.exists(work.resolve("later.started")));
    assertThat(shell.run(changeAndRun.formatted("two", "now")).succeeded().out()).isEqualTo("two");
    Files.createFile(work.resolve("later"));
    assertThat(slow.outcome().succeeded().out()).isEqualTo("one");

    assertThat(shell.run(changeAndRun.formatted("three", "now")).out()).isEqualTo("three");
    try (Stream<Path> files = Files.walk(work)) {
      assertThat(files.filter(file -> file.endsWith("version"))).hasSize(1);
    }
  }
}
