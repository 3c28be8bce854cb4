// The life of a test. This file joins the testing package, and the binary splices calls to it into
// that package's own files. See turns.go for the reason behind go:norace.

package testing

import (
	"container/ring"
	"os"
	"strconv"
	"time"
)

type covlensTest struct {
	context string
	home    string
	began   time.Time
	// The test that is waiting for this one to end or to turn parallel.
	caller *covlensTest
	// Why its own code is not running: a subtest is, or it is paused or over.
	holds       int
	nextRunning *covlensTest
	isOver      bool
	// Only on a warm stage for mutants.
	steps, stepLimit uint64
	covlensFailure
}

var (
	// Nil unless this process reports tests.
	covlensRun          *ring.CovlensRun
	covlensPackage      string
	covlensSessionStart time.Time
	covlensTestCount    int
	covlensExample      *covlensTest
)

func (m *M) covlensBeginSession() {
	// The go command sees these reads, so a result that it caches holds for this run alone.
	os.Getenv("COVLENS_RUN")
	os.Getenv("COVLENS_CONTEXT")
	run := ring.CovlensStart()
	if run == nil || covlensIsPartOfTest || *isFuzzWorker {
		return
	}
	covlensRun, covlensPackage, covlensSessionStart = run, m.deps.ImportPath(), time.Now()
	if covlensPackage == "" {
		covlensPackage = "command-line-arguments"
	}
	if !covlensIsPartOfSetUp {
		ring.CovlensWrite("worker\n")
		m.covlensExclude()
		if run.Selective {
			m.covlensLeaveOut()
		} else if run.Switched {
			m.covlensTakeOrder()
		}
	}
	ring.CovlensWrite("session\n")
	os.Rename(covlensMarker(run, run.Name, covlensUnstarted), covlensMarker(run, run.Name, covlensTesting))
}

func covlensEndSession() {
	if covlensRun == nil {
		return
	}
	os.Remove(covlensMarker(covlensRun, covlensRun.Name, covlensTesting))
	if shouldFailFast() {
		covlensEndSessionBecause("-failfast")
	} else {
		ring.CovlensWrite("session-end\t\n")
	}
}

func covlensEndSessionBecause(cause string) {
	if covlensRun != nil {
		ring.CovlensWrite("session-end\t" + cause + " ended the tests of " + covlensPackage + "\n")
	}
}

//go:norace
func covlensBegin(name, home string, caller *covlensTest) *covlensTest {
	id := covlensEscape(covlensPackage + "." + name)
	covlensLock()
	defer covlensUnlock()
	// Tests that a test runs through RunTests count for the outer one.
	if caller == nil && covlensRunning != nil {
		return nil
	}
	covlensTestCount++
	test := &covlensTest{context: covlensRun.Name + "." + strconv.Itoa(covlensTestCount)}
	test.home, test.began, test.caller = home, time.Now(), caller
	test.stepLimit = covlensStepLimitOf(name)
	caller.hold(+1)
	test.hold(0)
	now := strconv.FormatInt(test.began.UnixNano(), 10)
	lines := "test\t" + test.context + "\t" + now + "\t" + id + "\n"
	if home != "" {
		lines += "home\t" + test.context + "\t" + home + "\n"
	}
	covlensSwitch(lines)
	return test
}

//go:norace
func (test *covlensTest) end(outcome string, duration time.Duration) {
	covlensLock()
	defer covlensUnlock()
	if test == nil || test.isOver {
		return
	}
	test.isOver = true
	test.hold(+1)
	test.caller.hold(-1)
	microseconds := strconv.FormatInt(max(duration.Microseconds(), 0), 10)
	result := "result\t" + test.context + "\t" + outcome + "\t" + microseconds
	notes := test.lastingLine() + test.stepsLine()
	covlensSwitch(notes + result + "\t" + test.message(outcome) + "\n" + test.frameLines)
}

func (c *common) covlensBegin(function any) {
	switch {
	case covlensIsPartOfTest && c.level == 1:
		covlensReportBorrowed(c.name, function)
	case covlensRun == nil || c.parent == nil:
	case c.covlensIsBubble():
		c.covlens = c.parent.covlens
	case c.parent.covlens != nil:
		c.covlens = covlensBegin(c.name, c.parent.covlens.home, c.parent.covlens)
	case c.parent.parent == nil:
		c.covlens = covlensBegin(c.name, covlensHome(c.name, function), nil)
	}
}

// synctest runs a part of a test under a T of its own.
func (c *common) covlensIsBubble() bool {
	return c.parent != nil && c.name == c.parent.name
}

func (c *common) covlensEnd() {
	if c.covlens == nil || c.covlensIsBubble() {
		return
	}
	outcome := "passed"
	if c.Failed() {
		outcome = "failed"
	} else if c.Skipped() {
		outcome = "skipped"
	}
	c.covlens.end(outcome, c.duration)
}

// covlensPause is for a test that waits for its parallel subtests.
//
//go:norace
func (c *common) covlensPause() {
	if c.covlens != nil {
		covlensLock()
		defer covlensUnlock()
		c.covlens.hold(+1)
		covlensSwitch("")
	}
}

// covlensDetach is for a test that turns parallel, which lets its caller go on.
//
//go:norace
func (c *common) covlensDetach() {
	if test := c.covlens; test != nil {
		covlensLock()
		defer covlensUnlock()
		test.hold(+1)
		test.caller.hold(-1)
		test.caller = nil
		covlensSwitch("")
	}
}

//go:norace
func (c *common) covlensResume() {
	if c.covlens != nil {
		waitingSince := time.Now()
		covlensLock()
		defer covlensUnlock()
		covlensAwaitTurn()
		c.covlens.hold(-1)
		covlensSwitch("")
		c.duration -= time.Since(waitingSince)
	}
}

func covlensBeginExample(example InternalExample) {
	if covlensRun != nil {
		covlensExample = covlensBegin(example.Name, covlensHome(example.Name, example.F), nil)
	}
}

func covlensEndExample(mismatch string, finished bool, recovered any, duration time.Duration) {
	switch {
	case covlensExample == nil:
	case !finished || recovered != nil:
		covlensExample.failByPanic(recovered)
		covlensExample.end("failed", duration)
		covlensEndSessionBecause("a panic")
	case mismatch != "":
		covlensExample.fail(covlensEscape(mismatch), "")
		covlensExample.end("failed", duration)
	default:
		covlensExample.end("passed", duration)
	}
}
