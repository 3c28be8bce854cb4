// Reports the files that the program reads, and the programs that it starts.
//
// It listens where `go test` does. A hook in os itself would make Go compile nearly every
// dependency again. Mirrors do not get this file, since only standard packages may import these.

package ring

import (
	"internal/race"
	"internal/testlog"
	"runtime"
	"sync/atomic"
	"syscall"
)

type covlensListener struct {
	// The one that `go test` wants for its result cache. There is room for only one in testlog.
	next atomic.Pointer[testlog.Interface]
	// With a slash at its end. It is the system's root where paths may come through a link.
	watched string
	// Hashes of recent reports, which need not be repeated. Unlike a map, this needs no lock.
	reported [1 << 12]uint64
}

var covlensReads covlensListener

// This runs before os is initialised, and so before any package that could read a file.
func init() {
	if run := CovlensStart(); run != nil {
		covlensReads.watched = "/"
		if spelled, _ := syscall.Getenv("PWD"); spelled == run.FirstFolder && run.root != "/" {
			covlensReads.watched = run.root + "/"
		}
		run.SeesReads = true
		testlog.SetLogger(&covlensReads)
	}
}

// CovlensSetLogger stands in for testlog.SetLogger.
func CovlensSetLogger(logger testlog.Interface) {
	if covlensRun == nil {
		testlog.SetLogger(logger)
	} else {
		covlensReads.next.Store(&logger)
	}
}

func (listener *covlensListener) Getenv(name string) {
	if next := listener.next.Load(); next != nil {
		(*next).Getenv(name)
	}
}

func (listener *covlensListener) Chdir(path string) {
	if next := listener.next.Load(); next != nil {
		(*next).Chdir(path)
	}
}

func (listener *covlensListener) Stat(path string) {
	if next := listener.next.Load(); next != nil {
		(*next).Stat(path)
	}
	listener.read(path)
}

func (listener *covlensListener) Open(path string) {
	if next := listener.next.Load(); next != nil {
		(*next).Open(path)
	}
	// Only its callers tell what the file is opened for.
	const ownFrames = 2
	var callers [3]uintptr
	for _, caller := range callers[:runtime.Callers(ownFrames, callers[:])] {
		switch runtime.FuncForPC(caller - 1).Name() {
		case "os.Create", "os.CreateTemp", "os.WriteFile", "os.(*Root).Create", "os.(*Root).WriteFile":
			covlensNoteWrite(path)
			return
		case "os.StartProcess":
			listener.start(path)
			return
		}
	}
	listener.read(path)
}

//go:norace
func (listener *covlensListener) start(program string) {
	if names := covlensRun.TestProgram; program != names[0] && program != names[1] {
		listener.report("read-unseen", "")
	}
}

func (listener *covlensListener) read(path string) {
	if path == "" {
		return
	}
	if path[0] != '/' {
		folder, err := syscall.Getwd()
		if err != nil {
			listener.report("read-unseen", "")
			return
		}
		path = folder + "/" + path
	}
	path = CovlensEscape(path)
	mayBeInProject := covlensIsWithin(path, listener.watched) || covlensLeadsUp(path)
	if mayBeInProject && !covlensHasPrefix(path, covlensRun.Folder) {
		listener.report("read", path)
	}
}

//go:norace
func (listener *covlensListener) report(kind, path string) {
	_, context := CovlensContext()
	hash := covlensHash(context, path)
	place := &listener.reported[hash%uint64(len(listener.reported))]
	if *place == hash {
		return
	}
	line := kind + "\t" + context
	if path != "" {
		line += "\t" + path
	}
	// The race detector takes a write for synchronisation, which would hide races.
	race.Disable()
	CovlensWrite(line + "\n")
	race.Enable()
	*place = hash
}

// FNV-1a, with a zero byte after each text.
//
//go:norace
func covlensHash(texts ...string) uint64 {
	const prime = 1099511628211
	hash := uint64(14695981039346656037)
	for _, text := range texts {
		for index := 0; index < len(text); index++ {
			hash = (hash ^ uint64(text[index])) * prime
		}
		hash *= prime
	}
	return hash
}

// The folder has a slash at its end.
func covlensIsWithin(path, folder string) bool {
	return covlensHasPrefix(path, folder) || path == folder[:len(folder)-1]
}

func covlensLeadsUp(path string) bool {
	for index := range path {
		if covlensHasPrefix(path[index:], "/../") {
			return true
		}
	}
	return false
}
