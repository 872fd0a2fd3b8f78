package dev.sololog.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.backup.BackupStores;
import dev.sololog.broker.StorageSettings;
import dev.sololog.config.BrokerConfig;
import dev.sololog.storage.backup.ObjectStore;
import dev.sololog.storage.backup.Restore;
import dev.sololog.storage.disk.LocalDisk;
import dev.sololog.storage.log.StorageConfig;
import dev.sololog.storage.memory.MemoryBudget;
import dev.sololog.testkit.OfficialClients;
import dev.sololog.testkit.ShareClient;
import dev.sololog.testkit.TestBroker;
import dev.sololog.testkit.WebClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What format 2 adds: quotas, group settings, share groups, schemas and a backup. */
class FormatTwoTest extends StoredFolderChecks {
    FormatTwoTest() {
        super("format-2", "jobs", "dlq.jobs");
    }

    @Test
    void quotasAndGroupSettings() throws Exception {
        assertThat(admin.describeClientQuotas(ClientQuotaFilter.all())
                        .entities()
                        .get())
                .isEqualTo(FolderMaker.QUOTAS);
        assertThat(setting(ConfigResource.Type.GROUP, "workers", "share.delivery.count.limit"))
                .isEqualTo("3");
    }

    @Test
    void aShareGroupAndItsDeadLetter() throws Exception {
        Uuid jobs = OfficialClients.topicId(admin, "jobs");
        assertThat(admin.describeShareGroups(List.of("workers"))
                        .all()
                        .get()
                        .get("workers")
                        .members())
                .hasSize(1);
        assertThat(values("dlq.jobs")).containsExactly("rejected");
        try (ShareClient worker = new ShareClient(broker.port(), "workers", "jobs", jobs)) {
            worker.heartbeat(List.of());

            assertThat(worker.fetch(List.of("wait=10000"))).isEqualTo("1-1x2 3-3x1");
        }
    }

    @Test
    void schemasWithTheirReferencesAndSettings() {
        WebClient web = StoredFolder.asAdmin(broker);

        assertThat(web.get("/registry/subjects").body().strip())
                .isEqualTo("[\"address\",\"orders-value\",\"prices-value\"]");
        assertThat(web.get("/registry/subjects?deleted=true").body()).contains("retired");
        assertThat(web.get("/registry/subjects/address/versions/1/referencedby")
                        .body()
                        .strip())
                .isEqualTo("[2]");
        assertThat(web.get("/registry/schemas/ids/3").body()).contains("PROTOBUF", "message Price");
        assertThat(web.get("/registry/schemas/ids/4").body()).contains("JSON", "object");
        assertThat(web.get("/registry/config/orders-value").body()).contains("FULL");
        assertThat(FolderMaker.register(web, "next", "AVRO", "'long'", "")).isEqualTo(6);
    }

    @Test
    void theBackupRestores(@TempDir Path scratch) throws Exception {
        Path copy = StoredFolder.copy(Path.of("src/test/data/format-2-backup"), scratch.resolve("backup"));
        Path restored = scratch.resolve("restored");
        BrokerConfig config = BrokerConfig.of(Map.of("backup.url", copy.toUri().toString()), restored);
        var machine = new Restore.Machine(
                new LocalDisk(),
                clock,
                new Random(1),
                Runnable::run,
                MemoryBudget.ofHeap(clock),
                StorageSettings.store(config, StorageConfig.Sizes.DEFAULT),
                StorageSettings.cleaner(config));
        try (ObjectStore store = BackupStores.open(config);
                Restore restore = new Restore(store, restored, machine)) {
            restore.finishAt(null);
        }
        try (TestBroker other = StoredFolder.start(restored, clock)) {
            assertThat(other.readValues("orders", 0)).containsExactly("in epoch 0", "in epoch 1", "in epoch 2");
            assertThat(other.readValues("prices", 0)).endsWith(new String[] {"3", null});
            assertThat(other.readValues("payments", 0, "isolation.level=read_committed"))
                    .containsExactly("committed");
            assertThat(other.admin()
                            .describeClientQuotas(ClientQuotaFilter.all())
                            .entities()
                            .get())
                    .isEqualTo(FolderMaker.QUOTAS);
        }
    }
}
