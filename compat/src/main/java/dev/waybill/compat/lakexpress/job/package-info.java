/** What a job's flags mean: its tables, their published names, and one run of it. */
@NullMarked
package dev.waybill.compat.lakexpress.job;

import org.jspecify.annotations.NullMarked;
