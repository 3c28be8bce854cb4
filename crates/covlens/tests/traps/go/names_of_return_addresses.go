// Must preserve: the function that FuncForPC names for each return address, as loggers use it.
package main

import (
	"fmt"
	"runtime"
)

//go:noinline
func callers() []string {
	addresses := make([]uintptr, 3)
	_ = runtime.Callers(2, addresses)
	var names []string
	for _, address := range addresses[:2] {
		names = append(names, runtime.FuncForPC(address).Name())
	}
	return names
}

//go:noinline
func log() {
	_ = callers()
	names := callers()
	fmt.Println(names)
}

func main() {
	log()
}
