// Keeps track of which tests are running, and lets parallel ones take turns.
//
// The race detector must see neither this state nor its lock: the first would cause reports, and
// the second would hide races between tests. So functions that touch the state are go:norace, and
// it holds no map or slice, since the runtime reports the use of those on its own.

package testing

import (
	"container/ring"
	"internal/race"
	"sync"
	"time"
)

// A test gets its turn anyway once the running ones seem to be waiting for it.
const (
	covlensPatienceWhenIdle = 10 * time.Second
	covlensPatienceWhenBusy = 60 * time.Second
)

const covlensStallNote = "note\tparallel Go tests stalled or ran short of time when taking turns, " +
	"so some overlapped and share their hits. If they need to, pass --keep-parallel\n"

const covlensFailureNote = "note\ta Go test failed after parallel tests had to take turns. " +
	"If they wait for each other, pass --keep-parallel\n"

var (
	covlensMutex    sync.Mutex
	covlensTurnFree = sync.NewCond(&covlensMutex)
	// The tests whose own code is running.
	covlensRunning *covlensTest
	// Whether any test has had to wait for its turn.
	covlensHasWaited bool
	// When a test last started or stopped running, and when a probe was last seen to fire.
	covlensLastChange, covlensLastHit time.Time
)

func covlensLock() {
	race.Disable()
	covlensMutex.Lock()
}

func covlensUnlock() {
	covlensMutex.Unlock()
	race.Enable()
}

// hold stops crediting a test, or with a negative change undoes that. It needs the lock.
//
//go:norace
func (test *covlensTest) hold(change int) {
	if test == nil {
		return
	}
	test.holds += change
	link := &covlensRunning
	for *link != nil && *link != test {
		link = &(*link).nextRunning
	}
	if *link == nil && test.holds == 0 {
		*link, test.nextRunning = test, nil
	} else if *link == test && test.holds != 0 {
		*link = test.nextRunning
	}
}

// covlensSwitch writes some lines, and credits the running tests from now on. It needs the lock.
//
//go:norace
func covlensSwitch(lines string) {
	if covlensRun.Switched {
		covlensSwitchSteps()
	}
	ring.CovlensEnter(covlensRunningContexts(), lines)
	covlensLastChange = time.Now()
	covlensLastHit = covlensLastChange
	if covlensRunning == nil {
		covlensTurnFree.Signal()
	}
}

//go:norace
func covlensRunningContexts() (contexts string) {
	for test := covlensRunning; test != nil; test = test.nextRunning {
		if contexts != "" {
			contexts += " "
		}
		contexts += test.context
	}
	return contexts
}

// covlensAwaitTurn needs the lock, and lets go of it while it waits.
//
//go:norace
func covlensAwaitTurn() {
	for covlensRunning != nil && !covlensRun.KeepParallel {
		if covlensIsStalled() || covlensIsShortOfTime() {
			ring.CovlensWrite(covlensStallNote)
			return
		}
		covlensHasWaited = true
		alarm := time.AfterFunc(time.Second, covlensWakeAll)
		covlensTurnFree.Wait()
		alarm.Stop()
	}
}

// Taking turns is slower, and should not be what makes the tests time out.
func covlensIsShortOfTime() bool {
	return *timeout > 0 && time.Since(covlensSessionStart) > *timeout/2
}

func covlensWakeAll() {
	covlensLock()
	covlensTurnFree.Broadcast()
	covlensUnlock()
}

//go:norace
func covlensIsStalled() bool {
	if time.Since(covlensLastHit) > time.Second && ring.CovlensEnter(covlensRunningContexts(), "") {
		covlensLastHit = time.Now()
	}
	return time.Since(covlensLastHit) > covlensPatienceWhenIdle ||
		time.Since(covlensLastChange) > covlensPatienceWhenBusy
}
