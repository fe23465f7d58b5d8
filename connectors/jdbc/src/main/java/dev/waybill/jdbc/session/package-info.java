/** Drivers, connections and their failures. */
@NullMarked
package dev.waybill.jdbc.session;

import org.jspecify.annotations.NullMarked;
