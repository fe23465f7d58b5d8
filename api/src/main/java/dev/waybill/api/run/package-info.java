/** What a load uses of the machine: scratch space, memory, and a cluster's tasks. */
@NullMarked
package dev.waybill.api.run;

import org.jspecify.annotations.NullMarked;
