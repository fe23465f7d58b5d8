package dev.waybill.testkit.suite;

import dev.waybill.testkit.Route;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Has a variant of a system run the suites by one route, as another variant takes the other. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface OneRoute {
  Route value();
}
