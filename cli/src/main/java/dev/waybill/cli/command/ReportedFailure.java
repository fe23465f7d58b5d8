package dev.waybill.cli.command;

import dev.waybill.api.ErrorCode;

/** A failure that its command has printed in full, so that only the exit status is left. */
public final class ReportedFailure extends RuntimeException {
  private final int exitStatus;

  public ReportedFailure(ErrorCode code) {
    this(code.category().exitStatus());
  }

  /** For a command that keeps another tool's statuses. */
  public ReportedFailure(int exitStatus) {
    super(null, null, false, false);
    this.exitStatus = exitStatus;
  }

  public int exitStatus() {
    return exitStatus;
  }
}
