// Carries out the order of a warm stage: which tests to run, and how many steps each may take.
// See turns.go for the reason behind go:norace.

package testing

import (
	"container/ring"
	"os"
	"slices"
	"strconv"
	"strings"
)

// These go by escaped names, and do not change once tests have begun.
var (
	// For each top-level test to run, and each test within it.
	covlensStepLimits = map[string]uint64{}
	// The tests of whose subtests only the rows are to run.
	covlensTables = map[string]bool{}
	covlensRows   = map[string]bool{}
)

var (
	// The test that steps count for, and how many there had been when it took over.
	covlensStepper     *covlensTest
	covlensStepsBefore uint64
	// The steps that counted for no test.
	covlensOtherSteps uint64
)

func (m *M) covlensTakeOrder() {
	order, _ := os.ReadFile(covlensRun.Folder + "/order")
	prefix := ring.CovlensEscape(covlensPackage) + "."
	ranks := make(map[string]int)
	for rank, line := range strings.Split(string(order), "\n") {
		fields := strings.Split(line, "\t")
		name, isOurs := strings.CutPrefix(fields[len(fields)-1], prefix)
		switch {
		case !isOurs:
		case fields[0] == "table":
			covlensTables[name] = true
		case fields[0] == "row":
			covlensRows[name] = true
		case fields[0] == "test":
			name, _, _ = strings.Cut(name, "/")
			covlensStepLimits[name], _ = strconv.ParseUint(fields[1], 10, 64)
			ranks[name] = rank + 1
		}
	}
	m.tests = covlensRanked(m.tests, func(it InternalTest) int { return ranks[it.Name] })
	m.examples = covlensRanked(m.examples, func(it InternalExample) int { return ranks[it.Name] })
	m.fuzzTargets = covlensRanked(m.fuzzTargets, func(it InternalFuzzTarget) int { return ranks[it.Name] })
}

// covlensRanked leaves out the tests of rank 0.
func covlensRanked[Test any](tests []Test, rank func(Test) int) []Test {
	tests = covlensWithout(tests, func(it Test) bool { return rank(it) == 0 })
	slices.SortStableFunc(tests, func(a, b Test) int { return rank(a) - rank(b) })
	return tests
}

// covlensStart returns what is to run in the place of the test's function.
func (t *T) covlensStart(function func(*T)) func(*T) {
	isRow := len(covlensTables) > 0 && t.parent != nil && !t.covlensIsBubble() &&
		covlensTables[ring.CovlensEscape(t.parent.name)]
	if isRow && !covlensRows[ring.CovlensEscape(t.name)] {
		return func(*T) {}
	}
	t.covlensBegin(function)
	return function
}

func covlensStepLimitOf(name string) uint64 {
	topLevel, _, _ := strings.Cut(name, "/")
	return covlensStepLimits[topLevel]
}

// covlensSwitchSteps starts a new count for the test that runs from now on. It needs the lock.
//
//go:norace
func covlensSwitchSteps() {
	var limit uint64
	if covlensRunning != nil {
		limit = covlensRunning.stepLimit
	}
	steps := ring.CovlensAllowSteps(limit)
	if covlensStepper != nil {
		covlensStepper.steps += steps - covlensStepsBefore
	} else {
		covlensOtherSteps += steps - covlensStepsBefore
	}
	covlensStepper, covlensStepsBefore = covlensRunning, steps
}

// stepsLine tells a survey of the test's steps, and of those outside of tests. It needs the lock.
//
//go:norace
func (test *covlensTest) stepsLine() string {
	if !covlensRun.Surveys {
		return ""
	}
	covlensSwitchSteps()
	counts := strconv.FormatUint(test.steps, 10) + " " + strconv.FormatUint(covlensOtherSteps, 10)
	return "note\tsteps " + test.context + " " + counts + "\n"
}
