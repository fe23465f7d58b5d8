package dev.waybill.dist;

import dev.waybill.cli.WaybillCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.AutoComplete;

/** Writes the archive's completion script, for bash and zsh, when Waybill is built. */
public final class Completion {
  private Completion() {}

  /** Takes the file to write. */
  public static void main(String[] arguments) throws IOException {
    Files.writeString(
        Path.of(arguments[0]), AutoComplete.bash("waybill", WaybillCommand.parser(List.of())));
  }
}
