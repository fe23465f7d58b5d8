package dev.waybill.testkit.suite;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs all shared suites for one system. A subclass names it with {@link SystemUnderTest}, and can
 * leave something out only with {@link Except} or {@link OneRoute}.
 */
@ExtendWith(Selection.class)
public abstract class Conformance {
  Conformance() {}

  /** Where the system under test is. */
  abstract String address();

  final Abilities abilities() {
    Location location = Location.of(address());
    return requireNonNull(Connector.find(location)).abilities(location);
  }

  @Test
  final void itsAnnotationsAreTrue() {
    Class<?> system = getClass();
    assertThat(system.getAnnotation(SystemUnderTest.class))
        .as("@SystemUnderTest")
        .isNotNull()
        .extracting(SystemUnderTest::value)
        .isEqualTo(abilities().system());
    List<String> cases = methods(system).map(Method::getName).toList();
    for (Except except : system.getAnnotationsByType(Except.class)) {
      assertThat(cases).contains(except.test());
      assertThat(except.because()).isNotBlank();
    }
  }

  /** Those of a class, of its superclasses, and of the suites that are nested in them. */
  private static Stream<Method> methods(Class<?> type) {
    Stream<Class<?>> others =
        Stream.concat(
            Stream.ofNullable(type.getSuperclass()),
            Stream.of(type.getDeclaredClasses())
                .filter(inner -> inner.isAnnotationPresent(Nested.class)));
    return Stream.concat(
        Stream.of(type.getDeclaredMethods()), others.flatMap(Conformance::methods));
  }
}
