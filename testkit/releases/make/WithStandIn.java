package dev.waybill.motherduck;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.waybill.api.Cancellation;
import dev.waybill.cli.Main;
import dev.waybill.cli.output.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code FILE ARGUMENT...}: runs the command, with a DuckDB file in MotherDuck's place. */
public class WithStandIn {
  public static void main(String[] arguments) throws Exception {
    Path file = Path.of(arguments[0]);
    StandIn service = new StandIn(StandIn.NATIVE);
    service.beforeEach(null);
    Path served = service.bucket().resolveSibling("shop.duckdb");
    if (Files.exists(file)) {
      Files.copy(file, served);
    }
    service.execute("SELECT 1");
    int status =
        Main.run(
            List.of(arguments).subList(1, arguments.length),
            new Terminal(System.out, System.err, false),
            new Cancellation());
    service.execute("CHECKPOINT");
    Files.copy(served, file, REPLACE_EXISTING);
    service.afterEach(null);
    System.exit(status);
  }
}
