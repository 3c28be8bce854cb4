//go:build race
// +build race

package ring

// The race detector takes an atomic operation for synchronisation, which would hide races.
//
//go:norace
func covlensCount(slot int) {
	if covlensCounts != nil {
		covlensCounts[slot]++
	}
}
