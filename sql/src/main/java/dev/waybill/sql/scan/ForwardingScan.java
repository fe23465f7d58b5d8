package dev.waybill.sql.scan;

import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.RawLayout;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scan that describes itself as another does, but for what a subclass changes. */
public abstract class ForwardingScan<S extends Scan> implements Scan {
  protected final S inner;

  protected ForwardingScan(S inner) {
    this.inner = inner;
  }

  @Override
  public List<Column> columns() {
    return inner.columns();
  }

  @Override
  public List<String> decisions() {
    return inner.decisions();
  }

  @Override
  public List<String> notices() {
    return inner.notices();
  }

  @Override
  public @Nullable Origins origins() {
    return inner.origins();
  }

  @Override
  public List<AssumedHeader> assumedHeaders() {
    return inner.assumedHeaders();
  }

  @Override
  public long weight() {
    return inner.weight();
  }

  @Override
  public boolean hasRawText() {
    return inner.hasRawText();
  }

  @Override
  public RawLayout rawLayout(int file) {
    return inner.rawLayout(file);
  }
}
