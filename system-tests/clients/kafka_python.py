"""kafka-python with its default settings. Usage: kafka_python.py BOOTSTRAP"""

import sys
from itertools import islice

import kafka
from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from kafka.admin import ConfigResource, NewPartitions, NewTopic
from kafka.errors import TopicAlreadyExistsError

BROKER = {"bootstrap_servers": sys.argv[1]}
CODECS = [None, "gzip", "snappy", "lz4", "zstd"]


def send(producer, topic, values, **fields):
    futures = [producer.send(topic, value, **fields) for value in values]
    producer.flush()
    for future in futures:
        future.get()


def read(topic, group, count, **settings):
    consumer = KafkaConsumer(topic, group_id=group, auto_offset_reset="earliest", **BROKER, **settings)
    records = list(islice(consumer, count))
    consumer.commit()
    consumer.close()
    return records


def produce_and_read_in_a_group():
    sent = {str(codec).encode(): [f"{codec} {n} ".encode() * 20 for n in range(50)] for codec in CODECS}
    for codec, key in zip(CODECS, sent):
        producer = KafkaProducer(compression_type=codec, **BROKER)
        send(producer, "orders", sent[key], key=key, headers=[("from", b"python")])
        producer.close()

    records = read("orders", "readers", 50 * len(CODECS))
    assert {key: [record.value for record in records if record.key == key] for key in sent} == sent
    assert all(record.headers == [("from", b"python")] for record in records)

    send(KafkaProducer(**BROKER), "orders", [b"later"])
    assert read("orders", "readers", 1)[0].value == b"later", "the group resumes at its offsets"


def transact():
    producer = KafkaProducer(transactional_id="copier", **BROKER)
    producer.init_transactions()
    for value, end in [(b"aborted", producer.abort_transaction), (b"committed", producer.commit_transaction)]:
        producer.begin_transaction()
        send(producer, "copies", [value])
        end()
    producer.close()

    [record] = read("copies", "auditors", 1, isolation_level="read_committed")
    assert (record.offset, record.value) == (2, b"committed")


def administer(admin):
    try:
        admin.create_topics([NewTopic("orders", 3, 1)])
        raise AssertionError("a topic was created twice")
    except TopicAlreadyExistsError:
        pass

    admin.create_partitions({"orders": NewPartitions(4)})
    assert len(admin.describe_topics(["orders"])[0]["partitions"]) == 4

    admin.alter_configs([ConfigResource("topic", "orders", {"retention.ms": "3600000"})])
    [described] = admin.describe_configs([ConfigResource("topic", "orders")])
    assert ("retention.ms", "3600000") in [tuple(entry[:2]) for entry in described.resources[0][4]]

    assert ("readers", "consumer") in admin.list_consumer_groups()
    assert admin.describe_consumer_groups(["readers"])[0].state == "Empty"
    offsets = admin.list_consumer_group_offsets("readers")
    assert sum(commit.offset for commit in offsets.values()) == 50 * len(CODECS) + 1
    admin.delete_consumer_groups(["readers"])
    assert "readers" not in dict(admin.list_consumer_groups())

    admin.delete_topics(["orders"])
    assert "orders" not in admin.list_topics()


def main():
    admin = KafkaAdminClient(**BROKER)
    admin.create_topics([NewTopic("orders", 3, 1), NewTopic("copies", 1, 1)])
    produce_and_read_in_a_group()
    if not kafka.__version__.startswith("2.0."):  # That release has no transactions.
        transact()
    administer(admin)
    print("kafka-python", kafka.__version__, "passed")


main()
