/** LakeXpress's command lines: its operations, flags and exit statuses. */
@NullMarked
package dev.waybill.compat.lakexpress.flags;

import org.jspecify.annotations.NullMarked;
