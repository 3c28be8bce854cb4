// Notices the processes that outlive the test which started them, and may serve later tests.

package testing

import (
	"container/ring"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// lastingLine returns a line for the log, or nothing. The hook in os/exec writes the list.
//
//go:norace
func (test *covlensTest) lastingLine() string {
	path := covlensRun.Folder + "/" + test.context + ".children"
	if !ring.CovlensExists(path) {
		return ""
	}
	list, _ := os.ReadFile(path)
	for _, field := range strings.Fields(string(list)) {
		if id, err := strconv.Atoi(field); err == nil && covlensIsAlive(id) {
			return "lasting\t" + test.context + "\n"
		}
	}
	return ""
}

func covlensIsAlive(id int) bool {
	process, err := os.FindProcess(id)
	if err != nil {
		return false
	}
	defer process.Release()
	return process.Signal(syscall.Signal(0)) == nil
}
