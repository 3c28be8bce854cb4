// Package agent hands a program's hits to the covlens server. It keeps to the syntax of old Go, and
// touches nothing that the program shares, such as the default client or the standard logger.
package agent

import (
	"fmt"
	"net"
	"os"
	"sort"
	"time"
)

const sliceLength = 100 * time.Millisecond

// Each module of the program has probes of its own.
type module struct {
	take  func(slots []int, firstSlot, probeCount, base int) []int
	end   *func()
	files []file
}

type file struct {
	firstSlot, probeCount, firstSlotInRecord int
}

var hits = backlog{takenAt: now()}

func init() {
	// Under `covlens run`, the hits are that run's.
	if os.Getenv("COVLENS_RUN") != "" {
		return
	}
	go func() {
		for range time.NewTicker(sliceLength).C {
			hits.collect()
		}
	}()

	if address := os.Getenv("COVLENS_LISTEN"); address != "" {
		listener, err := net.Listen("tcp", address)
		if err == nil {
			go serve(listener)
			return
		}
		warn("%v; pushing hits instead", err)
	}
	pusher := newPusher()
	go pusher.pushRegularly()
	for _, module := range modules {
		*module.end = pusher.pushAtEnd
	}
}

// takeSlots returns those that were reached since the last call, in ascending order.
func takeSlots() []int {
	var slots []int
	for _, module := range modules {
		for _, file := range module.files {
			slots = module.take(slots, file.firstSlot, file.probeCount, file.firstSlotInRecord)
		}
	}
	sort.Ints(slots)
	return slots
}

func now() int64 {
	return time.Now().UnixNano() / int64(time.Millisecond)
}

func warn(format string, arguments ...interface{}) {
	fmt.Fprintf(os.Stderr, "covlens: "+format+"\n", arguments...)
}
