package dev.waybill.cli.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs command lines in a working folder and an environment of their own. A JVM can change neither,
 * so one more is started, and it runs them all through {@link Main#run}.
 */
public final class CommandProcess implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String JAVA_EXAMPLE = "(the README's Java)";

  private final Path folder;
  private final Process process;
  private final PrintStream requests;
  private final BufferedReader replies;

  /** The commands see no variables but these, and so none of the developer's credentials. */
  public CommandProcess(Path folder, Map<String, String> environment) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-Xlog:disable", "-Duser.home=" + folder));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), getClass().getName()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().clear();
    builder.environment().putAll(environment);
    this.folder = folder;
    process = builder.start();
    requests = new PrintStream(process.getOutputStream(), true, UTF_8);
    replies = process.inputReader(UTF_8);
  }

  /** What a shell in a folder makes of a command's arguments: its quotes, globs and comment. */
  public static List<String> words(String arguments, Path folder) throws IOException {
    Process shell =
        new ProcessBuilder("sh", "-c", "printf '%s\\0' " + arguments)
            .directory(folder.toFile())
            .start();
    String words = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.onExit().join().exitValue()).as(arguments).isZero();
    return words.isEmpty()
        ? List.of()
        : List.of(words.substring(0, words.length() - 1).split("\0", -1));
  }

  public Outcome run(String arguments) throws IOException {
    return send(words(arguments, folder));
  }

  public Outcome runJavaExample() throws IOException {
    return send(List.of(JAVA_EXAMPLE));
  }

  private Outcome send(List<String> arguments) throws IOException {
    requests.println(JSON.writeValueAsString(arguments));
    String reply = replies.readLine();
    assertThat(reply).as("the reply to %s", arguments).isNotNull();
    return JSON.readValue(reply, Outcome.class);
  }

  @Override
  public void close() {
    requests.close();
    process.destroy();
    process.onExit().join();
  }

  public static void main(String[] unused) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream replies = new PrintStream(System.out, true, UTF_8);
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      Object[] arguments = JSON.readValue(line, Object[].class);
      Outcome outcome = arguments[0].equals(JAVA_EXAMPLE) ? javaExample() : Outcome.of(arguments);
      replies.println(JSON.writeValueAsString(outcome));
    }
  }

  /** {@code RecipesTest} sees that the README has the first statement, word for word. */
  private static Outcome javaExample() {
    Waybill waybill = Load.from("examples/orders.csv").to("shop.duckdb").mode(Mode.APPEND).run();
    return new Outcome(0, waybill.rowsLoaded() + " rows", "");
  }
}
