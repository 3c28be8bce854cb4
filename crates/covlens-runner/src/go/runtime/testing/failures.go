// Why and where a test failed. See turns.go for the reason behind go:norace.

package testing

import (
	"container/ring"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const covlensMessageLimit = 8 << 10

// All of its text is escaped for the log.
type covlensFailure struct {
	// What was logged last, which explains a failure or a skip that follows.
	lastLog    string
	complaints string
	frameLines string
}

func covlensEscape(text string) string {
	if len(text) > covlensMessageLimit {
		text = text[:covlensMessageLimit] + "..."
	}
	return ring.CovlensEscape(strings.TrimSpace(text))
}

//go:norace
func (failure *covlensFailure) message(outcome string) string {
	switch {
	case outcome == "passed":
		return ""
	case failure.complaints == "":
		return failure.lastLog
	}
	return failure.complaints
}

//go:norace
func (c *common) covlensLog(text string) {
	if c.covlens != nil {
		text = covlensEscape(text)
		covlensLock()
		c.covlens.lastLog = text
		covlensUnlock()
	}
}

func (c *common) covlensFail() {
	if c.covlens == nil {
		return
	}
	// Fail calls itself for each parent, but only the subtest is where the failure lies.
	const failsCaller = 2
	caller, _, _, _ := runtime.Caller(failsCaller)
	if runtime.FuncForPC(caller).Name() != "testing.(*common).Fail" {
		c.covlens.fail("", c.covlens.stack())
	}
}

// fail takes what was logged last, unless it is given a complaint.
//
//go:norace
func (test *covlensTest) fail(complaint, frameLines string) {
	covlensLock()
	defer covlensUnlock()
	if covlensHasWaited && test.complaints == "" {
		ring.CovlensWrite(covlensFailureNote)
	}
	if complaint == "" {
		complaint, test.lastLog = test.lastLog, ""
	}
	if test.complaints == "" {
		test.complaints = complaint
	} else if complaint != "" && len(test.complaints) < covlensMessageLimit {
		test.complaints += `\n` + complaint
	}
	if test.frameLines == "" {
		test.frameLines = frameLines
	}
}

func (test *covlensTest) failByPanic(value any) {
	test.fail(covlensEscape(fmt.Sprint("panic: ", value)), test.stack())
}

// covlensPanic is for a panic that is about to end the process.
//
//go:norace
func (c *common) covlensPanic(value any) {
	if c.covlens == nil {
		return
	}
	c.covlens.failByPanic(value)
	for ; c != nil && c.covlens != nil; c = c.parent {
		c.covlens.end("failed", time.Since(c.covlens.began))
	}
	covlensEndSessionBecause("a panic")
}

// stack returns the log's lines for the calling goroutine's frames, outermost first.
//
//go:norace
func (test *covlensTest) stack() (lines string) {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		place := covlensEscape(frame.File) + "\t" + strconv.Itoa(frame.Line)
		lines = "frame\t" + test.context + "\t" + place + "\n" + lines
	}
	return lines
}
