/**
 * Locks by name that end with the process which holds them, in the way that each database allows.
 */
@NullMarked
package dev.waybill.jdbc.lock;

import org.jspecify.annotations.NullMarked;
