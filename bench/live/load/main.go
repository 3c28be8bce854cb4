// Posts one body over several connections for a while, and prints the requests per second.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const connections = 8

func main() {
	address := flag.String("address", "", "what to call")
	duration := flag.Duration("duration", time.Second, "for how long")
	flag.Parse()
	body, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}}
	var count atomic.Int64
	var group sync.WaitGroup
	started := time.Now()
	for connection := 0; connection < connections; connection++ {
		group.Add(1)
		go func() {
			defer group.Done()
			for time.Since(started) < *duration {
				call(client, *address, body)
				count.Add(1)
			}
		}()
	}
	group.Wait()
	fmt.Println(float64(count.Load()) / time.Since(started).Seconds())
}

func call(client *http.Client, address string, body []byte) {
	response, err := client.Post(address, "text/plain", bytes.NewReader(body))
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != http.StatusOK {
		log.Fatal(response.Status, err)
	}
}
