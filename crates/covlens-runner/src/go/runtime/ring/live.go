package ring

// CovlensEnd is called as the function main returns.
var CovlensEnd = func() {}

// CovlensTake clears the slots of a file that are set, and appends them, counted from base.
//
//go:norace
func CovlensTake(slots []int, firstSlot, probeCount, base int) []int {
	hits := CovlensMemory.Hits[firstSlot : firstSlot+probeCount]
	for probe := 0; probe < len(hits); probe++ {
		if hits[probe] != 0 {
			hits[probe] = 0
			slots = append(slots, base+probe)
		}
	}
	return slots
}
