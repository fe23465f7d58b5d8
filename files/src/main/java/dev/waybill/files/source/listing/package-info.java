/** Finds the files that a path, folder, pattern or URL names, and notes those left out. */
@NullMarked
package dev.waybill.files.source.listing;

import org.jspecify.annotations.NullMarked;
