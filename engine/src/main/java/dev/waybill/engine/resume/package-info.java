/** What a load with {@code --resume} stores beside its finished splits. */
@NullMarked
package dev.waybill.engine.resume;

import org.jspecify.annotations.NullMarked;
