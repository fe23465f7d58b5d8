/** Connectors that stand between the engine and a real one, to change a route or cause a fault. */
package dev.waybill.testkit.connector;
