//go:build race
// +build race

package ring

// CovlensStores is false, since the race detector would report stores in the program's own code.
const CovlensStores = false

// The race detector takes an atomic operation for synchronisation, which would hide races.
//
//go:norace
func covlensCount(slot int) {
	if covlensCounts != nil {
		covlensCounts[slot]++
	}
}
