/** Plans, runs, checks and commits a load. Internal: use {@code dev.waybill.Load}. */
@NullMarked
package dev.waybill.engine;

import org.jspecify.annotations.NullMarked;
