/** What the user asked for, the rules for it, and the connectors that serve it. */
@NullMarked
package dev.waybill.engine.request;

import org.jspecify.annotations.NullMarked;
