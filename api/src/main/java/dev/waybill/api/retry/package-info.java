/** The one policy for trying again: after a failed request, a lost race, or at a lock. */
@NullMarked
package dev.waybill.api.retry;

import org.jspecify.annotations.NullMarked;
