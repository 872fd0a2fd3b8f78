package dev.sololog.system.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.system.Command;
import dev.sololog.system.SolologProcess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("system")
class KcatIT {
    private SolologProcess broker;

    @BeforeEach
    void start(@TempDir Path folder) {
        broker = SolologProcess.started(folder);
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void aGroupResumesWhereItStopped() {
        String read = "-G readers -X auto.offset.reset=earliest -e -f %k/%h/%s\\n t";
        kcat("-P -t t -K : -H from=kcat").stdin("a:1\nb:2\n").run().succeeded();
        assertThat(run(read)).containsExactly("a/from=kcat/1", "b/from=kcat/2");

        kcat("-P -t t").stdin("3\n").run().succeeded();
        assertThat(run(read)).containsExactly("//3");
        assertThat(run("-Q -t t:0:-1")).containsExactly("t [0] offset 3");
        assertThat(run("-L -t t")).contains("    partition 0, leader 0, replicas: 0, isrs: 0");
    }

    @Test
    void findsTheEndOfAnEmptyLogAndOfOneThatEndsInAMarker() {
        broker.tool("kafka-topics.sh", "--bootstrap-server", broker.bootstrap(), "--create", "--topic", "t")
                .run()
                .succeeded();
        assertThat(run("-C -t t -e")).isEmpty();

        kcat("-P -t t -X transactional.id=writer").stdin("1\n2\n").run().succeeded();
        assertThat(run("-Q -t t:0:-1")).containsExactly("t [0] offset 3");
        assertThat(run("-C -t t -e")).containsExactly("1", "2");
        assertThat(run("-C -t t -e -o 2")).isEmpty();
    }

    private List<String> run(String arguments) {
        return kcat(arguments).run().succeeded().lines();
    }

    private Command kcat(String arguments) {
        return Programs.kcat(broker, arguments.split(" "));
    }
}
