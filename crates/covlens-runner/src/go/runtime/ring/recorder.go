package ring

import "syscall"

// CovlensRun describes the run that this process is part of.
type CovlensRun struct {
	Folder string
	// Name is unique among the run's processes.
	Name string
	// Inherited is the context of the test that started this process, if any.
	Inherited    string
	KeepParallel bool
	Selective    bool
	// Switched is set on a warm stage for mutants, and Surveys in its run with all of them off.
	Switched, Surveys bool
	// SeesReads is false where this Go's standard library could not be hooked for that.
	SeesReads bool
	// FirstFolder is the working folder that the process began in, without symbolic links.
	FirstFolder string
	// TestProgram has the paths by which a test program may start itself.
	TestProgram [2]string
	// Escaped.
	root string
}

var (
	covlensHasStarted bool
	covlensRun        *CovlensRun
	// A pointer, so that another thread never reads half of a change.
	covlensContext *string
	// What a slot's number in the log exceeds its index by.
	covlensSlotShift int
)

// CovlensStart joins the run when it is first called, which is during initialisation. It returns
// nil if nothing is being recorded.
func CovlensStart() *CovlensRun {
	if !covlensHasStarted {
		covlensHasStarted = true
		covlensRun = covlensJoin()
	}
	return covlensRun
}

func covlensJoin() *CovlensRun {
	run := &CovlensRun{}
	if run.Folder, _ = syscall.Getenv("COVLENS_RUN"); run.Folder == "" {
		run.Folder = covlensDefaultFolder
	}
	if run.Folder == "" {
		return nil
	}
	manifest := covlensReadStart(run.Folder + "/manifest")
	if covlensField(manifest, "covlens") != "1" || !covlensOpenLog(run) {
		return nil
	}
	run.KeepParallel = covlensField(manifest, "parallel") == "1"
	run.Selective = covlensField(manifest, "selective") == "1"
	run.Switched = covlensField(manifest, "switched") == "1"
	run.root = covlensField(manifest, "root")
	run.FirstFolder, _ = syscall.Getwd()
	run.Inherited, _ = syscall.Getenv("COVLENS_CONTEXT")
	covlensContext = &run.Inherited
	CovlensWrite("covlens\t1\tgo\nenter\t" + run.Inherited + "\n")

	stem := run.Folder + "/" + run.Name
	wantsCounts := covlensField(manifest, "counts") == "1"
	if !covlensMapHits(stem+".hits") || wantsCounts && !covlensMapCounts(stem+".counts") {
		covlensReportGap("a Go process could not share its memory; is the disk full?")
		return nil
	}
	if wantsCounts && !covlensCounting {
		covlensReportGap("a Go program that was built without --counts ran; build it again")
	}
	return run
}

func covlensReportGap(reason string) {
	CovlensWrite("session\nsession-end\t" + reason + "\n")
}

// CovlensContext returns the run, or nil, and the context that hits now belong to.
//
//go:norace
func CovlensContext() (*CovlensRun, string) {
	if covlensRun == nil {
		return nil, ""
	}
	return covlensRun, *covlensContext
}

// CovlensEnter credits the hits so far, writes some lines, and changes the context. It reports
// whether there were hits. Calls must not overlap.
//
//go:norace
func CovlensEnter(context, lines string) bool {
	hits := covlensTakeHits()
	if len(hits) > 0 {
		lines = "hits\t" + *covlensContext + "\t" + string(hits[1:]) + "\n" + lines
	}
	covlensContext = &context
	CovlensWrite(lines + "enter\t" + context + "\n")
	return len(hits) > 0
}
