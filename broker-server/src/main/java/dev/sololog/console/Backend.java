package dev.sololog.console;

import dev.sololog.metadata.ConfigAdmin;
import dev.sololog.metadata.TopicAdmin;
import dev.sololog.monitor.Observed;
import dev.sololog.partition.FetchService;
import dev.sololog.partition.PartitionService;
import dev.sololog.partition.ProduceService;

/** The services that the console calls. */
public record Backend(
        Observed broker,
        String clusterId,
        TopicAdmin topicAdmin,
        ConfigAdmin configAdmin,
        ProduceService produce,
        FetchService fetch,
        PartitionService partitions) {}
