package dev.sololog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

class SolologExtensionTest {
    private static final Set<Sololog> SEEN = new HashSet<>();

    @AfterAll
    static void allWereClosed() {
        assertThat(SEEN).isNotEmpty();
        SEEN.forEach(broker -> assertThatIllegalStateException().isThrownBy(broker::restart));
    }

    @Nested
    @ExtendWith(SolologExtension.class)
    class OnAClass {
        private static final Set<Sololog> OF_THE_CLASS = new HashSet<>();

        OnAClass(Sololog broker) {
            OF_THE_CLASS.add(broker);
        }

        @RepeatedTest(2)
        void theTestsShareOne(Sololog broker) {
            SEEN.add(broker);
            broker.restart();
            assertThat(OF_THE_CLASS).containsExactly(broker);
        }

        @Nested
        class Within {
            @Test
            void soDoNestedOnes(Sololog broker) {
                assertThat(OF_THE_CLASS).containsExactly(broker);
            }
        }
    }

    @Nested
    class InAnInstanceField {
        @RegisterExtension
        final SolologExtension extension =
                new SolologExtension(Sololog.builder().setting("listeners", "PLAINTEXT://localhost:0"));

        private Sololog prepared;

        @BeforeEach
        void prepare(Sololog broker) {
            prepared = broker;
        }

        @RepeatedTest(2)
        void eachTestHasItsOwn(Sololog broker) {
            assertThat(SEEN.add(broker)).isTrue();
            assertThat(broker).isSameAs(prepared);
            assertThat(broker.bootstrapServers()).startsWith("localhost:");
        }
    }
}
