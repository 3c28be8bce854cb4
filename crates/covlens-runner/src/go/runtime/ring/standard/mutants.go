// The switches of mutants. A mutant's number is also its slot, which a survey sets where the
// mutant would have made a difference.

package ring

import "syscall"

const covlensNoLimit = 1<<64 - 1

var (
	// CovlensMutant is the one that is on.
	CovlensMutant = -1
	// CovlensWatched is set for the mutant that is on, or in a survey for all.
	CovlensWatched [covlensCapacity]byte

	// Passes of loops and of mutants. Goroutines may lose some, which does no harm.
	covlensSteps     uint64
	covlensStepLimit uint64 = covlensNoLimit
)

// This runs before any package that has a switch is initialised.
func init() {
	run := CovlensStart()
	if run == nil || !run.Switched {
		return
	}
	order := covlensReadStart(run.Folder + "/order")
	if mutant := covlensField(order, "mutant"); mutant != "" {
		CovlensMutant = int(covlensNumber(mutant))
		CovlensWatched[CovlensMutant] = 1
	} else if survey := covlensField(order, "survey"); survey != "" {
		run.Surveys = true
		count := int(covlensNumber(survey))
		for mutant := 0; mutant < count; mutant++ {
			CovlensWatched[mutant] = 1
		}
		CovlensLoad("mutants", "", 0, count)
	}
	// The steps of child processes have not been measured.
	if limit, isSet := syscall.Getenv("COVLENS_SET_UP_STEPS"); isSet {
		syscall.Unsetenv("COVLENS_SET_UP_STEPS")
		CovlensAllowSteps(covlensNumber(limit))
	}
}

func covlensNumber(digits string) (number uint64) {
	for _, digit := range digits {
		number = 10*number + uint64(digit-'0')
	}
	return number
}

// CovlensStep starts the body of each loop.
//
//go:norace
func CovlensStep() {
	covlensSteps++
	if covlensSteps > covlensStepLimit {
		covlensReportExcess()
	}
}

//go:noinline
//go:norace
func covlensReportExcess() {
	covlensStepLimit = covlensNoLimit
	CovlensWrite("note\tendless\n")
}

// CovlensAllowSteps sets a new limit, or with 0 none. It returns the steps taken so far.
//
//go:norace
func CovlensAllowSteps(more uint64) uint64 {
	covlensStepLimit = covlensSteps + more
	if more == 0 {
		covlensStepLimit = covlensNoLimit
	}
	return covlensSteps
}

// CovlensMeet is called where a watched mutant is passed. It returns 1 if the mutant is on.
//
//go:noinline
//go:norace
func CovlensMeet(mutant int) uint {
	CovlensStep()
	if mutant == CovlensMutant {
		return 1
	}
	CovlensMemory.Hits[mutant] = 1
	return 0
}

// CovlensSee stands in for CovlensMeet in a survey, if it is known whether the mutant matters.
//
//go:noinline
//go:norace
func CovlensSee(mutant int, differs bool) uint {
	CovlensStep()
	if differs {
		CovlensMemory.Hits[mutant] = 1
	}
	return 0
}

// CovlensOn is CovlensMeet for a mutant that may not be watched.
func CovlensOn(mutant int) uint {
	if CovlensWatched[mutant] == 0 {
		return 0
	}
	return CovlensMeet(mutant)
}

// covlensNoteWrite is for a file that the program creates. Each trial has its own TMPDIR.
func covlensNoteWrite(path string) {
	run, context := CovlensContext()
	temporary, _ := syscall.Getenv("TMPDIR")
	if run.Surveys && !covlensHasPrefix(path, temporary+"/") && !covlensHasPrefix(path, run.Folder) {
		CovlensWrite("note\twrites " + context + "\n")
	}
}
