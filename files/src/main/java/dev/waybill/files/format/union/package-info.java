/** Matches by name the columns of files that state their own types. */
@NullMarked
package dev.waybill.files.format.union;

import org.jspecify.annotations.NullMarked;
