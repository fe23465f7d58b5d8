package dev.waybill.api.source;

import java.io.Serializable;

/**
 * A part of a table that can be read on its own.
 *
 * @param index its position among the scan's splits
 * @param selector what to read, in the source's own terms: a file's name, a range's condition
 * @param weight its share of the work, as bytes where they are known; 0 if unknown
 */
public record Split(int index, String selector, long weight) implements Serializable {}
