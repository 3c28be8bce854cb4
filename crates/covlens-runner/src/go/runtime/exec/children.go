// Tells child processes which test started them. This file joins os/exec, so the test's own
// environment need not change.

package exec

import (
	"container/ring"
	"os"
	"strings"
)

func covlensStartProcess(program string, argv []string, attr *os.ProcAttr) (*os.Process, error) {
	if run, context := ring.CovlensContext(); run != nil {
		attr.Env = covlensEnvironment(program, attr.Env, run.Folder, context)
	}
	return os.StartProcess(program, argv, attr)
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
