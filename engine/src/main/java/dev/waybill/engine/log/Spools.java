package dev.waybill.engine.log;

import dev.waybill.api.LoadContext;
import dev.waybill.api.source.ChangeSpool;
import java.util.function.Supplier;

/** Makes the spools of one run, which share their memory and their scratch file. */
public final class Spools implements Supplier<ChangeSpool> {
  private final LoadContext context;
  private final SpoolFile file;

  public Spools(LoadContext context) {
    this.context = context;
    file = context.own(new SpoolFile(context));
  }

  @Override
  public ChangeSpool get() {
    return new Spool(file, context);
  }
}
