/** What a load with {@code --resume} stores beside its finished parts. */
@NullMarked
package dev.waybill.engine.resume;

import org.jspecify.annotations.NullMarked;
