/** What people write around values: spaces, units, marks for no value, and telling names. */
@NullMarked
package dev.waybill.files.format.notation;

import org.jspecify.annotations.NullMarked;
