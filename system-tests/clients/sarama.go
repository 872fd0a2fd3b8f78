// Sarama, which asks the broker for no versions and must be told a release. Usage: go run sarama.go BOOTSTRAP
package main

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/Shopify/sarama"
)

var brokers = os.Args[1:]

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect[T any](actual, expected T) {
	if !reflect.DeepEqual(actual, expected) {
		panic(fmt.Sprintf("expected %v, but got %v", expected, actual))
	}
}

func config() *sarama.Config {
	config := sarama.NewConfig()
	config.Version = sarama.V2_1_0_0
	config.Producer.Return.Successes = true
	config.Consumer.Offsets.Initial = sarama.OffsetOldest
	config.Consumer.Offsets.Retention = 24 * time.Hour // Or it sends OffsetCommit v1, which Kafka 4 dropped.
	return config
}

func send(codec sarama.CompressionCodec, value string) {
	config := config()
	config.Producer.Compression = codec
	producer := must(sarama.NewSyncProducer(brokers, config))
	key := sarama.StringEncoder("one key, so one order")
	check(producer.SendMessages([]*sarama.ProducerMessage{{Topic: "orders", Key: key, Value: sarama.StringEncoder(value)}}))
	check(producer.Close())
}

// A collector hands on every value of its claims.
type collector chan string

func (collector) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (collector) Cleanup(sarama.ConsumerGroupSession) error { return nil }
func (values collector) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for message := range claim.Messages() {
		session.MarkMessage(message, "")
		values <- string(message.Value)
	}
	return nil
}

func read(count int) (values []string) {
	group := must(sarama.NewConsumerGroup(brokers, "readers", config()))
	session, leave := context.WithCancel(context.Background())
	arriving := make(collector, 100)
	go func() {
		check(group.Consume(session, []string{"orders"}, arriving))
		close(arriving)
	}()
	for value := range arriving {
		if values = append(values, value); len(values) == count {
			leave()
		}
	}
	leave()
	check(group.Close())
	return values
}

func produceAndReadInAGroup() {
	var sent []string
	for codec := sarama.CompressionNone; codec <= sarama.CompressionLZ4; codec++ {
		sent = append(sent, strings.Repeat(codec.String(), 100))
		send(codec, sent[codec])
	}
	expect(read(len(sent)), sent)

	send(sarama.CompressionNone, "later")
	expect(read(1), []string{"later"})
}

func administer(admin sarama.ClusterAdmin) {
	check(admin.CreatePartitions("orders", 4, nil, false))
	expect(len(must(admin.DescribeTopics([]string{"orders"}))[0].Partitions), 4)

	hour := "3600000"
	check(admin.AlterConfig(sarama.TopicResource, "orders", map[string]*string{"retention.ms": &hour}, false))
	// The admin's own method sends DescribeConfigs v0, which Kafka 4 dropped.
	retention := sarama.ConfigResource{Type: sarama.TopicResource, Name: "orders", ConfigNames: []string{"retention.ms"}}
	request := sarama.DescribeConfigsRequest{Version: 1, Resources: []*sarama.ConfigResource{&retention}}
	controller := must(must(sarama.NewClient(brokers, config())).Controller())
	expect(must(controller.DescribeConfigs(&request)).Resources[0].Configs[0].Value, hour)

	expect(must(admin.ListConsumerGroups()), map[string]string{"readers": "consumer"})
	expect(must(admin.DescribeConsumerGroups([]string{"readers"}))[0].State, "Empty")

	check(admin.DeleteTopic("orders"))
	expect(must(admin.DescribeTopics([]string{"orders"}))[0].Err, sarama.ErrUnknownTopicOrPartition)
}

func main() {
	admin := must(sarama.NewClusterAdmin(brokers, config()))
	check(admin.CreateTopic("orders", &sarama.TopicDetail{NumPartitions: 3, ReplicationFactor: 1}, false))
	produceAndReadInAGroup()
	administer(admin)
	fmt.Println("Sarama passed")
}
