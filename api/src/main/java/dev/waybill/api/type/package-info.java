/** The one type model that every source and target maps to. */
@NullMarked
package dev.waybill.api.type;

import org.jspecify.annotations.NullMarked;
