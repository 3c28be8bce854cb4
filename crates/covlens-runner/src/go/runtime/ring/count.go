//go:build !race
// +build !race

package ring

import "sync/atomic"

func covlensCount(slot int) {
	if covlensCounts != nil {
		atomic.AddUint64(&covlensCounts[slot], 1)
	}
}
