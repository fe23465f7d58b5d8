package dev.waybill.engine;

import dev.waybill.api.Location;
import dev.waybill.api.target.Publication;
import java.util.List;

/**
 * {@code --via}, {@code --publish} and {@code --sub-path}.
 *
 * @param subPath the folders between {@code via} and those of the schemas
 */
public record Publishing(Location via, Publication.Kind kind, List<String> subPath) {}
