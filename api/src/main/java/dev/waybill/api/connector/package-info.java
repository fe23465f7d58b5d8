/** The one contract of a connector: what it can do, and how it is opened. */
@NullMarked
package dev.waybill.api.connector;

import org.jspecify.annotations.NullMarked;
