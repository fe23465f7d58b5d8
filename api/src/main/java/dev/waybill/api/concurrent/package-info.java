/** Threads, their failures, and closing what they use. */
@NullMarked
package dev.waybill.api.concurrent;

import org.jspecify.annotations.NullMarked;
