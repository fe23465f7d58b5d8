package dev.waybill.testkit.suite;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Takes a shared case out for one system. The case is reported as skipped, with the reason. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Inherited
@Repeatable(Except.Several.class)
public @interface Except {
  /** The name of the case's method. */
  String test();

  /** What the system does instead, and which test of its own holds it to that. */
  String because();

  /** Lets the annotation be repeated. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE)
  @Inherited
  @interface Several {
    Except[] value();
  }
}
