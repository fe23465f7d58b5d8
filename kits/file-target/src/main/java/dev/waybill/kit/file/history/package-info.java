/** Waybills and states, and the checks that keep two loads from storing the same one. */
@NullMarked
package dev.waybill.kit.file.history;

import org.jspecify.annotations.NullMarked;
