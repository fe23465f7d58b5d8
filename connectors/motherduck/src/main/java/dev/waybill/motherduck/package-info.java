/** MotherDuck: rows wait in staging tables of the service, and one transaction publishes them. */
@NullMarked
package dev.waybill.motherduck;

import org.jspecify.annotations.NullMarked;
