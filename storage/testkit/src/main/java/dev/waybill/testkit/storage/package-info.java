/** Object stores on the loopback interface, and the suite that every store passes. */
@NullMarked
package dev.waybill.testkit.storage;

import org.jspecify.annotations.NullMarked;
