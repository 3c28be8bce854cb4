// Finds out who started this test program. One may start another, most often itself.

package testing

import (
	"container/ring"
	"os"
	"strconv"
)

// The stages of a test program, each shown by a marker in the run's folder.
const (
	// It is still in an initialiser or in TestMain, or died there.
	covlensUnstarted = ".unstarted"
	covlensTesting   = ".testing"
)

var (
	// A test started this program, whose own tests are then neither reported nor left out.
	covlensIsPartOfTest bool
	// Another test program started this one before its own tests, and may need all that it does.
	covlensIsPartOfSetUp bool
)

func init() {
	run := ring.CovlensStart()
	if run == nil {
		return
	}
	// A child that os/exec did not start inherits no context.
	parent := "go-" + strconv.Itoa(os.Getppid()) + "-0"
	parentIsTesting := ring.CovlensExists(covlensMarker(run, parent, covlensTesting))
	covlensIsPartOfTest = run.Inherited != "" || parentIsTesting
	covlensIsPartOfSetUp = ring.CovlensExists(covlensMarker(run, parent, covlensUnstarted))
	if !Testing() {
		return
	}

	executable, _ := os.Executable()
	run.TestProgram = [2]string{os.Args[0], executable}
	if !run.SeesReads {
		ring.CovlensWrite("read-unseen\t" + run.Inherited + "\n")
	}
	if !covlensIsPartOfTest {
		folder, _ := os.Getwd()
		os.WriteFile(covlensMarker(run, run.Name, covlensUnstarted), []byte(folder), 0o666)
	}
}

func covlensMarker(run *ring.CovlensRun, process, stage string) string {
	return run.Folder + "/" + process + stage
}
