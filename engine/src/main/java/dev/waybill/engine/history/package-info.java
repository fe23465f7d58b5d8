/** What a target's history says of earlier loads. */
@NullMarked
package dev.waybill.engine.history;

import org.jspecify.annotations.NullMarked;
