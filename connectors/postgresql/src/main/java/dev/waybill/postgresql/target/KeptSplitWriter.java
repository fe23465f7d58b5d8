package dev.waybill.postgresql.target;

import dev.waybill.api.target.Receipt;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.stage.CopyWriter;
import dev.waybill.postgresql.stage.KitSession;
import dev.waybill.postgresql.stage.LoadSessions;

/** One transaction, on a session of its own, that copies a split's rows and adds its note. */
final class KeptSplitWriter extends CopyWriter {

  private final LoadSessions all;
  private final SharedSession own;
  private final KeptTables.NoteWriter notes;
  private final String action;
  private boolean kept;

  KeptSplitWriter(
      CopyDestination destination,
      int split,
      LoadSessions all,
      KeptTables.NoteWriter notes,
      String action) {
    super(destination, split);
    this.all = all;
    this.notes = notes;
    this.action = action;
    own = all.take();
  }

  static int mostAtOnce(LoadSessions all) {
    all.start();
    return all.hasHelper() ? all.context().jobs() : 1;
  }

  @Override
  protected SharedSession session() {
    return own;
  }

  @Override
  public Receipt finish(String note) {
    notes.write(KitSession.on(own, action), note);
    own.run(action, PgSession::commitAndChain);
    kept = true;
    return super.finish(note);
  }

  @Override
  public void close() {
    if (!kept) {
      own.close();
    }
    all.giveBack(own);
  }
}
