// Must preserve: the cgo preamble, embedded sources, directives, and allocation counts.
package main

// static int twice(int n) { return 2 * n; }
import "C"

import (
	_ "embed"
	"fmt"
	"runtime"
	"testing"
	_ "unsafe"
)

//go:embed cgo_embed_and_directives.go
var ownSource string

//go:linkname nanotime runtime.nanotime
func nanotime() int64

//go:nosplit
func sum(values *[2]int) int { return values[0] + values[1] }

func relocated() (string, int) {
//line /elsewhere/grammar.y:70
	_, file, line, _ := runtime.Caller(0)
	return file, line
}

func main() {
	allocations := testing.AllocsPerRun(10, func() { sum(&[2]int{1, 2}) })
	fmt.Println(C.twice(4) > 7 && nanotime() > 0, len(ownSource), allocations)
	fmt.Println(relocated())
}
