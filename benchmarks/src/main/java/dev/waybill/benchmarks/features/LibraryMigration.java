package dev.waybill.benchmarks.features;

import dev.waybill.Load;

/** A migration through the library: {@code SOURCE TARGET}. */
public final class LibraryMigration {

  private LibraryMigration() {}

  public static void main(String[] arguments) {
    Load.from(arguments[0]).to(arguments[1]).migrate().run();
  }
}
