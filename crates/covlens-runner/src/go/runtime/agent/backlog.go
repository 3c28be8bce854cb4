package agent

import "sync"

// Past either, neighbours are joined. That blurs when hits came, and loses none.
const (
	mostSlices = 64
	mostHits   = 1000000
)

// backlog holds the hits that the server has not yet acknowledged.
type backlog struct {
	lock    sync.Mutex
	slices  []slice
	takenAt int64
	serial  int64
}

type slice struct {
	from, to, serial int64
	slots            []int
}

type report struct {
	Sent     int64         `json:"sent"`
	Exchange []int64       `json:"exchange,omitempty"`
	Slices   []sliceOnWire `json:"slices"`
	// The serial number of the last slice.
	through int64
}

type sliceOnWire struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
	Gaps []int `json:"gaps"`
}

func (b *backlog) collect() {
	b.lock.Lock()
	defer b.lock.Unlock()
	from := b.takenAt
	b.takenAt = now()
	slots := takeSlots()
	if len(slots) == 0 {
		return
	}
	b.serial++
	b.slices = append(b.slices, slice{from, now(), b.serial, slots})
	for b.isTooLong() {
		b.joinClosest()
	}
}

func (b *backlog) isTooLong() bool {
	count := 0
	for _, slice := range b.slices {
		count += len(slice.slots)
	}
	return len(b.slices) > mostSlices || len(b.slices) > 1 && count > mostHits
}

func (b *backlog) joinClosest() {
	span := func(index int) int64 { return b.slices[index].to - b.slices[index-1].from }
	closest := 1
	for index := 2; index < len(b.slices); index++ {
		if span(index) < span(closest) {
			closest = index
		}
	}
	earlier, later := b.slices[closest-1], b.slices[closest]
	b.slices[closest-1] = slice{earlier.from, later.to, later.serial, union(earlier.slots, later.slots)}
	b.slices = append(b.slices[:closest], b.slices[closest+1:]...)
}

func union(first, second []int) []int {
	var joined []int
	for len(first) > 0 && len(second) > 0 {
		if second[0] < first[0] {
			first, second = second, first
		}
		if first[0] != second[0] {
			joined = append(joined, first[0])
		}
		first = first[1:]
	}
	return append(append(joined, first...), second...)
}

func (b *backlog) report() report {
	b.lock.Lock()
	defer b.lock.Unlock()
	slices := make([]sliceOnWire, len(b.slices))
	for index, slice := range b.slices {
		gaps := make([]int, len(slice.slots))
		previous := 0
		for position, slot := range slice.slots {
			gaps[position], previous = slot-previous, slot
		}
		slices[index] = sliceOnWire{slice.from, slice.to, gaps}
	}
	return report{Sent: now(), Slices: slices, through: b.serial}
}

func (b *backlog) forget(through int64) {
	b.lock.Lock()
	defer b.lock.Unlock()
	for len(b.slices) > 0 && b.slices[0].serial <= through {
		b.slices = b.slices[1:]
	}
}
