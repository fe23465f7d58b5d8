/** Files on web servers. */
@NullMarked
package dev.waybill.engine.web;

import org.jspecify.annotations.NullMarked;
