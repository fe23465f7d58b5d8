package dev.waybill.cli.options;

import dev.waybill.Load;
import picocli.CommandLine.Option;

/** What MotherDuck may do with a store. */
public final class MotherDuckOptions {
  @Option(names = "--remote", description = "Let MotherDuck read the files from their store.")
  boolean remote;

  @Option(
      names = "--send-credentials",
      description = "Keep the store's keys in MotherDuck, for this path only.")
  boolean sendCredentials;

  public void applyTo(Load load) {
    if (remote) {
      load.remote();
    }
    if (sendCredentials) {
      load.sendCredentials();
    }
  }
}
