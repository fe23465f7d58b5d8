/** What keeps a load from waiting in silence, or for ever, on another machine. */
@NullMarked
package dev.waybill.api.net;

import org.jspecify.annotations.NullMarked;
