package dev.sololog.broker;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** What the broker's three modules, and the packages in them, may use. */
class ArchitectureTest {
    private static final String PROTOCOL = "dev.sololog.protocol..";
    private static final String STORAGE = "dev.sololog.storage..";

    private static final JavaClasses BROKER = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar") && !location.contains("/generator/"))
            .importPackages("dev.sololog");

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(BROKER);
    }

    @Test
    void theProtocolKnowsNoSockets() {
        noClasses()
                .that()
                .resideInAPackage(PROTOCOL)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.netty.channel..", "java.net..")
                .check(BROKER);
    }

    @Test
    void storageUsesOnlyRecordsAndALogger() {
        classes()
                .that()
                .resideInAPackage(STORAGE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(STORAGE, "dev.sololog.protocol.record", "java..", "org.slf4j", "org.jspecify..", "")
                .check(BROKER);
    }

    @Test
    void storageReachesFilesThroughItsDiskAlone() {
        noClasses()
                .that(resideInAPackage(STORAGE).and(resideOutsideOfPackages("dev.sololog.storage.disk")))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Files.class, FileChannel.class)
                .check(BROKER);
    }

    @Test
    void onlyTheDaemonNeedsTheOptionalLibraries() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sololog.daemon")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("ch.qos.logback..", "picocli..")
                .check(BROKER);
    }

    @Test
    void onlyTheExtensionNeedsJunit() {
        noClasses()
                .that()
                .doNotHaveSimpleName("SolologExtension")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.junit..")
                .check(BROKER);
    }

    @Test
    void theBrokerIsItsOwn() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(BROKER);
    }

    @Test
    void noStaticFieldChangesAndNoPackageIsAJunkDrawer() {
        fields().that().areStatic().should().beFinal().check(BROKER);
        noClasses().should().resideInAPackage("..util..").check(BROKER);
    }
}
