// Debian's kafka-go, 0.2.1, writes only the record format that Kafka 4 dropped. It must fail, not hang.
// Usage: go run kafka-go.go BOOTSTRAP
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/segmentio/kafka-go"
)

func main() {
	connection, err := kafka.DialLeader(context.Background(), "tcp", os.Args[1], "orders", 0)
	if err != nil {
		log.Fatal(err)
	}
	if end, err := connection.ReadLastOffset(); err != nil || end != 0 {
		log.Fatal("the end of an empty log: ", end, err)
	}
	if _, err = connection.Write([]byte("old")); err == nil {
		log.Fatal("a record in the old format was accepted")
	}
	fmt.Println("refused:", err)
}
