// Tells child processes which test started them. This file joins os/exec, so the test's own
// environment need not change.

package exec

import (
	"container/ring"
	"os"
	"strconv"
	"strings"
)

func covlensStartProcess(program string, argv []string, attr *os.ProcAttr) (*os.Process, error) {
	run, context := ring.CovlensContext()
	if run == nil {
		return os.StartProcess(program, argv, attr)
	}
	attr.Env = covlensEnvironment(program, attr.Env, run.Folder, context)
	child, err := os.StartProcess(program, argv, attr)
	if err == nil {
		for _, test := range strings.Fields(context) {
			covlensListChild(run.Folder+"/"+test+".children", child)
		}
	}
	return child, err
}

// When the test ends, it looks whether any of these is still running.
func covlensListChild(path string, child *os.Process) {
	if list, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
		list.WriteString(strconv.Itoa(child.Pid) + "\n")
		list.Close()
	}
}

func covlensEnvironment(program string, asked []string, folder, context string) []string {
	var others []string
	namesRun := false
	for _, variable := range asked {
		name, value, _ := strings.Cut(variable, "=")
		switch {
		case name == "COVLENS_RUN" && value != folder:
			return asked
		case name == "COVLENS_RUN":
			namesRun = true
		case name != "COVLENS_CONTEXT":
			others = append(others, variable)
		}
	}
	// A system program holds none of the project's code, and may show its environment.
	isSystemProgram := strings.HasPrefix(program, "/usr/") || strings.HasPrefix(program, "/bin/")
	if !namesRun && isSystemProgram {
		return asked
	}
	return append(others, "COVLENS_RUN="+folder, "COVLENS_CONTEXT="+context)
}
