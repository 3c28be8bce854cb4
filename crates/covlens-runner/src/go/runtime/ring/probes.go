// The probes of covlens, and the memory that they store to.
//
// These files join container/ring, because a package has to exist on disk to be vetted, and that
// one imports nothing and is not imported by the rest of the standard library. A mirror gets a
// copy in each module, so they keep to the syntax of the oldest Go.

package ring

import "unsafe"

// Twice the largest page of any system.
const covlensMargin = 1 << 17

// CovlensMemory has the log's .hits file mapped over it, so a probe is one store to a fixed address,
// and is safe before any initialiser has run. The margins leave room to map whole pages.
var CovlensMemory struct {
	_      [0]uint64
	before [covlensMargin]byte
	Hits   [covlensCapacity]byte
	_      [covlensMargin]byte
}

// Nil unless this run counts hits.
var covlensCounts *[covlensCapacity]uint64

type covlensFile struct {
	firstSlot, endSlot int
	next               *covlensFile
}

var covlensFiles *covlensFile

// CovlensHit is the probe before a statement, where a plain store will not do. Inlined, it would
// stand at the return address of the call before it, and runtime.FuncForPC would name it there.
//
//go:noinline
//go:norace
//go:nosplit
func CovlensHit(slot int) {
	CovlensMemory.Hits[slot] = 1
	if covlensCounting {
		covlensCount(slot)
	}
}

// CovlensPass is the probe within an expression.
//
//go:norace
//go:nosplit
func CovlensPass(slot int) int {
	CovlensMemory.Hits[slot] = 1
	if covlensCounting {
		covlensCount(slot)
	}
	return 0
}

// CovlensSlot is the probe after an expression.
type CovlensSlot int

// Pass hands on the expression's value.
//
//go:norace
func (slot CovlensSlot) Pass(value interface{}) interface{} {
	CovlensHit(int(slot))
	return value
}

// CovlensLoad announces a source. Its path comes escaped, and its first slot is a multiple of 8.
//
//go:norace
func CovlensLoad(path, code string, firstSlot, probeCount int) int {
	if CovlensStart() != nil {
		covlensFiles = &covlensFile{firstSlot, firstSlot + probeCount, covlensFiles}
		place := covlensDecimal(probeCount) + "\t" + covlensDecimal(firstSlot+covlensSlotShift)
		CovlensWrite("load\t" + path + "\t" + code + "\t" + place + "\n")
	}
	return 0
}

// CovlensSkip announces a source that had to be compiled without its probes.
func CovlensSkip(path, _ string, _, _ int) int {
	if CovlensStart() != nil {
		CovlensWrite("unobserved\t" + path + "\t1\tits package does not compile with probes\n")
	}
	return 0
}

// covlensTakeHits clears the slots that are set, and returns their numbers, each after a space.
//
//go:norace
func covlensTakeHits() (numbers []byte) {
	for file := covlensFiles; file != nil; file = file.next {
		for word := file.firstSlot; word < file.endSlot; word += 8 {
			if *(*uint64)(unsafe.Pointer(&CovlensMemory.Hits[word])) == 0 {
				continue
			}
			for slot := word; slot < word+8; slot++ {
				if CovlensMemory.Hits[slot] != 0 {
					CovlensMemory.Hits[slot] = 0
					numbers = covlensAppendDecimal(append(numbers, ' '), slot+covlensSlotShift)
				}
			}
		}
	}
	return numbers
}
