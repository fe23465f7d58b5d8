/** {@code waybill lakexpress}: LakeXpress's flags and credentials, translated into loads. */
@NullMarked
package dev.waybill.compat.lakexpress;

import org.jspecify.annotations.NullMarked;
