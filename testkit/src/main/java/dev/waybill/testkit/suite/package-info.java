/**
 * The suites that every connector runs. A system's test extends {@link TargetConformance}, {@link
 * SourceConformance} or {@link SqlSourceConformance}; the suites themselves cannot be extended.
 */
package dev.waybill.testkit.suite;
