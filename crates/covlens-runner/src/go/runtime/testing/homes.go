// Finds the file that declares each test.

package testing

import (
	"container/ring"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
)

// Go names files by way of this, which may lead through a symbolic link.
var covlensSpelledFolder = os.Getenv("PWD")

// covlensHome returns the escaped path of a top-level test's file, or nothing. It goes by the
// function, since a package and its external tests may use the same name.
func covlensHome(name string, function any) string {
	file := covlensFileOf(name, reflect.ValueOf(function).Pointer())
	// Under -trimpath it starts with the import path. Tests start in their package's folder.
	if !filepath.IsAbs(file) || filepath.Dir(file) == covlensSpelledFolder {
		file = filepath.Join(ring.CovlensStart().FirstFolder, filepath.Base(file))
	}
	// A line directive may name any file.
	if !strings.HasSuffix(file, "_test.go") || !ring.CovlensExists(file) {
		return ""
	}
	return ring.CovlensEscape(file)
}

// covlensReportBorrowed is for a test that another one runs in a child process. Test code has no
// probes, so the other one is said to read its file.
func covlensReportBorrowed(name string, function any) {
	if home := covlensHome(name, function); home != "" {
		ring.CovlensWrite("read\t" + ring.CovlensStart().Inherited + "\t" + home + "\n")
	}
}

// A function's first instructions may be those of another that was inlined.
func covlensFileOf(name string, entry uintptr) string {
	for address := entry; ; address++ {
		function := runtime.FuncForPC(address)
		if function == nil || function.Entry() != entry {
			return ""
		}
		if strings.HasSuffix(function.Name(), "."+name) {
			file, _ := function.FileLine(address)
			return file
		}
	}
}
