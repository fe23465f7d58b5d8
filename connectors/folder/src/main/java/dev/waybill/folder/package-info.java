/** Files and folders, on this machine or in a store, as a source and as a target. */
@NullMarked
package dev.waybill.folder;

import org.jspecify.annotations.NullMarked;
