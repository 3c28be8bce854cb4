// This file joins testing/internal/testdeps, whose logger has to share its place with ours.

package testdeps

import (
	"container/ring"
	"internal/testlog"
)

func covlensSetLogger(logger testlog.Interface) {
	ring.CovlensSetLogger(logger)
}
