package dev.waybill.api.connector;

import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to open as a target. The engine has refused the options that the connector's abilities do
 * not cover.
 *
 * @param stream what the location {@code -} stands for; null for any other
 * @param table the name of the load's one table, where that is known before the source is opened
 * @param publishing null unless files are to be published in this target
 * @param writable false if the target will only be looked at, as by a dry run
 * @param remoteSources the files that the target is to read by itself; usually none
 * @param sendsCredentials whether it may be given a store's credentials for that
 */
public record TargetRequest(
    Location location,
    @Nullable OutputStream stream,
    Mode mode,
    @Nullable String table,
    OutputOptions outputOptions,
    LakeOptions lake,
    @Nullable Publishing publishing,
    boolean writable,
    List<Location> remoteSources,
    boolean sendsCredentials) {

  /** A location to write to, with no other option. */
  public static TargetRequest of(Location location, Mode mode) {
    return new TargetRequest(
        location,
        null,
        mode,
        null,
        OutputOptions.DEFAULT,
        LakeOptions.DEFAULT,
        null,
        true,
        List.of(),
        false);
  }
}
