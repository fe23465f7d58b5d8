/** What every part of Waybill shares: locations, names, errors and the waybill itself. */
@NullMarked
package dev.waybill.api;

import org.jspecify.annotations.NullMarked;
