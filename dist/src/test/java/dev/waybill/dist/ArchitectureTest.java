package dev.waybill.dist;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.library.GeneralCodingRules;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of docs/architecture.md, over all that the command ships. */
class ArchitectureTest {
  private static final String API = "dev.waybill.api..";
  private static final String[] ENGINE = {"dev.waybill", "dev.waybill.engine.."};
  private static final String SQL = "dev.waybill.sql..";
  private static final String FILES = "dev.waybill.files..";
  private static final String SQL_KIT = "dev.waybill.kit.sql..";
  private static final String FILE_KIT = "dev.waybill.kit.file..";
  private static final int MOST_CLASSES = 30;
  private static final String CLI = "dev.waybill.cli..";
  private static final String COMPAT = "dev.waybill.compat..";
  private static final String DIST = "dev.waybill.dist..";
  private static final String[] STORES = {
    "dev.waybill.s3..", "dev.waybill.gcs..", "dev.waybill.azure..", "dev.waybill.sftp.."
  };

  private static final JavaClasses PRODUCT = read();

  private static JavaClasses read() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    return new ClassFileImporter()
        .withImportOption(new ImportOption.DoNotIncludeTests())
        .withImportOption(
            location -> !location.contains("testkit") && !location.contains("test-classes"))
        .importPackages("dev.waybill");
  }

  @Test
  void theApiKnowsOnlyArrowAndJson() {
    classes()
        .that()
        .resideInAPackage(API)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            API,
            "java..",
            "javax.net..",
            "com.sun.management..",
            "jdk.net..",
            "org.apache.arrow..",
            "com.fasterxml.jackson.core..",
            "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void theEngineKnowsNoConnectorAndNoCommand() {
    usesOnly(ENGINE, API, SQL, FILES, ENGINE[0], ENGINE[1]).check(PRODUCT);
  }

  @Test
  void eachLayerKnowsOnlyThoseBelowIt() {
    usesOnly(new String[] {SQL}, API, SQL).check(PRODUCT);
    usesOnly(new String[] {FILES}, API, SQL, FILES).check(PRODUCT);
    usesOnly(new String[] {SQL_KIT}, API, SQL_KIT).check(PRODUCT);
    usesOnly(new String[] {FILE_KIT}, API, SQL, FILES, FILE_KIT).check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void noPackageIsAHeap() {
    assertThat(
            PRODUCT.stream()
                .filter(JavaClass::isTopLevelClass)
                .collect(groupingBy(JavaClass::getPackageName, counting())))
        .allSatisfy(
            (name, classes) -> assertThat(classes).as(name).isLessThanOrEqualTo(MOST_CLASSES));
  }

  @Test
  void nothingAsksWhatClassAConnectorIs() {
    List<Class<?>> contract =
        List.of(
            Connector.class,
            Target.class,
            Transaction.class,
            Stage.class,
            StagedTable.class,
            Source.class);
    assertThat(PRODUCT.stream().flatMap(each -> each.getInstanceofChecks().stream()))
        .noneMatch(check -> contract.stream().anyMatch(check.getRawType()::isAssignableTo));
  }

  /** A query's result is the one stage that is no connector's. */
  @Test
  void theMeaningOfAWriteIsInTheKits() {
    classes()
        .that()
        .implement(StagedTable.class)
        .should()
        .resideInAnyPackage(SQL_KIT, FILE_KIT, ENGINE[0])
        .check(PRODUCT);
  }

  @Test
  void storesAndDatabasesWorkWithoutTheEngine() {
    usesOnly(STORES, API, STORES[0], STORES[1], STORES[2], STORES[3]).check(PRODUCT);
    for (String module : List.of("dev.waybill.postgresql..", "dev.waybill.jdbc..")) {
      usesOnly(new String[] {module}, API, SQL_KIT, module).check(PRODUCT);
    }
  }

  @Test
  void connectorsDoNotKnowEachOther() {
    slices()
        .matching("dev.waybill.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(
            resideInAnyPackage("dev.waybill.."),
            resideInAnyPackage(API, SQL, FILES, SQL_KIT, FILE_KIT))
        .ignoreDependency(resideInAnyPackage(CLI, COMPAT), resideInAnyPackage(ENGINE[1]))
        .ignoreDependency(resideInAnyPackage(COMPAT, DIST), resideInAnyPackage(CLI))
        // MotherDuck speaks DuckDB's dialect.
        .ignoreDependency(
            resideInAnyPackage("dev.waybill.motherduck.."),
            resideInAnyPackage("dev.waybill.duckdb.."))
        // A lake's catalog may be in PostgreSQL, and GCS has an S3 dialect.
        .ignoreDependency(
            resideInAnyPackage("dev.waybill.ducklake.."),
            JavaClass.Predicates.simpleName("CatalogConnection"))
        .ignoreDependency(resideInAnyPackage(STORES[1]), resideInAnyPackage(STORES[0]))
        // LakeXpress's log may be in PostgreSQL.
        .ignoreDependency(
            resideInAnyPackage("dev.waybill.compat.lakexpress.log"),
            JavaClass.Predicates.simpleName("CatalogConnection"))
        // The commands of "waybill lake", and LakeXpress's lookup of a lake's data path.
        .ignoreDependency(
            resideInAnyPackage(CLI, COMPAT), resideInAnyPackage("dev.waybill.ducklake"))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "org.duckdb, dev.waybill.sql",
    "org.postgresql, dev.waybill.postgresql",
    "io.delta, dev.waybill.delta",
    "org.apache.iceberg, dev.waybill.iceberg",
    "com.mongodb, dev.waybill.mongodb",
    "software.amazon, dev.waybill.s3",
    "com.azure, dev.waybill.azure",
    "org.apache.spark, dev.waybill.spark",
    "picocli, dev.waybill.cli dev.waybill.compat dev.waybill.dist"
  })
  void eachLibraryStaysInItsModules(String library, String names) {
    List<String> homes = List.of(names.split(" ", -1));
    assertThat(homes).allMatch(PRODUCT::containPackage);
    noClasses()
        .that()
        .resideOutsideOfPackages(homes.stream().map(home -> home + "..").toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(PRODUCT);
  }

  @Test
  void hadoopStaysOut() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.hadoop..")
        .check(PRODUCT);
  }

  @Test
  void nothingAsksForTheMachinesZoneOrLocale() {
    noClasses()
        .should()
        .callMethod(ZoneId.class, "systemDefault")
        .orShould()
        .callMethod(TimeZone.class, "getDefault")
        .orShould()
        .callMethod(Locale.class, "getDefault")
        .orShould()
        .callMethod(Charset.class, "defaultCharset")
        .check(PRODUCT);
  }

  @Test
  void theLibraryNeitherPrintsNorExits() {
    noClasses()
        .that()
        .resideOutsideOfPackages(CLI, "dev.waybill.spark")
        .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(PRODUCT);
  }

  /** NullAway checks an unmarked package too, but a user's tools would not. */
  @Test
  void everyPackageIsNullMarked() {
    assertThat(
            PRODUCT.stream()
                .map(JavaClass::getPackage)
                .distinct()
                .filter(each -> !each.isAnnotatedWith(NullMarked.class))
                .map(each -> each.getName()))
        .isEmpty();
  }

  private static ArchRule usesOnly(String[] packages, String... allowed) {
    return noClasses()
        .that()
        .resideInAnyPackage(packages)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("dev.waybill..").and(not(resideInAnyPackage(allowed))));
  }
}
