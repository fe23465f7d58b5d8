/** What a load uses of the machine: threads, scratch space, and a cluster's tasks. */
@NullMarked
package dev.waybill.api.run;

import org.jspecify.annotations.NullMarked;
