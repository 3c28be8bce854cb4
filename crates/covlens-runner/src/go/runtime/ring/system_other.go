//go:build (!linux && !darwin) || (!amd64 && !arm64 && !ppc64le && !riscv64 && !loong64)
// +build !linux,!darwin !amd64,!arm64,!ppc64le,!riscv64,!loong64

// A program that is built for another system works, but finds no run to join.

package ring

func covlensReadStart(path string) string { return "" }

// CovlensExists is asked only within a run.
func CovlensExists(path string) bool { return false }

func covlensOpenLog(run *CovlensRun) bool { return false }

// CovlensWrite has no log to write to.
func CovlensWrite(lines string) {}

func covlensMapHits(path string) bool { return false }

func covlensMapCounts(path string) bool { return false }
