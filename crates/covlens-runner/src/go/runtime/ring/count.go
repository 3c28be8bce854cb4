//go:build !race
// +build !race

package ring

import "sync/atomic"

// CovlensStores says whether a statement's probe may store to the memory itself.
const CovlensStores = !covlensCounting

func covlensCount(slot int) {
	if covlensCounts != nil {
		atomic.AddUint64(&covlensCounts[slot], 1)
	}
}
