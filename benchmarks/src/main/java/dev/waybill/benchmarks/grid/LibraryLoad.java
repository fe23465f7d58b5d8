package dev.waybill.benchmarks.grid;

import dev.waybill.Load;

/** A user's program that runs one load. */
public final class LibraryLoad {
  private LibraryLoad() {}

  /** Takes the source and the target. */
  public static void main(String[] arguments) {
    Load.from(arguments[0]).to(arguments[1]).table("lineitem").run();
  }
}
