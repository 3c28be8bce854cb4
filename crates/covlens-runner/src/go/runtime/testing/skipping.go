// Leaves out the tests that a selective run can do without. Subtests always run with their parent,
// since they often build on each other.

package testing

import (
	"container/ring"
	"os"
	"strings"
)

func (m *M) covlensLeaveOut() {
	// Without the list, all tests run.
	list, _ := os.ReadFile(covlensRun.Folder + "/skip")
	prefix := "test\t" + ring.CovlensEscape(covlensPackage) + "."
	unwanted := make(map[string]bool)
	for _, line := range strings.Split(string(list), "\n") {
		if name, isOurs := strings.CutPrefix(line, prefix); isOurs {
			unwanted[name] = true
		}
	}

	m.tests = covlensWithout(m.tests, func(it InternalTest) bool { return unwanted[it.Name] })
	m.examples = covlensWithout(m.examples, func(it InternalExample) bool { return unwanted[it.Name] })
	if *matchFuzz == "" {
		isUnwanted := func(it InternalFuzzTarget) bool { return unwanted[it.Name] }
		m.fuzzTargets = covlensWithout(m.fuzzTargets, isUnwanted)
	}
}

func covlensWithout[Test any](tests []Test, isUnwanted func(Test) bool) (rest []Test) {
	for _, test := range tests {
		if !isUnwanted(test) {
			rest = append(rest, test)
		}
	}
	return rest
}

// Keeps fuzzing, and tests that start the project's tests again, out of a run that asks for that.
// A fuzz test's seeds are fixed cases, and still run.
func (m *M) covlensExclude() {
	if os.Getenv("COVLENS_SKIP_NESTED_AND_FUZZING") != "1" {
		return
	}
	*matchFuzz = ""
	m.tests = covlensWithout(m.tests, func(it InternalTest) bool {
		return strings.Contains(it.Name, "NestedRun") || strings.Contains(it.Name, "FuzzRun")
	})
}
