/** The options of a load that are records of their own. */
@NullMarked
package dev.waybill.api.options;

import org.jspecify.annotations.NullMarked;
