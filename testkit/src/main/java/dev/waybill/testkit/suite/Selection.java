package dev.waybill.testkit.suite;

import dev.waybill.testkit.Route;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Chooses the routes and cases of a {@link Conformance} class by its annotations. */
final class Selection implements ArgumentsProvider, ExecutionCondition {
  private static List<Route> routes(Class<?> system) {
    OneRoute one = system.getAnnotation(OneRoute.class);
    return one == null ? List.of(Route.BATCHES, Route.SQL) : List.of(one.value());
  }

  @Override
  public Stream<Arguments> provideArguments(
      ParameterDeclarations parameters, ExtensionContext context) {
    return routes(system(context)).stream().map(Arguments::of);
  }

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    String test = context.getTestMethod().map(Method::getName).orElse("");
    return Stream.of(system(context).getAnnotationsByType(Except.class))
        .filter(except -> except.test().equals(test))
        .map(except -> ConditionEvaluationResult.disabled(except.because()))
        .findFirst()
        .orElse(ConditionEvaluationResult.enabled("no exception names it"));
  }

  private static Class<?> system(ExtensionContext context) {
    return Stream.concat(
            context.getEnclosingTestClasses().stream(), context.getTestClass().stream())
        .filter(Conformance.class::isAssignableFrom)
        .findFirst()
        .orElseThrow();
  }
}
