/** Waybills and cursors, as small notes in the folder of each table that a load wrote. */
@NullMarked
package dev.waybill.folder.history;

import org.jspecify.annotations.NullMarked;
