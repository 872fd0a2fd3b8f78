"""Prints what kafka-python reads from each offset to the end. Usage: read_from_each_offset.py BOOTSTRAP TOPIC"""

import sys

from kafka import KafkaConsumer, TopicPartition

partition = TopicPartition(sys.argv[2], 0)
consumer = KafkaConsumer(bootstrap_servers=sys.argv[1], auto_offset_reset="none", fetch_max_wait_ms=10)
consumer.assign([partition])
end = consumer.end_offsets([partition])[partition]
for start in range(end):
    consumer.seek(partition, start)
    records = []
    while consumer.position(partition) < end:
        records += consumer.poll(20).get(partition, [])
    print("".join(f"{record.offset}={record.value.decode()};" for record in records))
