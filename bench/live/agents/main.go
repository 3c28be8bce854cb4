// Plays many agents that each report once a second, and repeat what the server has not acknowledged.
// It prints the latencies, and the slots that were sent.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"log"
	"math/rand"
	"net/http"
	"os"
	"sort"
	"sync"
	"time"
)

var (
	address = flag.String("address", "", "where reports go, with their token")
	agents  = flag.Int("agents", 500, "how many report")
	seconds = flag.Int("seconds", 30, "for how long")
	slots   = flag.Int("slots", 1000, "how many the deployment has")
	first   = flag.Int("first", 0, "the first slot that only one report has")
)

// Each slice has the slots of a busy service's usual work, and each report one that no other has.
const (
	slicesPerReport = 10
	usualSlots      = 200
)

type slice struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
	Gaps []int `json:"gaps"`
}

type tally struct {
	lock         sync.Mutex
	Milliseconds []float64
	Failures     int
	Slots        []int
}

func main() {
	flag.Parse()
	if *first < usualSlots || *first+*agents**seconds > *slots {
		log.Fatal("the deployment has too few slots")
	}
	var result tally
	var group sync.WaitGroup
	for number := 0; number < *agents; number++ {
		group.Add(1)
		go func(number int) {
			defer group.Done()
			play(number, &result)
		}(number)
	}
	group.Wait()
	sort.Float64s(result.Milliseconds)
	if err := json.NewEncoder(os.Stdout).Encode(&result); err != nil {
		log.Fatal(err)
	}
}

func play(number int, result *tally) {
	client := &http.Client{Transport: &http.Transport{}, Timeout: 30 * time.Second}
	time.Sleep(time.Duration(rand.New(rand.NewSource(int64(number))).Int63n(int64(time.Second))))
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	var pending []slice
	for second := 0; second < *seconds || len(pending) > 0; second++ {
		own := *first + second**agents + number
		if second < *seconds {
			pending = append(pending, slicesWith(own)...)
		}
		started := time.Now()
		isStored := send(client, pending)

		result.lock.Lock()
		if second < *seconds {
			result.Slots = append(result.Slots, own)
		}
		if isStored {
			pending = nil
			result.Milliseconds = append(result.Milliseconds, time.Since(started).Seconds()*1000)
		} else {
			result.Failures++
		}
		result.lock.Unlock()
		<-ticker.C
	}
}

func slicesWith(own int) []slice {
	now := time.Now().UnixMilli()
	slices := make([]slice, slicesPerReport)
	for index := range slices {
		gaps := make([]int, usualSlots)
		for position := range gaps[1:] {
			gaps[position+1] = 1
		}
		to := now - int64(index)*100
		slices[index] = slice{to - 100, to, gaps}
	}
	slices[0].Gaps = append(slices[0].Gaps, own-(usualSlots-1))
	return slices
}

func send(client *http.Client, slices []slice) bool {
	body, err := json.Marshal(map[string]any{"sent": time.Now().UnixMilli(), "slices": slices})
	if err != nil {
		log.Fatal(err)
	}
	response, err := client.Post(*address, "application/json", bytes.NewReader(body))
	if err != nil {
		return false
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err == nil && response.StatusCode == http.StatusOK
}
